#include "ground/layers/evaluate.h"

#include <algorithm>

#include "ground/edits/flatten.h"
#include "ground/layers/elevation_layer.h"
#include "ground/layers/lane_vector.h"
#include "ground/layers/shaping.h"

namespace stillpoint::engine::terrain {
namespace {

void describe_sites(const Program& program, Block& block) {
  const bool flat = program.shape.flat();
  const double curvature = program.shape.curvature();
  if (program.reads_up) {
    block.each([curvature, flat_up = flat ? 1.0 : 0.0, &block](int i) {
      (Vector<double>::at(block.site, i) * curvature + Vector<double>{0.0, 0.0, flat_up}).store(block.up, i);
    });
  }
  if (program.reads_latitude) {
    // The arc sine of Abramowitz and Stegun, "Handbook of Mathematical Functions", 4.4.45: good to 0.004 degrees.
    block.each([curvature, &block](int i) {
      const double x = noise::lesser(std::abs(block.site[2][i]) * curvature, 1.0);
      block.latitude[i] = 90.0 - std::sqrt(1.0 - x) * (90.0 + x * (-12.1796 + x * (4.3044 - x * 1.1028)));
    });
  }
  if (program.reads_distance) {
    block.each([origin = Vector<double>{flat ? 0.0 : program.shape.radius(), 0.0, 0.0}, &block](int i) {
      const Vector<double> offset = Vector<double>::at(block.site, i) - origin;
      block.distance[i] = std::sqrt(offset.dot(offset));
    });
  }
}

void start(const CompiledLayer& stage, Block& block, LayerState& state) {
  block.fill(state.value, 0.0);
  if (stage.straddles()) block.fill(state.broad, 0.0);
  if (stage.kind.has_weight) block.fill(state.weight, 1.0);
  if (stage.kind.mark_range.span() > 0.0) block.fill(state.mark, 0.0);
  for (int axis = 0; axis < 3; ++axis) {
    if (stage.kind.has_flow) block.fill(state.flow[axis], 0.0);
    if (stage.seen_bands > 0) block.fill(state.slope[axis], 0.0);
  }
}

void add_bands(const CompiledLayer& stage, const Step& step, Block& block, LayerState& state) {
  if (step.begin == step.end) return;
  if (step.begin == 0 && stage.kind.start != nullptr) stage.kind.start(stage, block, state);
  if (stage.bands[step.begin].warped) warp_sites(stage, block);
  const Planes3* placed = nullptr;
  for (int index = step.begin; index < step.end; ++index) {
    const Band& band = stage.bands[index];
    const Planes3* sites = band.warped ? &block.warped : &block.site;
    if (band.dragged) {
      block.each([reach = stage.layer.drag * band.wavelength, sites, &block, &state](int i) {
        const Vector<double> flow = Vector<double>::at(state.flow, i);
        const Vector<double> push = flow * (reach / std::sqrt(1.0 + 0.1 * flow.dot(flow)));
        (Vector<double>::at(*sites, i) + push).store(block.dragged, i);
      });
      sites = &block.dragged;
    }
    if (sites != placed || band.dragged) stage.lattice.place(block.simd, block.count, *sites, block.points);
    placed = sites;
    const Kind::AddRun add_run = band.precision == Precision::fine ? stage.kind.add_fine
                                 : block.count == 1                ? stage.kind.add_run
                                                                   : nullptr;
    if (add_run != nullptr) {
      const int end = std::min(band.run_end, step.end);
      add_run(stage, index, end, block, state);
      index = end - 1;
      continue;
    }
    const bool in_doubles = band.precision == Precision::doubles;
    (in_doubles ? stage.kind.add_in_doubles : stage.kind.add_in_floats)(stage, band, block, state);
    if (stage.straddles() && index + 1 == stage.broad_bands) block.copy(state.value, state.broad);
  }
}

/// All of a layer's octaves, for only the sites whose gate is open. Among scattered sites that is often a few in each
/// block: they move to its front, and their results back. False if they are too many to gain by that.
bool add_bands_where_open(const CompiledLayer& stage, const Step& step, Block& block, LayerState& state) {
  std::array<std::uint8_t, noise::block_size> lanes;
  int open = 0;
  for (int i = 0; i < block.used; ++i) {
    lanes[open] = static_cast<std::uint8_t>(i);
    open += block.gate[i] > 0.0 ? 1 : 0;
  }
  const int whole = block.count;
  const int packed = (open + noise::lane_multiple - 1) & -noise::lane_multiple;
  if ((whole - packed) * step.end < whole) return false;

  const auto swap_lanes = [&](Plane& plane, bool back) {
    for (int k = 0; k < open; ++k) std::swap(plane[back ? open - 1 - k : k], plane[lanes[back ? open - 1 - k : k]]);
  };
  for (Planes3* planes : {&block.site, &block.up}) {
    for (Plane& axis : *planes) swap_lanes(axis, false);
  }
  block.count = packed;
  add_bands(stage, step, block, state);
  block.count = whole;
  for (Planes3* planes : {&block.site, &block.up}) {
    for (Plane& axis : *planes) swap_lanes(axis, true);
  }
  swap_lanes(state.value, true);
  if (stage.straddles()) swap_lanes(state.broad, true);
  if (stage.kind.mark_range.span() > 0.0) swap_lanes(state.mark, true);
  for (int axis = 0; axis < 3 && stage.seen_bands > 0; ++axis) swap_lanes(state.slope[axis], true);
  return true;
}

/// Takes the shaped output through the gate, and adds it to the ground so far.
void finish(const CompiledLayer& stage, const Step& step, Wanted wanted, Block& block, LayerPlanes& planes) {
  const LayerState& state = planes.state;
  // Adding zero turns -0 into the +0 that a block with a shut gate gets.
  if (!stage.layer.masks.empty()) {
    block.each([&block, &planes](int i) { planes.output[i] = planes.output[i] * block.gate[i] + 0.0; });
  }
  if (stage.kind.mark_range.span() > 0.0) {
    block.each([&block, &planes](int i) { planes.output_mark[i] = planes.state.mark[i] * block.gate[i] + 0.0; });
  }
  if (stage.layer.field) return;

  block.each([&block, &planes](int i) { block.height[i] += planes.output[i]; });
  if (stage.seen_bands > 0) {
    if (stage.layer.curve.empty()) block.fill(block.curve_slope, 1.0);
    block.each([&block, &state](int i) {
      (Vector<double>::at(state.slope, i) * (block.curve_slope[i] * block.gate[i])).add_to(block.slope, i);
    });
  }
  if (wanted == Wanted::heights || stage.broad_bands == 0) return;
  if (step.end > stage.broad_bands) {
    shape(stage, block, state.broad, block.sum);
    block.each([&block](int i) { block.broad_height[i] += block.sum[i] * block.gate[i]; });
  } else {
    block.each([&block, &planes](int i) { block.broad_height[i] += planes.output[i]; });
  }
}

void apply_edits(const Program& program, int after, Wanted wanted, Block& block) {
  if (block.edits->empty()) return;
  if (after < std::ssize(program.stages) && program.edit_heights[after].span() < 0.0) return;
  if (block.readings != nullptr) block.note(program.edit_readings[after], block.height);
  if (block.survey != nullptr) block.widen(block.survey->unedited[after], block.height);
  level(program, after, wanted, block);
  // The lanes past the last site repeat it, and a survey sees them too.
  std::fill(block.height.begin() + block.used, block.height.begin() + block.count, block.height[block.used - 1]);
}

}  // namespace

void evaluate(const Program& program, const Pass& pass, int count, Block& block,
              const std::function<void(int)>& resume) {
  block.used = count;
  block.count = count == 1 && block.survey == nullptr ? 1 : (count + noise::lane_multiple - 1) & -noise::lane_multiple;
  for (Plane& axis : block.site) std::fill(axis.begin() + count, axis.begin() + block.count, axis[count - 1]);
  describe_sites(program, block);
  block.fill(block.height, 0.0);
  if (pass.wanted != Wanted::heights) block.fill(block.broad_height, 0.0);
  for (int axis = 0; axis < 3 && program.reads_slope; ++axis) block.fill(block.slope[axis], 0.0);

  const auto stages = static_cast<int>(pass.steps.size());
  for (int k = 0; k < stages; ++k) {
    apply_edits(program, k, pass.wanted, block);
    const CompiledLayer& stage = program.stages[k];
    const Step& step = pass.steps[k];
    LayerPlanes& planes = block.layers[k];
    if (step.end == 0 && !step.finish) continue;
    if (stage.reads_slope) {
      block.each([&block](int i) {
        const Vector<double> slope = Vector<double>::at(block.slope, i);
        block.steepness[i] = std::sqrt(slope.dot(slope));
      });
    }
    // A finer pass interpolates the state of masked-out sites too, so only the last may skip them.
    Survey::Seen* seen = block.survey != nullptr ? &block.survey->stages[k] : nullptr;
    const bool shut = step.finish && !(stage.layer.data ? read_elevation(program, k, pass.spacing, block)
                                                        : open_gate(stage, block, seen));
    if (shut && pass.last) {
      if (seen != nullptr) seen->whole = false;
      block.fill(planes.output, 0.0);
      block.fill(planes.output_mark, 0.0);
      continue;
    }
    if (step.begin == 0) {
      start(stage, block, planes.state);
    } else {
      resume(k);
    }
    // A survey is of the layer before its gate, and erosion starts from planes that do not move.
    const bool may_skip = block.count > 1 && pass.last && step.finish && step.begin == 0 && seen == nullptr &&
                          !stage.layer.masks.empty() && stage.kind.start == nullptr;
    if (!may_skip || !add_bands_where_open(stage, step, block, planes.state))
      add_bands(stage, step, block, planes.state);
    if (!step.finish) continue;
    if (stage.layer.data) {
      lay_elevation(program, k, pass, block);
      continue;
    }
    shape(stage, block, planes.state.value, planes.output);
    if (seen != nullptr) block.widen(seen->shaped, planes.output);
    finish(stage, step, pass.wanted, block, planes);
  }
  block.each(
      [&block](int i) { block.height[i] = noise::lesser(noise::greater(block.height[i], -max_height), max_height); });
  if (pass.last) apply_edits(program, stages, pass.wanted, block);
}

}  // namespace stillpoint::engine::terrain

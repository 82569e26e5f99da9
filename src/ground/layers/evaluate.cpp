#include "ground/layers/evaluate.h"

#include <algorithm>

#include "ground/edits/flatten.h"
#include "ground/landforms/path_distance.h"
#include "ground/layers/lane_vector.h"
#include "ground/layers/overlay_kind.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::nearest_whole;
using noise::smooth_step;

/// Computes the planes that depend only on the site.
void describe_sites(const Program& program, Block& block) {
  const bool flat = program.shape.flat();
  const double curvature = program.shape.curvature();
  if (program.reads_up) {
    block.each([curvature, flat_up = flat ? 1.0 : 0.0, &block](int i) {
      (Vector<double>::at(block.site, i) * curvature + Vector<double>{0.0, 0.0, flat_up}).store(block.up, i);
    });
  }
  if (program.reads_latitude) {
    // This is the arc sine of Abramowitz and Stegun, "Handbook of Mathematical Functions", 4.4.45, which is accurate to
    // 0.004 degrees. The C library's would differ between machines.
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
  block.paths.resize(program.paths.size());
  for (std::size_t k = 0; k < program.paths.size(); ++k) {
    auto& [path, distances] = block.paths[k];
    path = program.paths[k].get();
    for (int i = 0; i < block.count; ++i) distances[i] = path->at(block.site_at(i));
  }
}

/// Resets the parts of a layer's state that the layer uses.
void start(const CompiledLayer& layer, Block& block, LayerState& state) {
  block.fill(state.value, 0.0);
  if (layer.splits_landform()) block.fill(state.landform, 0.0);
  if (layer.traits.has_weight) block.fill(state.weight, 1.0);
  if (layer.traits.has_mark()) block.fill(state.mark, 0.0);
  for (int axis = 0; axis < 3; ++axis) {
    if (layer.traits.has_flow) block.fill(state.flow[axis], 0.0);
    if (layer.slope_octaves > 0) block.fill(state.slope[axis], 0.0);
  }
}

/// Sets `block.warped` to the sites as the layer's warp displaces them.
void warp_sites(const CompiledLayer& layer, Block& block) {
  if (!layer.warp_lattice || !layer.definition.warp) return;
  layer.warp_lattice->place(block.simd, block.count, block.site, block.points);
  block.warped = block.site;
  // The gradient of one noise serves as the displacement, at a third of the cost of three noises.
  double amplitude = layer.definition.warp->amplitude * 0.3;
  auto& scratch = block.scratch<double>();
  for (const noise::OctaveGrid& grid : layer.warp_grids) {
    noise::find_cells(block.simd, block.count, block.points, grid, scratch.cells);
    (*block.gradient)(block.count, scratch.cells, true, scratch.noise);
    block.each([amplitude, &block, &scratch](int i) {
      const auto push = Vector<double>::at(scratch.noise.slope, i).level(Vector<double>::at(block.up, i));
      (push * amplitude).add_to(block.warped, i);
    });
    amplitude *= 0.5;
  }
}

/// Adds the octaves of a step. The sites are placed on the lattice again only when warping or dragging moves them.
void add_octaves(const CompiledLayer& layer, const Step& step, Block& block, LayerState& state) {
  if (step.begin == step.end) return;
  const LayerKind& kind = *layer.definition.kind;
  if (step.begin == 0) kind.start(block, state);
  if (layer.octaves[step.begin].warped) warp_sites(layer, block);
  const Planes3* placed = nullptr;
  for (int index = step.begin; index < step.end; ++index) {
    const Octave& octave = layer.octaves[index];
    const Planes3* sites = octave.warped ? &block.warped : &block.site;
    if (octave.dragged) {
      block.each([distance = layer.traits.drag * octave.wavelength, sites, &block, &state](int i) {
        const Vector<double> flow = Vector<double>::at(state.flow, i);
        const Vector<double> push = flow * (distance / std::sqrt(1.0 + 0.1 * flow.dot(flow)));
        (Vector<double>::at(*sites, i) + push).store(block.dragged, i);
      });
      sites = &block.dragged;
    }
    if (sites != placed || octave.dragged) layer.lattice.place(block.simd, block.count, *sites, block.points);
    placed = sites;
    if (octave.precision == Precision::fine || (block.count == 1 && layer.traits.has_runs)) {
      const int end = std::min(octave.run_end, step.end);
      kind.add_run(layer, index, end, block, state);
      index = end - 1;
      continue;
    }
    kind.add_octave(layer, octave, block, state);
    if (layer.splits_landform() && index + 1 == layer.landform_octaves) block.copy(state.value, state.landform);
  }
}

/// Adds all of a layer's octaves, but only at the sites that its masks cover. Among scattered sites, those are often a
/// few in each block, so they are swapped to the front of the block, and their results are swapped back. Returns false,
/// having done nothing, if too many are covered for that to be faster.
bool add_octaves_where_covered(const CompiledLayer& layer, const Step& step, Block& block, LayerState& state) {
  std::array<std::uint8_t, noise::block_size> lanes;
  int covered = 0;
  for (int i = 0; i < block.used; ++i) {
    lanes[covered] = static_cast<std::uint8_t>(i);
    covered += block.coverage[i] > 0.0 ? 1 : 0;
  }
  const int whole = block.count;
  const int packed = noise::whole_lanes(covered);
  if ((whole - packed) * step.end < whole) return false;

  const auto swap_lanes = [&](Plane& plane, bool back) {
    for (int k = 0; k < covered; ++k)
      std::swap(plane[back ? covered - 1 - k : k], plane[lanes[back ? covered - 1 - k : k]]);
  };
  for (Planes3* planes : {&block.site, &block.up}) {
    for (Plane& axis : *planes) swap_lanes(axis, false);
  }
  block.count = packed;
  add_octaves(layer, step, block, state);
  block.count = whole;
  for (Planes3* planes : {&block.site, &block.up}) {
    for (Plane& axis : *planes) swap_lanes(axis, true);
  }
  swap_lanes(state.value, true);
  if (layer.splits_landform()) swap_lanes(state.landform, true);
  if (layer.traits.has_mark()) swap_lanes(state.mark, true);
  for (int axis = 0; axis < 3 && layer.slope_octaves > 0; ++axis) swap_lanes(state.slope[axis], true);
  return true;
}

/// Evaluates the curve as a sum of ramps, one for each corner. The corners are rounded because erosion follows the
/// curve's slope, and would tear where that slope jumped.
void apply_curve(const CompiledLayer& layer, Block& block, Plane& values) {
  block.copy(values, block.input);
  block.fill(values, layer.definition.curve.front().y);
  block.fill(block.curve_slope, 0.0);
  for (const CurveCorner& corner : layer.corners) {
    block.each([corner, inverse = 0.5 / corner.radius, &block, &values](int i) {
      const double past = block.input[i] - corner.x;
      const double turned = noise::saturate((past + corner.radius) * inverse);
      values[i] += corner.slope_change * (turned * turned * corner.radius + noise::greater(past - corner.radius, 0.0));
      block.curve_slope[i] += corner.slope_change * turned;
    });
  }
}

void apply_terrace(const Terrace& terrace, const Block& block, Plane& values) {
  block.each([terrace, per_step = 1.0 / terrace.step, per_cliff = 1.0 / terrace.cliff, &values](int i) {
    // A slow wave makes the steps differ in height, as beds of rock do.
    const double slow = values[i] * per_step * 0.27;
    const double steps = values[i] * per_step + 0.7 * smooth_step(2.0 * std::abs(slow - nearest_whole(slow)));
    const double within = steps - nearest_whole(steps);
    values[i] += (smooth_step(within * per_cliff + 0.5) - 0.5 - within) * terrace.step * terrace.strength;
  });
}

/// Applies the input, the offset, the curve and the terraces to `value`, and stores the result in `shaped`. It also
/// sets `block.curve_slope` if there is a curve.
void shape(const CompiledLayer& layer, Block& block, const Plane& value, Plane& shaped) {
  const Layer& definition = layer.definition;
  block.each([offset = definition.offset, &value, &shaped](int i) { shaped[i] = value[i] + offset; });
  if (!definition.input.empty()) {
    evaluate_sum(definition.input, block, block.input);
    block.each([&block, &shaped](int i) { shaped[i] += block.input[i]; });
  }
  block.record(layer.readings.sum, shaped);
  if (!definition.curve.empty()) apply_curve(layer, block, shaped);
  if (definition.terrace) apply_terrace(*definition.terrace, block, shaped);
  block.record(layer.readings.shaped, shaped);
}

/// Multiplies the shaped output by the coverage, and adds it to the ground so far.
void finish(const CompiledLayer& layer, const Step& step, Wanted wanted, Block& block, LayerPlanes& planes) {
  const LayerState& state = planes.state;
  // Adding zero turns -0 into +0, which is what a wholly uncovered block gets.
  if (!layer.definition.masks.empty()) {
    block.each([&block, &planes](int i) { planes.output[i] = planes.output[i] * block.coverage[i] + 0.0; });
  }
  if (layer.traits.has_mark()) {
    block.each([&block, &planes](int i) { planes.output_mark[i] = planes.state.mark[i] * block.coverage[i] + 0.0; });
  }
  if (layer.definition.field) return;

  block.each([&block, &planes](int i) { block.height[i] += planes.output[i]; });
  if (layer.slope_octaves > 0) {
    if (layer.definition.curve.empty()) block.fill(block.curve_slope, 1.0);
    block.each([&block, &state](int i) {
      (Vector<double>::at(state.slope, i) * (block.curve_slope[i] * block.coverage[i])).add_to(block.slope, i);
    });
  }
  if (wanted == Wanted::heights || layer.landform_octaves == 0) return;
  if (step.end > layer.landform_octaves) {
    shape(layer, block, state.landform, block.sum);
    block.each([&block](int i) { block.landform_height[i] += block.sum[i] * block.coverage[i]; });
  } else {
    block.each([&block, &planes](int i) { block.landform_height[i] += planes.output[i]; });
  }
}

/// Sets `block.coverage` to the product of the masks, and returns whether it is above zero anywhere. If `observed` is
/// not null, it collects the range of each mask's signal.
bool multiply_masks(const CompiledLayer& layer, Block& block, Survey::LayerRanges* observed) {
  block.fill(block.coverage, 1.0);
  for (std::size_t m = 0; m < layer.definition.masks.size(); ++m) {
    const Mask& mask = layer.definition.masks[m];
    evaluate_sum(mask.of, block, block.sum);
    if (observed != nullptr) block.widen(observed->masks[m], block.sum);
    block.record(layer.readings.masks + static_cast<int>(m), block.sum, mask.from, 1.0 / (mask.to - mask.from));
    block.each([from = mask.from, scale = 1.0 / (mask.to - mask.from), floor = mask.floor, &block](int i) {
      block.coverage[i] *= floor + (1.0 - floor) * smooth_step((block.sum[i] - from) * scale);
    });
  }
  block.record(layer.readings.coverage, block.coverage);
  return std::any_of(block.coverage.begin(), block.coverage.begin() + block.count,
                     [](double coverage) { return coverage > 0.0; });
}

/// Sets `block.coverage` for layer `index`, and returns false if it is zero at every site.
bool find_layer_coverage(const Program& program, int index, double spacing, Block& block,
                         Survey::LayerRanges* observed) {
  const CompiledLayer& layer = program.layers[index];
  if (layer.overlay == nullptr) return multiply_masks(layer, block, observed);
  // An overlay's bounds depend on the heights that it replaces.
  block.record(layer.readings.sum, block.height);
  if (observed != nullptr) block.widen(observed->shaped, block.height);
  return layer.overlay->find_coverage(program, index, spacing, block);
}

void apply_edits(const Program& program, int after, Wanted wanted, Block& block) {
  if (block.edits->empty() && block.brushes->empty()) return;
  if (after < std::ssize(program.layers) && program.edit_heights[after].span() < 0.0) return;
  // `edit_readings` is still empty while the constructor of a ground samples it to resolve the file's edits.
  if (block.readings != nullptr) block.record(program.edit_readings[after], block.height);
  if (block.survey != nullptr) block.widen(block.survey->unedited[after], block.height);
  apply_flattening(program, after, wanted, block);
  // A survey sees the spare lanes too, so they must repeat the last site.
  block.pad(block.height);
}

}  // namespace

void evaluate_sum(const Sum& sum, const Block& block, Plane& total) {
  if (sum.empty()) block.fill(total, 0.0);
  for (const Term& term : sum) {
    const Plane& signal = block.plane(term.signal);
    if (&term == &sum.front()) {
      block.each([weight = term.weight, &signal, &total](int i) { total[i] = signal[i] * weight; });
    } else {
      block.each([weight = term.weight, &signal, &total](int i) { total[i] += signal[i] * weight; });
    }
  }
}

glm::dvec3 warped_site(const Program& program, int layer, const Site& site, Block& block) {
  block.used = block.count = 1;
  for (int axis = 0; axis < 3; ++axis) block.site[axis][0] = site.at[axis];
  describe_sites(program, block);
  warp_sites(program.layers[layer], block);
  return {block.warped[0][0], block.warped[1][0], block.warped[2][0]};
}

void evaluate(const Program& program, const Pass& pass, int count, Block& block,
              const std::function<void(int)>& resume) {
  block.used = count;
  block.count = count == 1 && block.survey == nullptr ? 1 : noise::whole_lanes(count);
  for (Plane& axis : block.site) block.pad(axis);
  describe_sites(program, block);
  block.fill(block.height, 0.0);
  if (pass.wanted != Wanted::heights) block.fill(block.landform_height, 0.0);
  for (int axis = 0; axis < 3 && program.reads_slope; ++axis) block.fill(block.slope[axis], 0.0);

  const auto layers = static_cast<int>(pass.steps.size());
  for (int k = 0; k < layers; ++k) {
    apply_edits(program, k, pass.wanted, block);
    const CompiledLayer& layer = program.layers[k];
    const Step& step = pass.steps[k];
    LayerPlanes& planes = block.layers[k];
    if (step.end == 0 && !step.finish) continue;
    if (layer.reads_slope) {
      block.each([&block](int i) {
        const Vector<double> slope = Vector<double>::at(block.slope, i);
        block.steepness[i] = std::sqrt(slope.dot(slope));
      });
    }
    Survey::LayerRanges* observed = block.survey != nullptr ? &block.survey->layers[k] : nullptr;
    const bool uncovered = step.finish && !find_layer_coverage(program, k, pass.spacing, block, observed);
    // A finer pass interpolates the state of masked-out sites too, so only the last pass may skip them.
    if (uncovered && pass.last) {
      if (observed != nullptr) observed->whole = false;
      block.fill(planes.output, 0.0);
      block.fill(planes.output_mark, 0.0);
      continue;
    }
    if (step.begin == 0) {
      start(layer, block, planes.state);
    } else {
      resume(k);
    }
    // A survey needs the layer's values before masking, and the planes that a kind starts from are not swapped.
    const bool may_skip = block.count > 1 && pass.last && step.finish && step.begin == 0 && observed == nullptr &&
                          !layer.definition.masks.empty() && !layer.starts_from_ground;
    if (!may_skip || !add_octaves_where_covered(layer, step, block, planes.state))
      add_octaves(layer, step, block, planes.state);
    if (!step.finish) continue;
    if (layer.overlay != nullptr) {
      layer.overlay->apply(program, k, pass, block);
      continue;
    }
    shape(layer, block, planes.state.value, planes.output);
    if (observed != nullptr) block.widen(observed->shaped, planes.output);
    finish(layer, step, pass.wanted, block, planes);
  }
  block.each(
      [&block](int i) { block.height[i] = noise::lesser(noise::greater(block.height[i], -max_height), max_height); });
  if (pass.last) apply_edits(program, layers, pass.wanted, block);
}

}  // namespace stillpoint::engine::terrain

#include "ground/layers/shaping.h"

#include <algorithm>

#include "ground/layers/lane_vector.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::nearest_whole;
using noise::smooth_step;

/// Corners are rounded: erosion follows the curve's slope, and would tear where that jumped.
void apply_curve(const CompiledLayer& stage, Block& block, Plane& values) {
  block.copy(values, block.input);
  block.fill(values, stage.layer.curve.front().y);
  block.fill(block.curve_slope, 0.0);
  for (const Bend& bend : stage.bends) {
    block.each([bend, inverse = 0.5 / bend.radius, &block, &values](int i) {
      const double past = block.input[i] - bend.x;
      const double turned = noise::saturate((past + bend.radius) * inverse);
      values[i] += bend.slope_change * (turned * turned * bend.radius + noise::greater(past - bend.radius, 0.0));
      block.curve_slope[i] += bend.slope_change * turned;
    });
  }
}

void apply_terrace(const Terrace& terrace, const Block& block, Plane& values) {
  block.each([terrace, per_step = 1.0 / terrace.step, per_cliff = 1.0 / terrace.cliff, &values](int i) {
    // A slow wave makes the beds differ in thickness.
    const double slow = values[i] * per_step * 0.27;
    const double steps = values[i] * per_step + 0.7 * smooth_step(2.0 * std::abs(slow - nearest_whole(slow)));
    const double within = steps - nearest_whole(steps);
    values[i] += (smooth_step(within * per_cliff + 0.5) - 0.5 - within) * terrace.step * terrace.strength;
  });
}

}  // namespace

void add_up(const Sum& sum, const Block& block, Plane& total) {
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

bool open_gate(const CompiledLayer& stage, Block& block, Survey::Seen* seen) {
  block.fill(block.gate, 1.0);
  for (std::size_t m = 0; m < stage.layer.masks.size(); ++m) {
    const Mask& mask = stage.layer.masks[m];
    add_up(mask.of, block, block.sum);
    if (seen != nullptr) block.widen(seen->masks[m], block.sum);
    block.note(stage.readings.masks + static_cast<int>(m), block.sum, mask.from, 1.0 / (mask.to - mask.from));
    block.each([from = mask.from, scale = 1.0 / (mask.to - mask.from), floor = mask.floor, &block](int i) {
      block.gate[i] *= floor + (1.0 - floor) * smooth_step((block.sum[i] - from) * scale);
    });
  }
  block.note(stage.readings.gate, block.gate);
  return std::any_of(block.gate.begin(), block.gate.begin() + block.count, [](double gate) { return gate > 0.0; });
}

void warp_sites(const CompiledLayer& stage, Block& block) {
  if (!stage.warp_lattice || !stage.layer.warp) return;
  stage.warp_lattice->place(block.simd, block.count, block.site, block.points);
  block.warped = block.site;
  // One noise's slope serves as the three components, at a third of the cost of three noises.
  double amplitude = stage.layer.warp->amplitude * 0.3;
  auto& scratch = block.doubles;
  for (const noise::Octave& grid : stage.warp_grids) {
    noise::find_cells(block.simd, block.count, block.points, grid, scratch.cells);
    (*block.gradient)(block.count, scratch.cells, true, scratch.noise);
    block.each([amplitude, &block, &scratch](int i) {
      const auto push = Vector<double>::at(scratch.noise.slope, i).level(Vector<double>::at(block.up, i));
      (push * amplitude).add_to(block.warped, i);
    });
    amplitude *= 0.5;
  }
}

void shape(const CompiledLayer& stage, Block& block, const Plane& value, Plane& shaped) {
  const Layer& layer = stage.layer;
  block.each([offset = layer.offset, &value, &shaped](int i) { shaped[i] = value[i] + offset; });
  if (!layer.input.empty()) {
    add_up(layer.input, block, block.input);
    block.each([&block, &shaped](int i) { shaped[i] += block.input[i]; });
  }
  block.note(stage.readings.sum, shaped);
  if (!layer.curve.empty()) apply_curve(stage, block, shaped);
  if (layer.terrace) apply_terrace(*layer.terrace, block, shaped);
  block.note(stage.readings.shaped, shaped);
}

}  // namespace stillpoint::engine::terrain

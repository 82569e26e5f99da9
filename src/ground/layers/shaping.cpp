#include "ground/layers/shaping.h"

#include <algorithm>

#include "ground/layers/lane_vector.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::nearest_whole;
using noise::smooth_step;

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

bool find_coverage(const CompiledLayer& layer, Block& block, Survey::LayerRanges* observed) {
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

void warp_sites(const CompiledLayer& layer, Block& block) {
  if (!layer.warp_lattice || !layer.definition.warp) return;
  layer.warp_lattice->place(block.simd, block.count, block.site, block.points);
  block.warped = block.site;
  // The gradient of one noise serves as the displacement, at a third of the cost of three noises.
  double amplitude = layer.definition.warp->amplitude * 0.3;
  auto& scratch = block.doubles;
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

}  // namespace stillpoint::engine::terrain

#include "ground/layers/bounds.h"

#include <algorithm>
#include <cmath>

#include "ground/layers/elevation_layer.h"

namespace stillpoint::engine::terrain {
namespace {

/// No sum of slopes that a mask reads is taken to be steeper.
constexpr double max_slope = 100.0;

Range operator+(const Range& a, const Range& b) { return {a.low + b.low, a.high + b.high}; }

Range operator*(const Range& range, double factor) {
  return {std::min(range.low * factor, range.high * factor), std::max(range.low * factor, range.high * factor)};
}

Range with_zero(const Range& range) { return {std::min(range.low, 0.0), std::max(range.high, 0.0)}; }

Range signal_range(const Program& program, const Signal& signal, const std::vector<Range>& outputs, Range height) {
  switch (signal.source) {
    case Signal::Source::height:
      return height;
    case Signal::Source::latitude:
      return {0.0, 90.0};
    case Signal::Source::slope:
      return {0.0, max_slope};
    case Signal::Source::distance:
      return {0.0, 2.0 * program.shape.radius()};
    case Signal::Source::layer:
      return outputs[signal.layer];
    default:
      return program.stages[signal.layer].kind.mark_range;
  }
}

/// Fills in what each stage can put out, and gives the range of the height.
Range follow_ranges(const Program& program, std::vector<Range>& outputs) {
  Range height;
  for (const CompiledLayer& stage : program.stages) {
    const Layer& layer = stage.layer;
    height.include(program.edit_heights[outputs.size()]);
    Range range{layer.offset, layer.offset};
    Range octaves;
    for (const Band& band : stage.bands) {
      const Range own = stage.kind.range * band.amplitude;
      if (stage.kind.roughness.sum == Roughness::Sum::highest) {
        octaves.include(own);
      } else {
        octaves = octaves + own;
      }
    }
    if (layer.data) {
      const Range own = elevation_range(stage, octaves);
      outputs.push_back(with_zero(own + height * -1.0));
      height.include(own);
      continue;
    }
    range = range + octaves;
    for (const Term& term : layer.input)
      range = range + signal_range(program, term.signal, outputs, height) * term.weight;
    if (!layer.curve.empty()) {
      const auto [low, high] = std::minmax_element(layer.curve.begin(), layer.curve.end(),
                                                   [](const Knot& a, const Knot& b) { return a.y < b.y; });
      range = {low->y, high->y};
    }
    if (const auto& terrace = layer.terrace) range = range + Range{-0.5, 0.5} * (terrace->step * terrace->strength);
    outputs.push_back(layer.masks.empty() ? range : with_zero(range));
    if (!layer.field) height = height + outputs.back();
  }
  return height;
}

}  // namespace

std::vector<Range> output_ranges(const Program& program) {
  std::vector<Range> outputs;
  follow_ranges(program, outputs);
  return outputs;
}

Range height_range(const Program& program) {
  std::vector<Range> outputs;
  const Range height = follow_ranges(program, outputs);
  return {std::clamp(height.low, -max_height, max_height), std::clamp(height.high, -max_height, max_height)};
}

double warp_stretch(const CompiledLayer& stage) {
  const std::optional<Warp>& warp = stage.layer.warp;
  return warp ? 1.0 + 2.0 * warp->octaves * std::abs(warp->amplitude) / warp->wavelength : 1.0;
}

}  // namespace stillpoint::engine::terrain

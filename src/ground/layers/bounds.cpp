// Interval arithmetic through the layers. docs/layer-kinds.md, "The range", has the formulas.

#include "ground/layers/bounds.h"

#include <algorithm>

#include "ground/layers/overlay_kind.h"

namespace stillpoint::engine::terrain {
namespace {

/// The signal `slope` is assumed never to exceed this.
constexpr double max_slope = 100.0;

Range operator+(const Range& a, const Range& b) { return {a.low + b.low, a.high + b.high}; }

Range operator*(const Range& range, double factor) {
  return {std::min(range.low * factor, range.high * factor), std::max(range.low * factor, range.high * factor)};
}

Range with_zero(const Range& range) { return {std::min(range.low, 0.0), std::max(range.high, 0.0)}; }

Range signal_range(const Program& program, const Signal& signal, Range height) {
  switch (signal.source) {
    case Signal::Source::height:
      return height;
    case Signal::Source::latitude:
      return {0.0, 90.0};
    case Signal::Source::slope:
      return {0.0, max_slope};
    case Signal::Source::distance:
      return {0.0, 2.0 * program.shape.radius()};
    case Signal::Source::path:
      return {0.0, 3.0 * program.shape.radius()};
    case Signal::Source::layer:
      return program.layers[signal.layer].output_range;
    default:
      return program.layers[signal.layer].traits.mark_range;
  }
}

/// Returns the range of the sum of a layer's octaves.
Range octave_range(const CompiledLayer& layer) {
  Range total;
  for (const Octave& octave : layer.octaves) {
    const Range own = layer.traits.range * octave.amplitude;
    if (layer.traits.roughness.combination == Roughness::Combination::highest) {
      total.include(own);
    } else {
      total = total + own;
    }
  }
  return total;
}

/// Returns the range of the output of a layer that is not an overlay. `height` is the range of the earlier layers.
Range output_range(const Program& program, const CompiledLayer& layer, const Range& height) {
  const Layer& definition = layer.definition;
  Range range = Range{definition.offset, definition.offset} + octave_range(layer);
  for (const Term& term : definition.input) range = range + signal_range(program, term.signal, height) * term.weight;
  if (!definition.curve.empty()) {
    const auto [low, high] = std::ranges::minmax(definition.curve, {}, &Knot::y);
    range = {low.y, high.y};
  }
  if (const auto& terrace = definition.terrace) range = range + Range{-0.5, 0.5} * (terrace->step * terrace->strength);
  return definition.masks.empty() ? range : with_zero(range);
}

}  // namespace

Range prepare_ranges(Program& program) {
  Range height;
  for (std::size_t k = 0; k < program.layers.size(); ++k) {
    CompiledLayer& layer = program.layers[k];
    height.include(program.edit_heights[k]);
    if (layer.overlay != nullptr) {
      const OverlayRanges ranges = layer.overlay->ranges(program, static_cast<int>(k), octave_range(layer), height);
      layer.output_range = ranges.output;
      height = ranges.heights;
    } else {
      layer.output_range = output_range(program, layer, height);
      if (!layer.definition.field) height = height + layer.output_range;
    }
  }
  return {std::clamp(height.low, -max_height, max_height), std::clamp(height.high, -max_height, max_height)};
}

}  // namespace stillpoint::engine::terrain

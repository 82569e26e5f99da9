#include "terrain/bounds.h"

#include <algorithm>
#include <cmath>

#include "space/trigonometry.h"
#include "terrain/plan.h"

namespace stillpoint::terrain {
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

/// How much each signal can differ between a sample and the ground near it.
struct Variations {
  const Program& program;
  double distance;
  double height = 0.0;
  double slope = 0.0;
  std::vector<double> outputs{};
  std::vector<double> marks{};

  [[nodiscard]] double of(const Signal& signal) const {
    switch (signal.source) {
      case Signal::Source::height:
        return height;
      case Signal::Source::latitude:
        return distance * program.shape.curvature() / radians_per_degree;
      case Signal::Source::slope:
        return slope;
      case Signal::Source::distance:
        return distance;
      case Signal::Source::layer:
        return outputs[signal.layer];
      default:
        return marks[signal.layer];
    }
  }

  [[nodiscard]] double of(const Sum& sum) const {
    double total = 0.0;
    for (const Term& term : sum) total += of(term.signal) * std::abs(term.weight);
    return total;
  }

  void add(const Stage& stage, const Range& range, double spacing) {
    const Kind& kind = stage.kind;
    double gate = 0.0;
    for (const Mask& mask : stage.layer.masks) {
      gate += (1.0 - mask.floor) * std::min(1.0, 1.5 * of(mask.of) / std::abs(mask.to - mask.from));
    }
    gate = std::min(gate, 1.0);

    double sum = of(stage.layer.input);
    double mark = gate;
    const int shown = shown_bands(stage, spacing);
    for (int index = 0; index < std::ssize(stage.bands); ++index) {
      const Band& band = stage.bands[index];
      const double cells = distance / band.wavelength * (band.warped ? warp_stretch(stage) : 1.0);
      const double change = index < shown ? std::min(kind.range.span(), kind.steepness * cells) : kind.range.span();
      sum += change * std::abs(band.amplitude);
      mark += change;
      if (band.seen) slope += std::abs(band.amplitude) / band.wavelength * (change + gate) * kind.steepness;
    }
    outputs.push_back(std::min(sum * stage.shaping_gain + gate * std::max(-range.low, range.high), range.span()));
    marks.push_back(std::min(mark, kind.mark_range.span()));
    if (!stage.layer.field) height += outputs.back();
  }
};

}  // namespace

std::vector<Range> output_ranges(const Program& program) {
  std::vector<Range> outputs;
  Range height;
  for (const Stage& stage : program.stages) {
    const Layer& layer = stage.layer;
    Range range{layer.offset, layer.offset};
    for (const Band& band : stage.bands) range = range + stage.kind.range * band.amplitude;
    for (const Term& term : layer.input) range = range + signal_range(program, term.signal, outputs, height) * term.weight;
    if (!layer.curve.empty()) {
      const auto [low, high] = std::minmax_element(layer.curve.begin(), layer.curve.end(),
                                                   [](const Knot& a, const Knot& b) { return a.y < b.y; });
      range = {low->y, high->y};
    }
    if (layer.terrace) range = range + Range{-0.5, 0.5} * (layer.terrace->step * layer.terrace->strength);
    outputs.push_back(layer.masks.empty() ? range : with_zero(range));
    if (!layer.field) height = height + outputs.back();
  }
  return outputs;
}

Range height_range(const Program& program) {
  const std::vector<Range> outputs = output_ranges(program);
  Range height;
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (!program.stages[k].layer.field) height = height + outputs[k];
  }
  return {std::clamp(height.low, -max_height, max_height), std::clamp(height.high, -max_height, max_height)};
}

double height_variation(const Program& program, double distance, double spacing) {
  const std::vector<Range> ranges = output_ranges(program);
  Variations variations{program, distance};
  for (std::size_t k = 0; k < ranges.size(); ++k) variations.add(program.stages[k], ranges[k], spacing);
  return variations.height;
}

double warp_stretch(const Stage& stage) {
  const std::optional<Warp>& warp = stage.layer.warp;
  return warp ? 1.0 + 2.0 * warp->octaves * std::abs(warp->amplitude) / warp->wavelength : 1.0;
}

}  // namespace stillpoint::terrain

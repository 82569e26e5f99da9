// The titles in quotes are sections of docs/layer-kinds.md.

#include "ground/layers/margin.h"

#include <algorithm>

#include "base/space/trigonometry.h"
#include "ground/edits/flatten.h"
#include "ground/layers/overlay_kind.h"
#include "ground/layers/plan.h"

namespace stillpoint::engine::terrain {
namespace {

/// No point of a cell is farther from a sample than this many mean spacings, which is half the long diagonal of a quad
/// at a cube's corner.
constexpr double sample_radius = 0.9;

/// Ranges that hold for one layer all over the cell ("Ranges within the cell").
struct LocalRanges {
  std::vector<Range> masks;  ///< The range of each mask's factor.
  double magnitude = 0.0;    ///< The largest absolute value of the output before the masks.
};

/// Carries the `ErrorBound` of every signal through the layers, for one grid over a cell. An exact grid has all
/// octaves, and any other has only those that it can show.
class CellBounds {
 public:
  CellBounds(const Program& program, double spacing, bool exact)
      : program_(program), radius_(sample_radius * spacing), spacing_(exact ? 0.0 : spacing) {}

  [[nodiscard]] double height_error() const { return height_.error; }

  /// Applies the edits that come after the first `after` layers ("Pads and roads").
  void add_edits(const Block& block, int after, const Area& area, const Range& heights) {
    const HeightBounds ground = bound_edits(program_, block, after, area, radius_, {heights, height_.error});
    const bool untouched =
        ground.heights.low == heights.low && ground.heights.high == heights.high && ground.error == height_.error;
    if (!untouched) height_ = {ground.heights.span(), ground.error};
  }

  [[nodiscard]] ErrorBound of(const Sum& sum) const {
    ErrorBound total;
    for (const Term& term : sum) total.add(of(term.signal), std::abs(term.weight));
    return total;
  }

  /// Returns the bound on a layer's output before its masks ("Sum and shaping in a cell").
  [[nodiscard]] ErrorBound shaped(const CompiledLayer& layer) const {
    ErrorBound sum = of(layer.definition.input);
    for (const Octave& octave : layer.octaves) sum.add(of(layer.traits, octave), std::abs(octave.amplitude));
    // A corner of the curve or the cliff of a terrace may lie between two samples, so their second derivatives count.
    double bends = 0.0;
    for (const CurveCorner& corner : layer.corners)
      bends = std::max(bends, std::abs(corner.slope_change) / corner.radius);
    if (const auto& terrace = layer.definition.terrace) {
      bends += 2.0 * layer.shaping_gain * layer.shaping_gain / (terrace->step * terrace->cliff);
    }
    const double change = sum.change * layer.shaping_gain;
    return {change, std::min(sum.error * layer.shaping_gain + 0.5 * bends * sum.change * sum.change, change)};
  }

  /// Adds a layer that is not an overlay ("Masks and output in a cell").
  void add(const CompiledLayer& layer, const LocalRanges& local) {
    double max_coverage = 1.0;
    ErrorBound coverage;
    for (std::size_t m = 0; m < local.masks.size(); ++m) {
      const Mask& mask = layer.definition.masks[m];
      ErrorBound along;
      along.add(of(mask.of), 1.0 / std::abs(mask.to - mask.from));
      const double change = std::min(1.5 * along.change, local.masks[m].span());
      coverage.add({change, std::min(1.5 * along.error + 3.0 * along.change * along.change, change)}, 1.0);
      max_coverage *= local.masks[m].high;
    }
    coverage = {std::min(coverage.change, max_coverage), std::min(coverage.error, max_coverage)};

    const ErrorBound own = shaped(layer);
    const double own_change = std::min(own.change, 2.0 * local.magnitude);
    ErrorBound& output = outputs_.emplace_back();
    output.add({own_change, std::min(own.error, 2.0 * local.magnitude)}, max_coverage);
    output.add(coverage, local.magnitude);
    output.error = std::min(output.error + own_change * coverage.change, output.change);
    if (!layer.definition.field) height_.add(output, 1.0);

    ErrorBound& mark = marks_.emplace_back(coverage);
    for (const Octave& octave : layer.octaves) {
      mark.add(of(layer.traits, octave), max_coverage);
      if (!octave.exports_slope) continue;
      const double slope = std::abs(octave.amplitude) / octave.wavelength * layer.traits.steepness * layer.shaping_gain;
      slope_.add(of(layer.traits, octave), slope * max_coverage);
      slope_.add(coverage, slope);
    }
  }

  /// Adds an overlay. `heights` holds all heights of the earlier layers in the cell.
  void add_overlay(int index, const Block& block, const Area& area, const Range& heights) {
    const CompiledLayer& layer = program_.layers[index];
    const OverlayBounds after =
        layer.overlay->bound(program_, index, block,
                             {area, radius_, spacing_, heights, height_, slope_.change, shaped(layer), layer.steepest});
    outputs_.emplace_back(height_).add(after.height, 1.0);
    if (after.output) outputs_.back() = *after.output;
    marks_.push_back({after.mark, after.mark});
    height_ = after.height;
    slope_ = {after.slope, after.slope};
  }

 private:
  /// Returns the bound on one octave, in amplitudes ("One octave in a cell").
  [[nodiscard]] ErrorBound of(const KindTraits& kind, const Octave& octave) const {
    if (octave.wavelength < kind.min_samples * spacing_) return {kind.range.span(), kind.range.span()};
    const double cells = radius_ / octave.wavelength * octave.warp_compression;
    const double change = std::min(kind.range.span(), kind.steepness * cells);
    return {change, change * std::min(2.0 * kind.sharpness * cells, 1.0)};
  }

  [[nodiscard]] ErrorBound of(const Signal& signal) const {
    const double degrees = radius_ * program_.shape.curvature() / radians_per_degree;
    switch (signal.source) {
      case Signal::Source::height:
        return height_;
      case Signal::Source::latitude:
        return {degrees, degrees};
      case Signal::Source::slope:
        return slope_;
      case Signal::Source::distance:
      case Signal::Source::path:
        return {radius_, radius_};
      case Signal::Source::layer:
        return outputs_[signal.layer];
      default:
        return marks_[signal.layer];
    }
  }

  const Program& program_;
  double radius_;
  double spacing_;
  ErrorBound height_;
  ErrorBound slope_;
  std::vector<ErrorBound> outputs_;
  std::vector<ErrorBound> marks_;
};

/// Returns the range of a mask's factor, if its signal is within `error` of the `observed` range.
Range mask_range(const Mask& mask, const Range& observed, double error) {
  const double first = mask_factor(mask, observed.low - error);
  const double second = mask_factor(mask, observed.high + error);
  return {std::min(first, second), std::max(first, second)};
}

}  // namespace

double sampling_margin(Sampler& sampler, const Cell& cell, const Survey& survey, double survey_spacing,
                       double spacing) {
  const Ground& ground = sampler.ground();
  const Program& program = ground.program();
  const Area area = Area::around(program.shape, cell);
  // `surveyed` says how far the ground can be from the survey's samples, which turns their ranges into true ranges.
  // `sampled` gives the result.
  CellBounds surveyed(program, survey_spacing, true);
  CellBounds sampled(program, spacing, false);
  const auto add_edits = [&](std::size_t after) {
    if (survey.unedited[after].span() < 0.0) return;
    const Range heights = survey.unedited[after].widened(surveyed.height_error() + sampled.height_error());
    for (CellBounds* bounds : {&surveyed, &sampled}) {
      bounds->add_edits(sampler.block(), static_cast<int>(after), area, heights);
    }
  };
  for (std::size_t k = 0; k < program.layers.size(); ++k) {
    add_edits(k);
    const CompiledLayer& layer = program.layers[k];
    const Survey::LayerRanges& observed = survey.layers[k];
    if (layer.overlay != nullptr) {
      const Range heights = observed.shaped.widened(surveyed.height_error() + sampled.height_error());
      for (CellBounds* bounds : {&surveyed, &sampled})
        bounds->add_overlay(static_cast<int>(k), sampler.block(), area, heights);
      continue;
    }
    LocalRanges local{.magnitude = magnitude_of(layer.output_range)};
    // A field that no height depends on was not surveyed, and its range does not matter.
    if (observed.whole && observed.shaped.span() >= 0.0) {
      local.magnitude = std::min(local.magnitude, magnitude_of(observed.shaped) + surveyed.shaped(layer).error);
    }
    for (std::size_t m = 0; m < observed.masks.size(); ++m) {
      const Mask& mask = layer.definition.masks[m];
      local.masks.push_back(mask_range(mask, observed.masks[m], surveyed.of(mask.of).error));
    }
    surveyed.add(layer, local);
    sampled.add(layer, local);
  }
  add_edits(program.layers.size());
  return sampled.height_error();
}

}  // namespace stillpoint::engine::terrain

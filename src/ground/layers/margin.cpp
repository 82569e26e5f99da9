#include "ground/layers/margin.h"

#include <algorithm>
#include <utility>

#include "base/space/trigonometry.h"
#include "ground/edits/flatten.h"
#include "ground/layers/bounds.h"
#include "ground/layers/elevation_layer.h"
#include "ground/layers/plan.h"

namespace stillpoint::engine::terrain {
namespace {

/// No point of a cell is farther from a sample, in mean spacings: half the long diagonal at a cube's corner.
constexpr double sample_reach = 0.9;

/// What holds of a stage all over the cell.
struct Local {
  std::vector<Range> masks;  ///< Of each one's value.
  double reach = 0.0;        ///< The largest size of the output before its masks.
};

class Slacks {
 public:
  Slacks(const Program& program, double spacing, bool exact)
      : program_(program), distance_(sample_reach * spacing), spacing_(exact ? 0.0 : spacing) {}

  [[nodiscard]] double height_miss() const { return height_.miss; }

  void add_edits(const EditIndex& edits, int after, const Area& area, const Range& heights) {
    const Unevenness before{heights, height_.miss};
    const Unevenness ground = leveled(edits, after, area, distance_, before);
    const bool untouched =
        ground.heights.low == heights.low && ground.heights.high == heights.high && ground.miss == before.miss;
    if (!untouched) height_ = {ground.heights.span(), ground.miss};
  }

  [[nodiscard]] Slack of(const Sum& sum) const {
    Slack total;
    for (const Term& term : sum) total.add(of(term.signal), std::abs(term.weight));
    return total;
  }

  /// Of the output before its masks.
  [[nodiscard]] Slack shaped(const CompiledLayer& stage) const {
    Slack sum = of(stage.layer.input);
    for (int index = 0; index < std::ssize(stage.bands); ++index) {
      sum.add(of(stage, index), std::abs(stage.bands[index].amplitude));
    }
    // A bend of the curve, or a terrace's cliff, may lie between two samples.
    double bends = 0.0;
    for (const Bend& bend : stage.bends) bends = std::max(bends, std::abs(bend.slope_change) / bend.radius);
    if (const auto& terrace = stage.layer.terrace) {
      bends += 2.0 * stage.shaping_gain * stage.shaping_gain / (terrace->step * terrace->cliff);
    }
    const double change = sum.change * stage.shaping_gain;
    return {change, std::min(sum.miss * stage.shaping_gain + 0.5 * bends * sum.change * sum.change, change)};
  }

  void add(const CompiledLayer& stage, const Local& local) {
    double open = 1.0;
    Slack gate;
    for (std::size_t m = 0; m < local.masks.size(); ++m) {
      const Mask& mask = stage.layer.masks[m];
      Slack along;
      along.add(of(mask.of), 1.0 / std::abs(mask.to - mask.from));
      const double change = std::min(1.5 * along.change, local.masks[m].span());
      gate.add({change, std::min(1.5 * along.miss + 3.0 * along.change * along.change, change)}, 1.0);
      open *= local.masks[m].high;
    }
    gate = {std::min(gate.change, open), std::min(gate.miss, open)};

    const Slack own = shaped(stage);
    Slack& output = outputs_.emplace_back();
    output.add({std::min(own.change, 2.0 * local.reach), std::min(own.miss, 2.0 * local.reach)}, open);
    output.add(gate, local.reach);
    output.miss = std::min(output.miss + std::min(own.change, 2.0 * local.reach) * gate.change, output.change);
    if (!stage.layer.field) height_.add(output, 1.0);

    Slack& mark = marks_.emplace_back(gate);
    for (int index = 0; index < std::ssize(stage.bands); ++index) {
      const Band& band = stage.bands[index];
      mark.add(of(stage, index), open);
      if (!band.seen) continue;
      const double slope = std::abs(band.amplitude) / band.wavelength * stage.kind.steepness * stage.shaping_gain;
      slope_.add(of(stage, index), slope * open);
      slope_.add(gate, slope);
    }
  }

  void add_elevation(int index, elevation::Reader& reader, const Area& area, const Range& heights) {
    const CompiledLayer& stage = program_.stages[index];
    const Overlay overlay(program_, index, reader, area, distance_, heights);
    const Slack before = std::exchange(height_, overlay.height(height_, shaped(stage), spacing_));
    outputs_.emplace_back(before).add(height_, 1.0);
    const double weight = spacing_ > 0.0 ? std::min(3.0 * overlay.weight_change(), 1.0) : overlay.weight_change();
    marks_.push_back({weight, weight});
    const double turn = overlay.turn(slope_.change, stage.steepest);
    slope_ = {turn, turn};
  }

 private:
  /// Of one octave, in amplitudes.
  [[nodiscard]] Slack of(const CompiledLayer& stage, int index) const {
    const Kind& kind = stage.kind;
    const Band& band = stage.bands[index];
    if (band.wavelength < kind.min_samples * spacing_) return {kind.range.span(), kind.range.span()};
    const double cells = distance_ / band.wavelength * (band.warped ? warp_stretch(stage) : 1.0);
    const double change = std::min(kind.range.span(), kind.steepness * cells);
    return {change, change * std::min(2.0 * kind.sharpness * cells, 1.0)};
  }

  [[nodiscard]] Slack of(const Signal& signal) const {
    const double degrees = distance_ * program_.shape.curvature() / radians_per_degree;
    switch (signal.source) {
      case Signal::Source::height:
        return height_;
      case Signal::Source::latitude:
        return {degrees, degrees};
      case Signal::Source::slope:
        return slope_;
      case Signal::Source::distance:
        return {distance_, distance_};
      case Signal::Source::layer:
        return outputs_[signal.layer];
      default:
        return marks_[signal.layer];
    }
  }

  const Program& program_;
  double distance_;
  double spacing_;
  Slack height_;
  Slack slope_;
  std::vector<Slack> outputs_;
  std::vector<Slack> marks_;
};

Range mask_range(const Mask& mask, const Range& seen, double miss) {
  const auto value = [&](double sum) {
    return mask.floor + (1.0 - mask.floor) * noise::smooth_step((sum - mask.from) / (mask.to - mask.from));
  };
  const double first = value(seen.low - miss);
  const double second = value(seen.high + miss);
  return {std::min(first, second), std::max(first, second)};
}

}  // namespace

double sampling_margin(Sampler& sampler, const Cell& cell, const Survey& survey, double survey_spacing,
                       double spacing) {
  const Ground& ground = sampler.ground();
  const Program& program = ground.program();
  const std::vector<Range> ranges = output_ranges(program);
  Slacks surveyed(program, survey_spacing, true);
  Slacks sampled(program, spacing, false);
  const auto add_edits = [&](std::size_t after) {
    if (survey.unedited[after].span() < 0.0) return;
    const Range heights = survey.unedited[after].widened(surveyed.height_miss() + sampled.height_miss());
    for (Slacks* slacks : {&surveyed, &sampled}) {
      slacks->add_edits(ground.edits(), static_cast<int>(after), Area::around(program.shape, cell), heights);
    }
  };
  for (std::size_t k = 0; k < program.stages.size(); ++k) {
    add_edits(k);
    const CompiledLayer& stage = program.stages[k];
    const Survey::Seen& seen = survey.stages[k];
    if (stage.layer.data) {
      const Range heights = seen.shaped.widened(surveyed.height_miss() + sampled.height_miss());
      for (Slacks* slacks : {&surveyed, &sampled})
        slacks->add_elevation(static_cast<int>(k), sampler.reader(k), Area::around(program.shape, cell), heights);
      continue;
    }
    Local local{.reach = std::max(-ranges[k].low, ranges[k].high)};
    // A field that no height depends on was not surveyed, and does not matter.
    if (seen.whole && seen.shaped.span() >= 0.0) {
      local.reach = std::min(local.reach, std::max(-seen.shaped.low, seen.shaped.high) + surveyed.shaped(stage).miss);
    }
    for (std::size_t m = 0; m < seen.masks.size(); ++m) {
      const Mask& mask = stage.layer.masks[m];
      local.masks.push_back(mask_range(mask, seen.masks[m], surveyed.of(mask.of).miss));
    }
    surveyed.add(stage, local);
    sampled.add(stage, local);
  }
  add_edits(program.stages.size());
  return sampled.height_miss();
}

}  // namespace stillpoint::engine::terrain

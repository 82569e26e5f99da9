// The titles in quotes are sections of docs/layer-kinds.md.

#include "ground/layers/segment_bounds.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/space/trigonometry.h"
#include "ground/edits/flatten.h"
#include "ground/layers/overlay_kind.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::greater;
using noise::lesser;
using noise::saturate;

// The tables have eight rows for each doubling of the radius, and the leading bits of a float select the row.
constexpr int row_shift = 20;
constexpr float min_radius = 0x1p-16F;
constexpr float max_radius = 0x1p28F;
constexpr int first_row = std::bit_cast<std::int32_t>(min_radius) >> row_shift;
constexpr int table_rows = (std::bit_cast<std::int32_t>(max_radius) >> row_shift) - first_row + 1;

/// Tabulates the error of the sum of a layer's octaves, and of its slope, at the largest radius of each row ("One
/// octave" and "The sum of the octaves").
void fill_tables(CompiledLayer& layer) {
  const Roughness& roughness = layer.traits.roughness;
  for (int row = 0; row < table_rows; ++row) {
    const double radius = std::bit_cast<float>((first_row + row + 1) << row_shift);
    double error = 0.0;
    double linked = 0.0;
    double slope_error = 0.0;
    layer.steepest = 0.0;
    for (const Octave& octave : layer.octaves) {
      const double dragged = octave.dragged ? 1.0 + 30.0 * std::abs(layer.traits.drag) : 1.0;
      const double cells = radius / octave.wavelength * dragged * octave.warp_compression;
      const double share = std::min({roughness.span, roughness.slope * cells, 0.5 * roughness.bend * cells * cells});
      const double own = std::abs(octave.amplitude) * share;
      if (roughness.combination == Roughness::Combination::highest) {
        error = std::max(error, own);
      } else if (roughness.combination == Roughness::Combination::linked && share == roughness.span) {
        linked += own;
      } else {
        error = std::sqrt(error * error + own * own);
      }
      if (!octave.exports_slope) continue;
      const double rise = roughness.slope_share * std::abs(octave.amplitude) / octave.wavelength;
      const double own_slope_error = rise * std::min(2.0 * roughness.slope, roughness.bend * cells);
      slope_error = std::sqrt(slope_error * slope_error + own_slope_error * own_slope_error);
      layer.steepest += rise * roughness.slope;
    }
    layer.errors.push_back(static_cast<float>(error + linked));
    layer.slope_errors.push_back(static_cast<float>(slope_error));
  }
}

}  // namespace

void prepare_segment_bounds(Program& program) {
  for (std::size_t k = 0; k <= program.layers.size(); ++k) {
    const bool last = k == program.layers.size();
    program.edit_readings.push_back(last || program.edit_heights[k].span() >= 0.0 ? program.readings++ : -1);
    if (last) break;
    CompiledLayer& layer = program.layers[k];
    if (!program.exact.steps[k].finish) continue;
    fill_tables(layer);
    if (!layer.definition.curve.empty() || layer.definition.terrace || layer.overlay != nullptr)
      layer.readings.sum = program.readings++;
    if (layer.definition.masks.empty()) continue;
    layer.readings.shaped = program.readings++;
    layer.readings.coverage = program.readings++;
    layer.readings.masks = program.readings;
    program.readings += static_cast<int>(layer.definition.masks.size());
  }
}

/// One run through the layers for a block of segments, one in each lane. The *error* of a signal is the most that it
/// differs from the linear interpolation of its samples. `margins_` holds the error of the height so far.
class SegmentBounds::Pass : private noise::ActiveLanes {
 public:
  Pass(SegmentBounds& segment_bounds, const Program& program, noise::ActiveLanes lanes)
      : ActiveLanes(lanes), batch_(segment_bounds), program_(program) {
    each([&row = row_, &radius = batch_.radius_](int i) {
      const float within = lesser(greater(radius[i], min_radius), max_radius);
      row[i] = (std::bit_cast<std::int32_t>(within) >> row_shift) - first_row;
    });
    fill(batch_.margins_, 0.0F);
    fill(slope_error_, 0.0F);
  }

  /// Adds a layer that is not an overlay, in the order in which evaluation treats its value. The last step is "The
  /// slope".
  void add_layer(int k) {
    const CompiledLayer& layer = program_.layers[k];
    Floats& error = batch_.output_errors_[k];
    bound_coverage(layer);
    each([&error, &row = row_, table = layer.errors.data()](int i) { error[i] = table[row[i]]; });
    if (layer.starts_from_ground) add_start_error(layer, error);
    if (layer.traits.has_mark()) find_mark(layer, error, batch_.mark_errors_[k]);
    add_signals(layer.definition.input, 1.0, error);
    fill(gain_, 1.0F);
    fill(gain_change_, 0.0F);
    if (!layer.definition.curve.empty()) follow_curve(layer, error);
    if (layer.definition.terrace) cut_terraces(layer, *layer.definition.terrace, error);
    if (!layer.definition.masks.empty()) apply_coverage(layer, error);
    if (layer.definition.field) return;
    each([&error, &height = batch_.margins_](int i) { height[i] += error[i]; });
    if (layer.slope_octaves == 0) return;
    each([this, table = layer.slope_errors.data(), steepest = static_cast<float>(layer.steepest)](int i) {
      slope_error_[i] += max_coverage_[i] * (table[row_[i]] * gain_[i] + steepest * gain_change_[i]) +
                         steepest * gain_[i] * (0.5F * coverage_change_[i] + coverage_error_[i]);
    });
  }

  void add_overlay(int k, const Block& block) {
    const CompiledLayer& layer = program_.layers[k];
    for (int i = 0; i < batch_.count_; ++i) {
      const float before = batch_.margins_[i];
      const OverlayBounds after = layer.overlay->bound(program_, k, block,
                                                       {.area = batch_.areas_[i],
                                                        .radius = batch_.radius_[i],
                                                        .heights = heights_at(layer.readings.sum, i),
                                                        .height = {.error = before},
                                                        .slope = slope_error_[i],
                                                        .octaves = {.error = layer.errors[row_[i]]},
                                                        .octave_slope = layer.slope_errors[row_[i]]});
      batch_.margins_[i] = static_cast<float>(after.height.error);
      batch_.output_errors_[k][i] =
          after.output ? static_cast<float>(after.output->error) : before + batch_.margins_[i];
      batch_.mark_errors_[k][i] = static_cast<float>(after.mark);
      slope_error_[i] = static_cast<float>(after.slope);
    }
  }

  /// Applies the edits that come after the first `after` layers ("Pads and roads").
  void add_edits(const Block& block, int after) {
    if (block.edits->empty() && block.brushes->empty()) return;
    const int reading = program_.edit_readings[after];
    for (int i = 0; reading >= 0 && i < batch_.count_; ++i) {
      float& margin = batch_.margins_[i];
      margin = static_cast<float>(
          bound_edits(program_, block, after, batch_.areas_[i], batch_.radius_[i], {heights_at(reading, i), margin})
              .error);
    }
  }

 private:
  /// Returns a range that holds all heights so far along segment `i`, given the reading of the height at its samples.
  [[nodiscard]] Range heights_at(int reading, int i) const {
    return Range{batch_.low_[reading][i], batch_.high_[reading][i]}.widened(batch_.margins_[i]);
  }

  /// Adds the error of a sum of signals, times `factor`. The error of a distance is taken to be the radius.
  void add_signals(const Sum& sum, double factor, Floats& error) const {
    for (const auto& [signal, weight] : sum) {
      const Floats* own = &batch_.radius_;
      double scale = std::abs(weight * factor);
      if (signal.source == Signal::Source::height) own = &batch_.margins_;
      if (signal.source == Signal::Source::slope) own = &slope_error_;
      if (signal.source == Signal::Source::layer) own = &batch_.output_errors_[signal.layer];
      if (signal.source == Signal::Source::mark) own = &batch_.mark_errors_[signal.layer];
      if (signal.source == Signal::Source::latitude) scale *= program_.shape.curvature() / radians_per_degree;
      each([own, &error, by = static_cast<float>(scale)](int i) { error[i] += (*own)[i] * by; });
    }
  }

  /// Bounds each mask and their product ("Masks").
  void bound_coverage(const CompiledLayer& layer) {
    fill(max_coverage_, 1.0F);
    fill(coverage_error_, 0.0F);
    fill(coverage_change_, 0.0F);
    int reading = layer.readings.masks;
    for (const Mask& mask : layer.definition.masks) {
      fill(work_, 0.0F);
      add_signals(mask.of, 1.0 / (mask.to - mask.from), work_);
      each([this, &low = batch_.low_[reading], &high = batch_.high_[reading],
            rise = static_cast<float>(1.0 - mask.floor)](int i) {
        const float least = saturate(low[i] - work_[i]);
        const float most = saturate(high[i] + work_[i]);
        const float top = noise::smooth_step(most);
        const float span = (top - noise::smooth_step(least)) * rise;
        const float middle = lesser(greater(0.5F, least), most);
        const float slope = 6.0F * middle * (1.0F - middle) * rise;
        const float across = high[i] - low[i];
        const float error = lesser(span, slope * work_[i] + across * lesser(0.75F * across, 0.5F * slope));
        const float change = lesser(span, slope * across);
        const float factor = 1.0F - rise + top * rise;
        coverage_error_[i] =
            coverage_error_[i] * factor + error * max_coverage_[i] + 0.25F * change * coverage_change_[i];
        coverage_change_[i] = coverage_change_[i] * factor + change * max_coverage_[i];
        max_coverage_[i] *= factor;
      });
      ++reading;
    }
  }

  /// Lets the kind add the error that it inherits from the signals that it starts from ("Steering").
  void add_start_error(const CompiledLayer& layer, Floats& error) {
    fill(work_, 0.0F);
    for (const Sum* sum : layer.kind_signals) add_signals(*sum, 1.0, work_);
    layer.definition.kind->add_start_error(layer, *this, work_, slope_error_, error);
  }

  /// Bounds the mark, which may follow the finest octave as strongly as the first ("The mark").
  void find_mark(const CompiledLayer& layer, const Floats& error, Floats& mark) const {
    const double finest = std::abs(layer.octaves.back().amplitude) * layer.traits.roughness.mark_rise;
    each([this, &error, &mark, scale = static_cast<float>(1.0 / (finest + 1e-12)),
          span = static_cast<float>(layer.traits.mark_range.span()), known = finest > 0.0](int i) {
      mark[i] = (known ? lesser(error[i] * scale, span) : span) * max_coverage_[i] +
                span * (coverage_error_[i] + coverage_change_[i]);
    });
  }

  /// Sets `low_sample_` and `high_sample_` to the extremes of a reading. A sample with no coverage may have skipped the
  /// layer, so its reading could be anything in `unknown`.
  void find_samples(const CompiledLayer& layer, int reading, const Range& unknown) {
    low_sample_ = batch_.low_[reading];
    high_sample_ = batch_.high_[reading];
    if (layer.readings.coverage < 0) return;
    each([this, &coverage = batch_.low_[layer.readings.coverage], low = static_cast<float>(unknown.low),
          high = static_cast<float>(unknown.high)](int i) {
      low_sample_[i] = coverage[i] > 0.0F ? low_sample_[i] : low;
      high_sample_[i] = coverage[i] > 0.0F ? high_sample_[i] : high;
    });
  }

  /// Takes the error through the curve, whose slope is bounded over the values that the sum can have ("The curve").
  void follow_curve(const CompiledLayer& layer, Floats& error) {
    find_samples(layer, layer.readings.sum, {-1e12, 1e12});
    fill(gain_, 0.0F);
    double steepest = 0.0;
    double slope = 0.0;
    for (const CurveCorner& corner : layer.corners) {
      each([this, &error, start = static_cast<float>(corner.x - corner.radius),
            inverse = static_cast<float>(0.5 / corner.radius),
            change = static_cast<float>(corner.slope_change)](int i) {
        const float first = saturate((low_sample_[i] - error[i] - start) * inverse);
        gain_[i] += change * first;
        gain_change_[i] += std::abs(change) * (saturate((high_sample_[i] + error[i] - start) * inverse) - first);
      });
      slope += corner.slope_change;
      steepest = std::max(steepest, std::abs(slope));
    }
    each([this, &error, limit = static_cast<float>(steepest),
          span = static_cast<float>(layer.output_range.span())](int i) {
      gain_[i] = lesser(std::abs(gain_[i]) + gain_change_[i], limit);
      error[i] = lesser(gain_[i] * error[i] + 0.25F * gain_change_[i] * (high_sample_[i] - low_sample_[i]), span);
    });
  }

  /// Takes the error through the terraces ("Terraces").
  void cut_terraces(const CompiledLayer& layer, const Terrace& terrace, Floats& error) {
    find_samples(layer, layer.readings.sum, {-1e12, 1e12});
    const double steepening = terrace.steepening();
    each([this, &error, height = static_cast<float>(terrace.step * terrace.strength),
          by = static_cast<float>(steepening),
          bend = static_cast<float>(steepening / (terrace.step * terrace.cliff))](int i) {
      const float across = (high_sample_[i] - low_sample_[i]) * gain_[i];
      error[i] += lesser(error[i] * by + across * lesser(0.5F * by, bend * across), height);
    });
  }

  /// Takes the error through the multiplication by the masks ("The output").
  void apply_coverage(const CompiledLayer& layer, Floats& error) {
    find_samples(layer, layer.readings.shaped, layer.output_range);
    const Range& whole = layer.output_range;
    each([this, &error, limit = static_cast<float>(magnitude_of(whole)),
          span = static_cast<float>(whole.span())](int i) {
      const float size = lesser(greater(-low_sample_[i], high_sample_[i]) + error[i], limit);
      error[i] = lesser(error[i] * max_coverage_[i] + size * coverage_error_[i] +
                            0.25F * coverage_change_[i] * (high_sample_[i] - low_sample_[i]),
                        lesser(2.0F * size, span) * max_coverage_[i]);
    });
  }

  noise::Plane<std::int32_t> row_;
  Floats slope_error_;
  // These describe the current layer.
  Floats max_coverage_;  ///< The largest value of the coverage.
  Floats coverage_error_;
  Floats coverage_change_;  ///< How much the coverage can differ between samples.
  Floats gain_;             ///< The largest slope of the curve.
  Floats gain_change_;
  Floats low_sample_;
  Floats high_sample_;
  Floats work_;
  SegmentBounds& batch_;
  const Program& program_;
};

int SegmentBounds::add(const Program& program, std::span<const float* const> readings, const Area& area,
                       double radius) {
  const auto size = static_cast<std::size_t>(program.readings);
  low_.resize(size);
  high_.resize(size);
  sorted_.resize(2 * size);
  float* const low = sorted_.data();
  float* const high = low + size;
  std::copy_n(*readings.begin(), size, low);
  std::copy_n(*readings.begin(), size, high);
  for (const float* sample : readings.subspan(1)) {
    for (std::size_t k = 0; k < size; ++k) {
      low[k] = lesser(low[k], sample[k]);
      high[k] = greater(high[k], sample[k]);
    }
  }
  for (std::size_t k = 0; k < size; ++k) {
    low_[k][count_] = low[k];
    high_[k][count_] = high[k];
  }
  areas_[count_] = area;
  radius_[count_] = static_cast<float>(radius);
  return count_++;
}

std::span<const float> SegmentBounds::finish(const Program& program, const Block& block) {
  if (count_ == 0) return {};
  const auto layers = static_cast<int>(program.layers.size());
  output_errors_.resize(layers);
  mark_errors_.resize(layers);
  Pass pass(*this, program, {block.simd, noise::whole_lanes(count_)});
  for (int k = 0; k < layers; ++k) {
    pass.add_edits(block, k);
    if (!program.exact.steps[k].finish) continue;
    program.layers[k].overlay != nullptr ? pass.add_overlay(k, block) : pass.add_layer(k);
  }
  pass.add_edits(block, layers);
  return std::span(margins_).first(std::exchange(count_, 0));
}

}  // namespace stillpoint::engine::terrain

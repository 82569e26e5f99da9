#include "ground/layers/segment_bounds.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/space/trigonometry.h"
#include "ground/edits/flatten.h"
#include "ground/layers/bounds.h"
#include "ground/layers/elevation_layer.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::greater;
using noise::lesser;
using noise::saturate;

// The tables have eight rows for each doubling of the reach, picked by a float's leading bits.
constexpr int row_shift = 20;
constexpr float least_reach = 0x1p-16F;
constexpr float most_reach = 0x1p28F;
constexpr int first_row = std::bit_cast<std::int32_t>(least_reach) >> row_shift;
constexpr int rows = (std::bit_cast<std::int32_t>(most_reach) >> row_shift) - first_row + 1;

void fill_tables(CompiledLayer& stage) {
  const Roughness& roughness = stage.kind.roughness;
  for (int row = 0; row < rows; ++row) {
    const double reach = std::bit_cast<float>((first_row + row + 1) << row_shift);
    double miss = 0.0;
    double linked = 0.0;
    double turn = 0.0;
    stage.steepest = 0.0;
    for (const Band& band : stage.bands) {
      const double dragged = band.dragged ? 1.0 + 30.0 * std::abs(stage.layer.drag) : 1.0;
      const double cells = reach / band.wavelength * dragged * (band.warped ? warp_stretch(stage) : 1.0);
      const double share = std::min({roughness.span, roughness.slope * cells, 0.5 * roughness.bend * cells * cells});
      const double own = std::abs(band.amplitude) * share;
      if (roughness.sum == Roughness::Sum::linked && share == roughness.span) {
        linked += own;
      } else {
        miss = roughness.sum == Roughness::Sum::highest ? std::max(miss, own) : std::sqrt(miss * miss + own * own);
      }
      if (!band.seen) continue;
      const double rise = roughness.seen * std::abs(band.amplitude) / band.wavelength;
      const double own_turn = rise * std::min(2.0 * roughness.slope, roughness.bend * cells);
      turn = std::sqrt(turn * turn + own_turn * own_turn);
      stage.steepest += rise * roughness.slope;
    }
    stage.misses.push_back(static_cast<float>(miss + linked));
    stage.turns.push_back(static_cast<float>(turn));
  }
}

}  // namespace

void prepare_stretches(Program& program) {
  const std::vector<Range> ranges = output_ranges(program);
  for (std::size_t k = 0; k <= program.stages.size(); ++k) {
    const bool last = k == program.stages.size();
    program.edit_readings.push_back(last || program.edit_heights[k].span() >= 0.0 ? program.readings++ : -1);
    if (last) break;
    CompiledLayer& stage = program.stages[k];
    stage.output_range = ranges[k];
    if (!program.exact.steps[k].finish) continue;
    fill_tables(stage);
    if (!stage.layer.curve.empty() || stage.layer.terrace || stage.layer.data) stage.readings.sum = program.readings++;
    if (stage.layer.masks.empty()) continue;
    stage.readings.shaped = program.readings++;
    stage.readings.gate = program.readings++;
    stage.readings.masks =
        std::exchange(program.readings, program.readings + static_cast<int>(stage.layer.masks.size()));
  }
}

/// One run through the layers. A "miss" is the most that a signal differs from its samples' linear interpolation.
class SegmentBounds::Pass {
 public:
  Pass(SegmentBounds& stretches, const Program& program, Simd simd)
      : all_(stretches), program_(program), simd_(simd), lanes_((all_.count_ + 15) & -noise::lane_multiple) {
    each([&row = row_, &reach = all_.reach_](int i) {
      const float within = lesser(greater(reach[i], least_reach), most_reach);
      row[i] = (std::bit_cast<std::int32_t>(within) >> row_shift) - first_row;
    });
    fill(all_.margins_, 0.0F);
    fill(slope_miss_, 0.0F);
  }

  void add_stage(int k) {
    const CompiledLayer& stage = program_.stages[k];
    Floats& miss = all_.output_misses_[k];
    find_gate(stage);
    each([&miss, &row = row_, table = stage.misses.data()](int i) { miss[i] = table[row[i]]; });
    if (stage.layer.kind == LayerKind::erosion) add_steering(stage, miss);
    if (stage.kind.mark_range.span() > 0.0) find_mark(stage, miss, all_.mark_misses_[k]);
    add_signals(stage.layer.input, 1.0, miss);
    fill(gain_, 1.0F);
    fill(gain_change_, 0.0F);
    if (!stage.layer.curve.empty()) follow_curve(stage, miss);
    if (stage.layer.terrace) cut_terraces(stage, *stage.layer.terrace, miss);
    if (!stage.layer.masks.empty()) pass_gate(stage, miss);
    if (stage.layer.field) return;
    each([&miss, &height = all_.margins_](int i) { height[i] += miss[i]; });
    if (stage.seen_bands == 0) return;
    each([this, table = stage.turns.data(), steepest = static_cast<float>(stage.steepest)](int i) {
      slope_miss_[i] += open_[i] * (table[row_[i]] * gain_[i] + steepest * gain_change_[i]) +
                        steepest * gain_[i] * (0.5F * gate_change_[i] + gate_miss_[i]);
    });
  }

  void add_elevation(int k, elevation::Reader& reader) {
    const CompiledLayer& stage = program_.stages[k];
    for (int i = 0; i < all_.count_; ++i) {
      float& margin = all_.margins_[i];
      const Range heights = Range{all_.low_[stage.readings.sum][i], all_.high_[stage.readings.sum][i]}.widened(margin);
      const Overlay overlay(program_, k, reader, all_.areas_[i], all_.reach_[i], heights);
      const float before = std::exchange(
          margin, static_cast<float>(overlay.height({.miss = margin}, {.miss = stage.misses[row_[i]]}).miss));
      all_.output_misses_[k][i] = before + margin;
      all_.mark_misses_[k][i] = static_cast<float>(overlay.weight_change());
      slope_miss_[i] = static_cast<float>(overlay.turn(slope_miss_[i], stage.turns[row_[i]]));
    }
  }

  void add_edits(const EditIndex& edits, int after) {
    const int reading = program_.edit_readings[after];
    for (int i = 0; reading >= 0 && !edits.empty() && i < all_.count_; ++i) {
      float& margin = all_.margins_[i];
      const Range heights = Range{all_.low_[reading][i], all_.high_[reading][i]}.widened(margin);
      margin = static_cast<float>(leveled(edits, after, all_.areas_[i], all_.reach_[i], {heights, margin}).miss);
    }
  }

 private:
  template <class Body>
  void each(const Body& body) const {
    noise::for_lanes(simd_, lanes_, body);
  }

  void fill(Floats& plane, float value) const {
    each([&plane, value](int i) { plane[i] = value; });
  }

  void add_signals(const Sum& sum, double factor, Floats& miss) const {
    for (const auto& [signal, weight] : sum) {
      const Floats* own = &all_.reach_;
      double scale = std::abs(weight * factor);
      if (signal.source == Signal::Source::height) own = &all_.margins_;
      if (signal.source == Signal::Source::slope) own = &slope_miss_;
      if (signal.source == Signal::Source::layer) own = &all_.output_misses_[signal.layer];
      if (signal.source == Signal::Source::mark) own = &all_.mark_misses_[signal.layer];
      if (signal.source == Signal::Source::latitude) scale *= program_.shape.curvature() / radians_per_degree;
      each([own, &miss, by = static_cast<float>(scale)](int i) { miss[i] += (*own)[i] * by; });
    }
  }

  void find_gate(const CompiledLayer& stage) {
    fill(open_, 1.0F);
    fill(gate_miss_, 0.0F);
    fill(gate_change_, 0.0F);
    int reading = stage.readings.masks;
    for (const Mask& mask : stage.layer.masks) {
      fill(work_, 0.0F);
      add_signals(mask.of, 1.0 / (mask.to - mask.from), work_);
      each([this, &low = all_.low_[reading], &high = all_.high_[reading],
            rise = static_cast<float>(1.0 - mask.floor)](int i) {
        const float least = saturate(low[i] - work_[i]);
        const float most = saturate(high[i] + work_[i]);
        const float top = noise::smooth_step(most);
        const float span = (top - noise::smooth_step(least)) * rise;
        const float middle = lesser(greater(0.5F, least), most);
        const float slope = 6.0F * middle * (1.0F - middle) * rise;
        const float across = high[i] - low[i];
        const float miss = lesser(span, slope * work_[i] + across * lesser(0.75F * across, 0.5F * slope));
        const float change = lesser(span, slope * across);
        const float open = 1.0F - rise + top * rise;
        gate_miss_[i] = gate_miss_[i] * open + miss * open_[i] + 0.25F * change * gate_change_[i];
        gate_change_[i] = gate_change_[i] * open + change * open_[i];
        open_[i] *= open;
      });
      ++reading;
    }
  }

  /// Gullies start, stop and turn with the slope and the relief under them, which a mask may change at once.
  void add_steering(const CompiledLayer& stage, Floats& miss) {
    fill(work_, 0.0F);
    add_signals(stage.layer.relief, 1.0, work_);
    each([this, &miss, depth = static_cast<float>(total_amplitude(stage)),
          per_onset = static_cast<float>(1.0 / stage.layer.onset)](int i) {
      const float turned = slope_miss_[i] * per_onset;
      miss[i] += depth * lesser(work_[i] + turned * turned, 2.0F);
    });
  }

  /// A mark follows the finest octave as much as the first, and a stone's jumps at its edge.
  void find_mark(const CompiledLayer& stage, const Floats& miss, Floats& mark) const {
    const double finest =
        std::abs(stage.bands.back().amplitude) * (stage.layer.kind == LayerKind::stones ? 0.05 : 0.25);
    each([this, &miss, &mark, scale = static_cast<float>(1.0 / (finest + 1e-12)),
          span = static_cast<float>(stage.kind.mark_range.span()), known = finest > 0.0](int i) {
      mark[i] = (known ? lesser(miss[i] * scale, span) : span) * open_[i] + span * (gate_miss_[i] + gate_change_[i]);
    });
  }

  /// Sets `least_` and `most_` around a reading's samples. A shut gate spares a sample the layer, and leaves it
  /// unknown.
  void find_samples(const CompiledLayer& stage, int reading, const Range& unknown) {
    least_ = all_.low_[reading];
    most_ = all_.high_[reading];
    if (stage.readings.gate < 0) return;
    each([this, &gate = all_.low_[stage.readings.gate], low = static_cast<float>(unknown.low),
          high = static_cast<float>(unknown.high)](int i) {
      least_[i] = gate[i] > 0.0F ? least_[i] : low;
      most_[i] = gate[i] > 0.0F ? most_[i] : high;
    });
  }

  void follow_curve(const CompiledLayer& stage, Floats& miss) {
    find_samples(stage, stage.readings.sum, {-1e12, 1e12});
    fill(gain_, 0.0F);
    double steepest = 0.0;
    double slope = 0.0;
    for (const Bend& bend : stage.bends) {
      each([this, &miss, start = static_cast<float>(bend.x - bend.radius),
            inverse = static_cast<float>(0.5 / bend.radius), change = static_cast<float>(bend.slope_change)](int i) {
        const float first = saturate((least_[i] - miss[i] - start) * inverse);
        gain_[i] += change * first;
        gain_change_[i] += std::abs(change) * (saturate((most_[i] + miss[i] - start) * inverse) - first);
      });
      slope += bend.slope_change;
      steepest = std::max(steepest, std::abs(slope));
    }
    each([this, &miss, limit = static_cast<float>(steepest),
          span = static_cast<float>(stage.output_range.span())](int i) {
      gain_[i] = lesser(std::abs(gain_[i]) + gain_change_[i], limit);
      miss[i] = lesser(gain_[i] * miss[i] + 0.25F * gain_change_[i] * (most_[i] - least_[i]), span);
    });
  }

  void cut_terraces(const CompiledLayer& stage, const Terrace& terrace, Floats& miss) {
    find_samples(stage, stage.readings.sum, {-1e12, 1e12});
    const double steepening = 2.4 * terrace.strength / terrace.cliff;
    each([this, &miss, height = static_cast<float>(terrace.step * terrace.strength),
          by = static_cast<float>(steepening),
          bend = static_cast<float>(steepening / (terrace.step * terrace.cliff))](int i) {
      const float across = (most_[i] - least_[i]) * gain_[i];
      miss[i] += lesser(miss[i] * by + across * lesser(0.5F * by, bend * across), height);
    });
  }

  void pass_gate(const CompiledLayer& stage, Floats& miss) {
    find_samples(stage, stage.readings.shaped, stage.output_range);
    const Range& whole = stage.output_range;
    each([this, &miss, limit = static_cast<float>(std::max(-whole.low, whole.high)),
          span = static_cast<float>(whole.span())](int i) {
      const float size = lesser(greater(-least_[i], most_[i]) + miss[i], limit);
      miss[i] = lesser(miss[i] * open_[i] + size * gate_miss_[i] + 0.25F * gate_change_[i] * (most_[i] - least_[i]),
                       lesser(2.0F * size, span) * open_[i]);
    });
  }

  static double total_amplitude(const CompiledLayer& stage) {
    double total = 0.0;
    for (const Band& band : stage.bands) total += std::abs(band.amplitude);
    return total;
  }

  noise::Plane<std::int32_t> row_;
  Floats slope_miss_;
  // The layer in hand.
  Floats open_;  ///< The most that its gate is.
  Floats gate_miss_;
  Floats gate_change_;  ///< From one sample to another.
  Floats gain_;         ///< The steepest that its curve is.
  Floats gain_change_;
  Floats least_;
  Floats most_;
  Floats work_;
  SegmentBounds& all_;
  const Program& program_;
  Simd simd_;
  int lanes_;
};

int SegmentBounds::add(const Program& program, std::initializer_list<const float*> readings, const Area& area,
                       double reach) {
  const auto size = static_cast<std::size_t>(program.readings);
  low_.resize(size);
  high_.resize(size);
  sorted_.resize(2 * size);
  float* const low = sorted_.data();
  float* const high = low + size;
  std::copy_n(*readings.begin(), size, low);
  std::copy_n(*readings.begin(), size, high);
  for (const float* sample : std::span(readings).subspan(1)) {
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
  reach_[count_] = static_cast<float>(reach);
  return count_++;
}

std::span<const float> SegmentBounds::finish(const Program& program, const Block& block) {
  if (count_ == 0) return {};
  const auto stages = static_cast<int>(program.stages.size());
  output_misses_.resize(stages);
  mark_misses_.resize(stages);
  const EditIndex& edits = *block.edits;
  Pass pass(*this, program, block.simd);
  for (int k = 0; k < stages; ++k) {
    pass.add_edits(edits, k);
    if (program.stages[k].layer.data) {
      pass.add_elevation(k, *block.layers[k].reader);
    } else if (program.exact.steps[k].finish) {
      pass.add_stage(k);
    }
  }
  pass.add_edits(edits, stages);
  return std::span(margins_).first(std::exchange(count_, 0));
}

}  // namespace stillpoint::engine::terrain

#include "ground/layers/tier.h"

#include <algorithm>
#include <functional>

namespace stillpoint::engine::terrain {
namespace {

static_assert(tier_ratio == 4);

/// Lagrange's cubic through four samples, at 0, 1/4, 1/2 and 3/4 of the way between the middle two.
constexpr std::array<std::array<double, 4>, tier_ratio> cubic{{
    {0.0, 1.0, 0.0, 0.0},
    {-7.0 / 128, 105.0 / 128, 35.0 / 128, -5.0 / 128},
    {-1.0 / 16, 9.0 / 16, 9.0 / 16, -1.0 / 16},
    {-5.0 / 128, 35.0 / 128, 105.0 / 128, -7.0 / 128},
}};

struct Part {
  enum : std::uint8_t { value, broad, weight, mark, flow, slope = flow + 3, count = slope + 3 };
};

Plane& plane_of(LayerState& state, int plane) {
  if (plane >= Part::slope) return state.slope[plane - Part::slope];
  if (plane >= Part::flow) return state.flow[plane - Part::flow];
  return *std::array{&state.value, &state.broad, &state.weight, &state.mark}[plane];
}

bool is_needed(const CompiledLayer& stage, int done, int plane) {
  const bool more = done < stage.layer.octaves;
  if (plane >= Part::slope) return stage.seen_bands > 0;
  if (plane >= Part::flow) return more && stage.kind.has_flow;
  if (plane == Part::mark) return stage.kind.mark_range.span() > 0.0;
  if (plane == Part::weight) return more && stage.kind.has_weight;
  return plane == Part::value || (stage.straddles() && done >= stage.broad_bands);
}

/// Rounds down, for negative indices too.
int coarse_index(int fine) { return fine >> 2; }

}  // namespace

Extent Extent::coarser() const {
  const int low = coarse_index(first) - 1;
  return {low, coarse_index(first + size - 1) + 3 - low};
}

void Tier::reset(const Program& program, const Pass& pass, Extent extent) {
  extent_ = extent;
  stages_.resize(program.stages.size());
  for (std::size_t k = 0; k < stages_.size(); ++k) {
    Kept& kept = stages_[k];
    kept.used = 0;
    kept.widened = false;
    for (int plane = 0; plane < Part::count && pass.steps[k].end > 0; ++plane) {
      if (!is_needed(program.stages[k], pass.steps[k].end, plane)) continue;
      if (kept.used == std::ssize(kept.channels)) kept.channels.emplace_back();
      Channel& channel = kept.channels[kept.used++];
      channel.plane = plane;
      channel.samples.resize(static_cast<std::size_t>(extent.size) * extent.size);
      channel.widened.resize(channel.samples.size() * tier_ratio);
    }
  }
}

void Tier::keep(Block& block, int row, int rows) {
  for (std::size_t k = 0; k < stages_.size(); ++k) {
    for (int index = 0; index < stages_[k].used; ++index) {
      Channel& channel = stages_[k].channels[index];
      std::copy_n(plane_of(block.layers[k].state, channel.plane).begin(), rows * extent_.size,
                  &channel.samples[row * extent_.size]);
    }
  }
}

void Tier::widen(Simd simd, Channel& channel) const {
  // All rows as one: what is interpolated across the end of a row is never read.
  const int count = extent_.size * extent_.size - 3;
  noise::for_lanes(simd, count, [from = channel.samples.data(), to = channel.widened.data()](int i) {
    to[tier_ratio * i] = from[i + 1];
    for (int phase = 1; phase < tier_ratio; ++phase) {
      const auto& w = cubic[phase];
      to[tier_ratio * i + phase] = from[i] * w[0] + from[i + 1] * w[1] + from[i + 2] * w[2] + from[i + 3] * w[3];
    }
  });
}

void Tier::resume(int stage, Extent finer, int row, int rows, Block& block) {
  Kept& kept = stages_[stage];
  const int stride = extent_.size * tier_ratio;
  const int column = finer.first - tier_ratio * (extent_.first + 1);
  for (int index = 0; index < kept.used; ++index) {
    Channel& channel = kept.channels[index];
    if (!kept.widened) widen(block.simd, channel);
    Plane& plane = plane_of(block.layers[stage].state, channel.plane);
    for (int r = 0; r < rows; ++r) {
      const int fine = finer.first + row + r;
      const double* from = &channel.widened[(coarse_index(fine) - 1 - extent_.first) * stride + column];
      const auto interpolate = [&](const auto& limit) {
        noise::for_lanes(block.simd, finer.size,
                         [limit, from, stride, w = cubic[fine & 3], to = &plane[r * finer.size]](int i) {
                           to[i] = limit(from[i] * w[0] + from[i + stride] * w[1] + from[i + 2 * stride] * w[2] +
                                         from[i + 3 * stride] * w[3]);
                         });
      };
      // Interpolation overshoots.
      if (channel.plane == Part::weight) {
        interpolate([](double weight) { return noise::saturate(weight); });
      } else {
        interpolate(std::identity());
      }
    }
    const int count = rows * finer.size;
    std::fill(plane.begin() + count, plane.begin() + block.count, plane[count - 1]);
  }
  kept.widened = true;
}

}  // namespace stillpoint::engine::terrain

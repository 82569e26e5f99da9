#include "ground/layers/tier.h"

#include <algorithm>
#include <functional>
#include <span>

namespace stillpoint::engine::terrain {
namespace {

static_assert(tier_ratio == 4);

/// The weights of Lagrange's cubic through four samples, at 0, 1/4, 1/2 and 3/4 of the way between the middle two.
constexpr std::array<std::array<double, 4>, tier_ratio> cubic{{
    {0.0, 1.0, 0.0, 0.0},
    {-7.0 / 128, 105.0 / 128, 35.0 / 128, -5.0 / 128},
    {-1.0 / 16, 9.0 / 16, 9.0 / 16, -1.0 / 16},
    {-5.0 / 128, 35.0 / 128, 105.0 / 128, -7.0 / 128},
}};

/// Divides by `tier_ratio` and rounds down, for negative indices too.
int coarse_index(int fine) { return fine >> 2; }

}  // namespace

Extent Extent::coarser() const {
  const int low = coarse_index(first) - 1;
  return {low, coarse_index(first + size - 1) + 3 - low};
}

void Tier::reset(const Program& program, const Pass& pass, Extent extent, Block& block) {
  extent_ = extent;
  layers_.resize(program.layers.size());
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    LayerChannels& saved = layers_[k];
    saved.used = 0;
    saved.widened = false;
    const auto add_channel = [&](Plane& plane) {
      if (saved.used == std::ssize(saved.channels)) saved.channels.emplace_back();
      Channel& channel = saved.channels[saved.used++];
      channel.plane = &plane;
      channel.samples.resize(static_cast<std::size_t>(extent.size) * extent.size);
      channel.widened.resize(channel.samples.size() * tier_ratio);
    };
    // Only the planes that a finer tier needs are stored.
    const CompiledLayer& layer = program.layers[k];
    LayerState& state = block.layers[k].state;
    const int done = pass.steps[k].end;
    if (done == 0) continue;
    const bool has_more_octaves = done < layer.definition.octaves;
    add_channel(state.value);
    if (layer.splits_landform() && done >= layer.landform_octaves) add_channel(state.landform);
    if (has_more_octaves && layer.traits.has_weight) add_channel(state.weight);
    if (layer.traits.has_mark()) add_channel(state.mark);
    if (has_more_octaves && layer.traits.has_flow) std::ranges::for_each(state.flow, add_channel);
    if (layer.slope_octaves > 0) std::ranges::for_each(state.slope, add_channel);
  }
}

void Tier::keep(int row, int rows) {
  for (LayerChannels& saved : layers_) {
    for (Channel& channel : std::span(saved.channels).first(saved.used))
      std::copy_n(channel.plane->begin(), rows * extent_.size, &channel.samples[row * extent_.size]);
  }
}

void Tier::widen(Simd simd, Channel& channel) const {
  // All rows are treated as one long row. The values that this interpolates across the end of a row are never read.
  const int count = extent_.size * extent_.size - 3;
  noise::for_lanes(simd, count, [from = channel.samples.data(), to = channel.widened.data()](int i) {
    to[tier_ratio * i] = from[i + 1];
    for (int phase = 1; phase < tier_ratio; ++phase) {
      const auto& w = cubic[phase];
      to[tier_ratio * i + phase] = from[i] * w[0] + from[i + 1] * w[1] + from[i + 2] * w[2] + from[i + 3] * w[3];
    }
  });
}

void Tier::resume(int layer_index, Extent finer, int row, int rows, Block& block) {
  LayerChannels& saved = layers_[layer_index];
  const int stride = extent_.size * tier_ratio;
  const int column = finer.first - tier_ratio * (extent_.first + 1);
  for (Channel& channel : std::span(saved.channels).first(saved.used)) {
    if (!saved.widened) widen(block.simd, channel);
    Plane& plane = *channel.plane;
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
      // A cubic overshoots, and a weight must stay between 0 and 1.
      if (&plane == &block.layers[layer_index].state.weight) {
        interpolate([](double weight) { return noise::saturate(weight); });
      } else {
        interpolate(std::identity());
      }
    }
    const int count = rows * finer.size;
    std::fill(plane.begin() + count, plane.begin() + block.count, plane[count - 1]);
  }
  saved.widened = true;
}

}  // namespace stillpoint::engine::terrain

#include "ground/layers/tier.h"

#include <algorithm>
#include <functional>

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

/// Numbers the planes of a `LayerState`.
struct StatePlane {
  enum : std::uint8_t { value, landform, weight, mark, flow, slope = flow + 3, count = slope + 3 };
};

Plane& plane_of(LayerState& state, int plane) {
  if (plane >= StatePlane::slope) return state.slope[plane - StatePlane::slope];
  if (plane >= StatePlane::flow) return state.flow[plane - StatePlane::flow];
  return *std::array{&state.value, &state.landform, &state.weight, &state.mark}[plane];
}

/// Returns whether a finer tier needs a plane of the state, once `done` octaves have been added.
bool is_needed(const CompiledLayer& layer, int done, int plane) {
  const bool more = done < layer.definition.octaves;
  if (plane >= StatePlane::slope) return layer.slope_octaves > 0;
  if (plane >= StatePlane::flow) return more && layer.traits.has_flow;
  if (plane == StatePlane::mark) return layer.traits.has_mark();
  if (plane == StatePlane::weight) return more && layer.traits.has_weight;
  return plane == StatePlane::value || (layer.splits_landform() && done >= layer.landform_octaves);
}

/// Divides by `tier_ratio` and rounds down, for negative indices too.
int coarse_index(int fine) { return fine >> 2; }

}  // namespace

Extent Extent::coarser() const {
  const int low = coarse_index(first) - 1;
  return {low, coarse_index(first + size - 1) + 3 - low};
}

void Tier::reset(const Program& program, const Pass& pass, Extent extent) {
  extent_ = extent;
  layers_.resize(program.layers.size());
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    LayerChannels& saved = layers_[k];
    saved.used = 0;
    saved.widened = false;
    for (int plane = 0; plane < StatePlane::count && pass.steps[k].end > 0; ++plane) {
      if (!is_needed(program.layers[k], pass.steps[k].end, plane)) continue;
      if (saved.used == std::ssize(saved.channels)) saved.channels.emplace_back();
      Channel& channel = saved.channels[saved.used++];
      channel.plane = plane;
      channel.samples.resize(static_cast<std::size_t>(extent.size) * extent.size);
      channel.widened.resize(channel.samples.size() * tier_ratio);
    }
  }
}

void Tier::keep(Block& block, int row, int rows) {
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    for (int index = 0; index < layers_[k].used; ++index) {
      Channel& channel = layers_[k].channels[index];
      std::copy_n(plane_of(block.layers[k].state, channel.plane).begin(), rows * extent_.size,
                  &channel.samples[row * extent_.size]);
    }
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
  for (int index = 0; index < saved.used; ++index) {
    Channel& channel = saved.channels[index];
    if (!saved.widened) widen(block.simd, channel);
    Plane& plane = plane_of(block.layers[layer_index].state, channel.plane);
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
      if (channel.plane == StatePlane::weight) {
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

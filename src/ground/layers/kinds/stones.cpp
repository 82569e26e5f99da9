// Boulders and pebbles as part of the height: domes cut by random planes. Where two meet, the higher one shows.

#include "ground/layers/balls.h"

namespace stillpoint::engine::terrain {
namespace {

/// A plane that slopes down from the stone's middle in a random direction.
template <class T>
STILLPOINT_INLINE T facet(const Disc<T>& disc, std::uint32_t hash) {
  return T(1.05) -
         T(2.1) * std::abs(disc.outward.dot(random_vector<T>(hash)) + noise::signed_unit<T>(hash << 27) * T(0.22));
}

template <class T>
void add_octave(const CompiledLayer& stage, const Band& band, Block& block, LayerState& state) {
  for_each_grid<T>(stage, band, block, [&](const Balls<T>& balls, const noise::Cells<T>& cells) {
    balls.each(block, cells, [amplitude = band.amplitude, &state](int i, const Disc<T>& disc) {
      const std::uint32_t second = noise::rehash(disc.hash);
      const std::uint32_t third = noise::rehash(second);
      const std::uint32_t fourth = noise::rehash(third);
      const T top = T(0.62) + T(0.22) * disc.outward.dot(random_vector<T>(fourth));
      const T sides = smooth_lesser(smooth_lesser(facet(disc, disc.hash), facet(disc, second), T(0.08)),
                                    facet(disc, third), T(0.08));
      const T dome = T(1.5) * (T(1) - disc.distance * disc.distance);
      const T shape = noise::saturate(smooth_lesser(smooth_lesser(sides + T(0.55), dome, T(0.2)), top, T(0.12)));
      const double height = shape * disc.size * std::abs(amplitude);

      const double clearance = height - std::abs(state.value[i]);
      const double cover = noise::saturate(clearance / (0.08 * std::abs(amplitude) + 1e-9));
      state.mark[i] += (0.5 + 0.5 * unit_interval<T>(fourth << 13) - state.mark[i]) * cover;
      state.value[i] = clearance > 0.0 ? std::copysign(height, amplitude) : state.value[i];
    });
  });
}

}  // namespace

Kind stones_kind(const Layer& /*layer*/) {
  return {.add_in_floats = add_octave<float>,
          .add_in_doubles = add_octave<double>,
          .range = {0.0, 1.0},
          .mark_range = {0.0, 1.0},
          .steepness = 10.0,
          .sharpness = 100.0,
          .min_samples = 4.0,
          .roughness = {0.95, 8.0, 1e9, Roughness::Sum::highest}};
}

}  // namespace stillpoint::engine::terrain

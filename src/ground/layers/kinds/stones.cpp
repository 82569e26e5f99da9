// Boulders and pebbles as part of the height: domes cut by random planes. Where two meet, the higher one shows.

#include "ground/layers/kinds/balls.h"

namespace stillpoint::engine::terrain {
namespace {

/// Returns the height of a roof of two planes, which slope down from near the stone's middle in a random direction.
template <class T>
STILLPOINT_INLINE T facet(const Disc<T>& disc, std::uint32_t hash) {
  return T(1.05) -
         T(2.1) * std::abs(disc.outward.dot(random_vector<T>(hash)) + noise::signed_unit<T>(hash << 27) * T(0.22));
}

/// Returns the height of a stone from 0 to 1. Where it is above 0, it is a concave function, so a stone is convex.
template <class T>
STILLPOINT_INLINE T stone_shape(const Disc<T>& disc) {
  const std::uint32_t second = noise::rehash(disc.hash);
  const std::uint32_t third = noise::rehash(second);
  const T top = T(0.62) + T(0.22) * disc.outward.dot(random_vector<T>(noise::rehash(third)));
  const T sides =
      smooth_lesser(smooth_lesser(facet(disc, disc.hash), facet(disc, second), T(0.08)), facet(disc, third), T(0.08));
  const T dome = T(1.5) * (T(1) - disc.distance * disc.distance);
  return noise::saturate(smooth_lesser(smooth_lesser(sides + T(0.55), dome, T(0.2)), top, T(0.12)));
}

class Stones final : public StoneKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "stones"; }

  [[nodiscard]] std::vector<KindKey> keys() const override {
    return {{"density", &Stones::density_, {0.0, max_density}}};
  }

  [[nodiscard]] LayerDefaults defaults(const Shape& /*shape*/) const override { return {2.0, 0.3}; }

  [[nodiscard]] KindTraits traits() const override {
    // A stone's edge is a crease, so the bend has no useful limit, and the mark jumps there.
    return {.range = {0.0, 1.0},
            .mark_range = {0.0, 1.0},
            .steepness = 10.0,
            .sharpness = 100.0,
            .min_samples = 4.0,
            .roughness = {.span = 0.95,
                          .slope = 8.0,
                          .bend = 1e9,
                          .combination = Roughness::Combination::highest,
                          .mark_rise = 0.05}};
  }

  void add_octave(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const override {
    octave.in_doubles() ? add<double>(layer, octave, block, state) : add<float>(layer, octave, block, state);
  }

  [[nodiscard]] BallDensity density(const Octave& /*octave*/) const override { return {density_}; }
  [[nodiscard]] double diameter_ratio() const override { return 1.0; }
  [[nodiscard]] double rise(const Octave& octave, const Disc<double>& disc) const override {
    return stone_shape(disc) * disc.size * octave.amplitude;
  }

 private:
  template <class T>
  void add(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const {
    for_each_grid<T>(layer, octave, density(octave), block, [&](const Balls<T>& balls, const noise::Cells<T>& cells) {
      balls.each(block, cells, [amplitude = octave.amplitude, &state](int i, const Disc<T>& disc) {
        const std::uint32_t fourth = noise::rehash(noise::rehash(noise::rehash(disc.hash)));
        const double height = stone_shape(disc) * disc.size * std::abs(amplitude);

        const double clearance = height - std::abs(state.value[i]);
        const double cover = noise::saturate(clearance / (0.08 * std::abs(amplitude) + 1e-9));
        state.mark[i] += (0.5 + 0.5 * unit_interval<T>(fourth << 13) - state.mark[i]) * cover;
        state.value[i] = clearance > 0.0 ? std::copysign(height, amplitude) : state.value[i];
      });
    });
  }

  double density_ = 1.0;
};

}  // namespace

std::shared_ptr<LayerKind> make_stones_kind() { return std::make_shared<Stones>(); }

}  // namespace stillpoint::engine::terrain

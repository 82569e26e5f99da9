// Impact craters: a bowl, a raised rim and a blanket of ejecta. Age fills the bowl, rounds the rim and darkens the
// ejecta. Past the complex diameter the floor flattens and a central peak rises.

#include <cmath>

#include "ground/layers/kinds/balls.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::greater;
using noise::saturate;

/// The blanket ends this many crater radii out, at the rim of the disc.
constexpr double blanket = 1.9;
constexpr double rim_height = 0.24;

/// Returns the height at `x` crater radii from the center, in depths of a fresh crater.
template <class T>
STILLPOINT_INLINE T profile(T x, T fresh, T complexity) {
  const T outside = greater(T(blanket) - x, T(0)) * T(1 / (blanket - 1));
  const T ejecta = T(rim_height) * outside * outside * outside;
  const T bowl = (x * x - T(1)) * (T(1) + T(1.6) * complexity) + T(rim_height);
  const T peak = greater(T(1) - x * x * T(16), T(0));
  const T floor = T(rim_height - 1) + T(0.5) * complexity * fresh * peak * peak * peak;
  const T inside = -smooth_lesser(-bowl, -floor, T(0.25));
  return smooth_lesser(inside, ejecta, T(0.7) - T(0.58) * fresh);
}

/// Returns a wave from -1 to 1 with a period of 1.
template <class T>
STILLPOINT_INLINE T ripple(T x) {
  return T(2) * noise::smooth_step(T(2) * std::abs(x - noise::nearest_whole(x))) - T(1);
}

class Craters final : public LayerKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "craters"; }

  [[nodiscard]] std::vector<KindKey> keys() const override {
    return {{"density", &Craters::density_, {0.0, max_grids}},
            {"age", &Craters::age_, {0.0, 1.0}},
            {"complex_diameter", &Craters::complex_diameter_, {1.0, 1e9}}};
  }

  [[nodiscard]] LayerDefaults defaults(const Shape& shape) const override {
    return {std::min(40000.0, shape.radius() / 2), 0.06};
  }

  [[nodiscard]] KindTraits traits() const override {
    const double grids = std::ceil(density_);
    return {.range = {-grids, rim_height * grids},
            .mark_range = {0.0, 1.0},
            .steepness = 20.0 * std::sqrt(grids),
            .sharpness = 30.0,
            .min_samples = 7.0,
            .roughness = {.span = 1.2 * std::sqrt(grids), .slope = 14.0 * std::sqrt(grids), .bend = 4000.0},
            .has_slope = true};
  }

  void add_octave(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const override {
    const auto add = [&]<class T>(const Balls<T>& balls, const noise::Cells<T>& cells) {
      octave.exports_slope ? add_grid<T, true>(octave, block, state, balls, cells)
                           : add_grid<T, false>(octave, block, state, balls, cells);
    };
    octave.in_doubles() ? for_each_grid<double>(layer, octave, density_, block, add)
                        : for_each_grid<float>(layer, octave, density_, block, add);
  }

 private:
  template <class T, bool WithSlope>
  void add_grid(const Octave& octave, Block& block, LayerState& state, const Balls<T>& balls,
                const noise::Cells<T>& cells) const {
    const double amplitude = octave.amplitude;
    const auto age = static_cast<T>(age_);
    const auto diameter = static_cast<T>(2 * max_ball_radius / blanket * octave.wavelength / complex_diameter_);
    const auto rise = static_cast<T>(amplitude * blanket / (max_ball_radius * octave.wavelength));
    balls.each(block, cells, [=, &state](int i, const Disc<T>& disc) {
      const T draw = unit_interval<T>(disc.hash << 16);
      const T fresh = T(1) - age * (T(1) - draw * draw * draw * draw);
      const T complexity = saturate((disc.size * diameter - T(1)) * T(0.4));

      // Waves around the center make lobes on the rim and rays in the ejecta.
      const Vector<T> radial = disc.outward * (T(1) / (disc.distance + T(0.02)));
      const T around = radial.dot(random_vector<T>(disc.hash));
      const T across = radial.dot(random_vector<T>(noise::rehash(disc.hash)));
      const T lobes = ripple(around * T(1.1) + draw) + T(0.6) * ripple(across * T(2.3));
      const T rays = ripple(around * T(3.7)) + ripple(across * T(5.3));
      const T inward = T(1) - disc.distance;
      const T x = disc.distance * T(blanket) * (T(1) + T(0.1) * disc.distance * inward * lobes);

      const T depth = T(0.27) + T(0.73) * fresh;
      const T height = profile(x, fresh, complexity);
      state.value[i] += height * depth * disc.size * amplitude;
      const T bright = fresh * fresh * fresh * saturate(disc.size * T(8)) *
                       noise::smooth_step(inward * (T(1.7) + T(0.5) * rays * disc.distance));
      state.mark[i] += (1.0 - state.mark[i]) * bright;
      if constexpr (WithSlope) {
        const T slope = (profile(x + T(0.02), fresh, complexity) - height) * T(50) * depth * rise;
        (balls.lattice.undo(radial) * (disc.size > T(0) ? slope : T(0))).add_to(state.slope, i);
      }
    });
  }

  double density_ = 1.0;
  double age_ = 0.7;
  double complex_diameter_ = 15000.0;
};

}  // namespace

std::shared_ptr<LayerKind> make_craters_kind() { return std::make_shared<Craters>(); }

}  // namespace stillpoint::engine::terrain

// Impact craters: a bowl, a raised rim and a blanket of ejecta. Age fills the bowl, rounds the rim and darkens the
// ejecta. Past the complex diameter the floor flattens and a central peak rises.

#include <cmath>

#include "ground/layers/balls.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::greater;
using noise::saturate;

/// The blanket ends this many crater radii out, at the rim of the disc.
constexpr double blanket = 1.9;
constexpr double rim_height = 0.24;

/// In depths of a fresh crater, `x` crater radii from the center.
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

/// A wave from -1 to 1 with a period of 1.
template <class T>
STILLPOINT_INLINE T ripple(T x) {
  return T(2) * noise::smooth_step(T(2) * std::abs(x - noise::nearest_whole(x))) - T(1);
}

template <class T, bool WithSlope>
void add_grid(const CompiledLayer& stage, const Band& band, Block& block, LayerState& state, const Balls<T>& balls,
              const noise::Cells<T>& cells) {
  const double amplitude = band.amplitude;
  const auto age = static_cast<T>(stage.layer.age);
  const auto diameter = static_cast<T>(2 * max_ball_radius / blanket * band.wavelength / stage.layer.complex_diameter);
  const auto rise = static_cast<T>(amplitude * blanket / (max_ball_radius * band.wavelength));
  balls.each(block, cells, [=, &state](int i, const Disc<T>& disc) {
    const T draw = unit_interval<T>(disc.hash << 16);
    const T fresh = T(1) - age * (T(1) - draw * draw * draw * draw);
    const T complexity = saturate((disc.size * diameter - T(1)) * T(0.4));

    // Lobes on the rim and rays in the ejecta, as waves around the center.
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

template <class T>
void add_octave(const CompiledLayer& stage, const Band& band, Block& block, LayerState& state) {
  for_each_grid<T>(stage, band, block, [&](const Balls<T>& balls, const noise::Cells<T>& cells) {
    (band.seen ? add_grid<T, true> : add_grid<T, false>)(stage, band, block, state, balls, cells);
  });
}

}  // namespace

Kind craters_kind(const Layer& layer) {
  const double grids = std::ceil(layer.density);
  return {.add_in_floats = add_octave<float>,
          .add_in_doubles = add_octave<double>,
          .range = {-grids, rim_height * grids},
          .mark_range = {0.0, 1.0},
          .steepness = 20.0 * std::sqrt(grids),
          .sharpness = 30.0,
          .min_samples = 7.0,
          .roughness = {1.2 * std::sqrt(grids), 14.0 * std::sqrt(grids), 4000.0},
          .has_slope = true};
}

}  // namespace stillpoint::engine::terrain

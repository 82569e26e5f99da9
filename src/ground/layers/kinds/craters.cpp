// Impact craters: a bowl, a raised rim and a blanket of ejecta. Age fills the bowl, rounds the rim and darkens the
// ejecta. Past the complex diameter the floor flattens and a central peak rises.

#include <cmath>

#include "base/space/exponentials.h"
#include "base/toml_table.h"
#include "ground/layers/kinds/balls.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::greater;
using noise::saturate;

/// The blanket ends this many crater radii out, at the rim of the disc.
constexpr double blanket = 1.9;
constexpr double rim_height = 0.24;
/// The diameter of an octave's largest crater, in wavelengths.
constexpr double widest = 2 * max_ball_radius / blanket;
/// With an `abundance`, this amplitude per wavelength makes a fresh simple crater 0.18 times as deep as it is wide.
constexpr double fresh_amplitude = 0.1;
/// The depth of a complex crater grows with this power of its diameter (Pike, "Size-Dependence in the Shape of Fresh
/// Impact Craters on the Moon").
constexpr double complex_depth_exponent = 0.3;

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

/// What a crater's hash and size make of it.
template <class T>
struct Wear {
  T draw;   ///< A random number from 0 to 1.
  T fresh;  ///< From 1 for a fresh crater to 0 for the most worn.
  T complexity;
  T depth;  ///< The factor on the profile.

  /// `diameter` is that of the octave's largest crater, in complex diameters.
  STILLPOINT_INLINE Wear(const Disc<T>& disc, T age, T diameter)
      : draw(unit_interval<T>(disc.hash << 16)),
        fresh(T(1) - age * (T(1) - draw * draw * draw * draw)),
        complexity(saturate((disc.size * diameter - T(1)) * T(0.4))),
        depth(T(0.27) + T(0.73) * fresh) {}
};

class Craters final : public CraterKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "craters"; }

  [[nodiscard]] std::vector<KindKey> keys() const override {
    return {{"density", &Craters::density_, {0.0, max_density}},
            {"age", &Craters::age_, {0.0, 1.0}},
            {"complex_diameter", &Craters::complex_diameter_, {1.0, 1e9}},
            KindKey("abundance", &Craters::abundance_, {1e-12, 1e12}).instead_of("density"),
            {"exponent", &Craters::exponent_, {1.0, 4.0}},
            KindKey("largest", &Craters::largest_, {0.01, 1e8}).instead_of("wavelength").hashed_through_layer(),
            KindKey("smallest", &Craters::smallest_, {0.01, 1e8}).instead_of("octaves").hashed_through_layer()};
  }

  [[nodiscard]] LayerDefaults defaults(const Shape& shape) const override {
    // Elevation data shows a crater once it is two pixels wide.
    LayerDefaults size{.wavelength = largest_ > 0.0 ? largest_ / widest : std::min(40000.0, shape.radius() / 2),
                       .amplitude_ratio = abundance_ > 0.0 ? fresh_amplitude : 0.06,
                       .pixels = 2.0 / widest};
    // The counts are complete down to half the diameter of the last octave's largest crater.
    if (smallest_ > 0.0 || abundance_ > 0.0) size.finest = (smallest_ > 0.0 ? smallest_ : 0.5) / widest;
    return size;
  }

  void complete(const world_file::Table& table, Layer& layer) override {
    if (const auto smallest = table.find("smallest"); smallest && smallest_ >= widest * layer.wavelength)
      smallest->fail("'smallest' is {} m, and the largest crater is {:.4g} m: give less", smallest_,
                     widest * layer.wavelength);
    if (abundance_ == 0.0) {
      if (const auto exponent = table.find("exponent"))
        exponent->fail("'exponent' is the b of the law c * D^-b: give the c too, as in abundance = 0.079");
      return;
    }
    // The parabola goes through (1 - x)^(exponent - 1) at the smallest ball, the largest, and halfway between them.
    const double middle = power(0.75, exponent_ - 1.0) - 1.0;
    const double end = power(0.5, exponent_ - 1.0) - 1.0;
    thinning_ = {8.0 * middle - 2.0 * end, 8.0 * end - 16.0 * middle};
    cut_integral_ = cut_integral(exponent_);
    density_ = 0.0;
    for (int index = 0; index < layer.octaves; ++index) {
      const double wavelength = std::ldexp(layer.wavelength, -index);
      density_ = std::max(density_, density_for_law(wavelength));
      if (density_ <= max_grids) continue;
      table.require("abundance", "")
          .fail(
              "this law gives {:.1f} times as many craters of {:.3g} m as fit on the ground: lower it or narrow the "
              "range of sizes, and remember that D is in meters and the count is per square meter",
              density_ / max_grids, widest * wavelength);
    }
    if (table.find("amplitude") || table.find("gain") || table.find("bands")) return;
    layer.amplitude = fresh_amplitude * layer.wavelength;
    for (int index = layer.octaves - 1; index >= 0; --index) {
      // A typical crater of an octave is two thirds as wide as its largest.
      const double wavelength = std::ldexp(layer.wavelength, -index);
      const double past_simple = std::max(widest * wavelength / 1.5 / complex_diameter_, 1.0);
      layer.bands.push_back({wavelength, power(past_simple, complex_depth_exponent - 1.0)});
    }
  }

  void plan_octave(Octave& octave) const override {
    octave.density = abundance_ > 0.0 ? density_for_law(octave.wavelength) : density_;
  }

  [[nodiscard]] BallDensity density(const Octave& octave) const override {
    return {octave.density, octave.density * thinning_[0], octave.density * thinning_[1]};
  }
  [[nodiscard]] double diameter_ratio() const override { return 1.0 / blanket; }

  [[nodiscard]] CraterProfile measure(const Octave& octave, const Disc<double>& disc) const override {
    const Wear<double> wear(disc, age_, widest * octave.wavelength / complex_diameter_);
    Range heights = Range::none();
    for (int step = 0; step <= 38; ++step)
      heights.include(profile(glm::mix(disc.distance, 1.0, step / 38.0) * blanket, wear.fresh, wear.complexity));
    return {heights.span() * wear.depth * disc.size * octave.amplitude, 1.0 - wear.fresh};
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
    octave.in_doubles() ? for_each_grid<double>(layer, octave, density(octave), block, add)
                        : for_each_grid<float>(layer, octave, density(octave), block, add);
  }

 private:
  /// Returns the `BallDensity::smallest` that gives an octave its part of `abundance * D^-exponent` craters per square
  /// meter. docs/layer-kinds.md, "Counting craters", derives it.
  [[nodiscard]] double density_for_law(double wavelength) const {
    return abundance_ * wavelength * wavelength * power(widest / 2 * wavelength, -exponent_) /
           (8.0 / 3 * max_ball_radius * cut_integral_);
  }

  /// Returns the integral of `s^(exponent - 1) * sqrt(1 - s^2)` from 0 to 1, which accounts for the datum cutting most
  /// balls off center.
  static double cut_integral(double exponent) {
    constexpr int steps = 256;
    double integral = 0.0;
    for (int step = 0; step < steps; ++step) {
      const double s = (step + 0.5) / steps;
      integral += power(s, exponent - 1.0) * std::sqrt(1.0 - s * s) / steps;
    }
    return integral;
  }

  template <class T, bool WithSlope>
  void add_grid(const Octave& octave, Block& block, LayerState& state, const Balls<T>& balls,
                const noise::Cells<T>& cells) const {
    const double amplitude = octave.amplitude;
    const auto age = static_cast<T>(age_);
    const auto diameter = static_cast<T>(widest * octave.wavelength / complex_diameter_);
    const auto rise = static_cast<T>(amplitude * blanket / (max_ball_radius * octave.wavelength));
    balls.each(block, cells, [=, &state](int i, const Disc<T>& disc) {
      const auto [draw, fresh, complexity, depth] = Wear<T>(disc, age, diameter);

      // Waves around the center make lobes on the rim and rays in the ejecta.
      const Vector<T> radial = disc.outward * (T(1) / (disc.distance + T(0.02)));
      const T around = radial.dot(random_vector<T>(disc.hash));
      const T across = radial.dot(random_vector<T>(noise::rehash(disc.hash)));
      const T lobes = ripple(around * T(1.1) + draw) + T(0.6) * ripple(across * T(2.3));
      const T rays = ripple(around * T(3.7)) + ripple(across * T(5.3));
      const T inward = T(1) - disc.distance;
      const T x = disc.distance * T(blanket) * (T(1) + T(0.1) * disc.distance * inward * lobes);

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

  double density_ = 1.0;  ///< With an abundance, this becomes the largest density of any octave.
  double age_ = 0.7;
  double complex_diameter_ = 15000.0;
  double exponent_ = 2.0;
  // Each of these three is zero if its key is absent.
  double abundance_ = 0.0;
  double largest_ = 0.0;
  double smallest_ = 0.0;
  std::array<double, 2> thinning_{};  ///< `BallDensity::linear` and `quadratic`, divided by `smallest`.
  double cut_integral_ = 0.0;
};

}  // namespace

std::shared_ptr<LayerKind> make_craters_kind() { return std::make_shared<Craters>(); }

}  // namespace stillpoint::engine::terrain

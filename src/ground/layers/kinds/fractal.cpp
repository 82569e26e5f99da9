// Sums of gradient noise: fBm and the three multifractals of Musgrave ("Texturing and Modeling: A Procedural
// Approach"). His clamps on the weight are smooth steps here, so that a coarse grid can carry the weight.
// `damping` is from Quilez, "Value noise derivatives", and `drag` from de Carpentier, "Scape: Procedural extensions".

#include <span>
#include <type_traits>

#include "ground/layers/block.h"
#include "ground/layers/lane_vector.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::greater;
using noise::smooth_step;

/// Scales the noise so that ridges come down to zero about a tenth of the time.
constexpr double ridge_scale = 2.0;

/// Turns the zero crossings of the noise into crests. The crease is rounded, because a sharp crease would not survive
/// interpolation.
template <class T>
struct Ridge {
  STILLPOINT_INLINE Ridge(T value, T rounding)
      : scaled(value * T(ridge_scale)),
        distance(std::sqrt(scaled * scaled + rounding * rounding)),
        root(greater(T(1) + rounding - distance, T(0))) {}

  [[nodiscard]] STILLPOINT_INLINE T value() const { return root * root; }
  /// Returns the derivative of `value` with respect to the noise.
  [[nodiscard]] STILLPOINT_INLINE T slope() const { return T(-2 * ridge_scale) * root * scaled / distance; }

  T scaled;
  T distance;
  T root;
};

template <class T, bool WithSlope>
void fold_ridges(double ridge_rounding, Simd simd, int count, noise::Noise<T>& noise) {
  noise::for_lanes(simd, count, [rounding = static_cast<T>(ridge_rounding), &noise](int i) {
    const Ridge<T> ridge(noise.value[i], rounding);
    noise.value[i] = ridge.value();
    if constexpr (WithSlope) (Vector<T>::at(noise.slope, i) * ridge.slope()).store(noise.slope, i);
  });
}

/// Adds the noise's slope to the flow. It is the slope before any folding: a ridge's own drops to zero on its crest,
/// where damping would leave a fin.
template <class T>
void steer(const CompiledLayer& layer, Block& block, LayerState& state) {
  auto& noise = block.scratch<T>().noise;
  block.each([lattice = Rotation<T>(layer.lattice.lattice_from_body()), &noise, &block, &state](int i) {
    const Vector<T> slope = lattice.undo(Vector<T>::at(noise.slope, i)).level(Vector<T>::at(block.up, i));
    (slope * static_cast<T>(state.weight[i])).add_to(state.flow, i);
  });
}

/// Weakens the octave where the earlier octaves are steep.
template <class T>
void damp(double strength, double bias, Block& block, LayerState& state) {
  auto& noise = block.scratch<T>().noise;
  block.each([damping = static_cast<T>(strength), center = static_cast<T>(bias), &noise, &state](int i) {
    const Vector<T> flow = Vector<T>::at(state.flow, i);
    const T factor = T(1) / (T(1) + damping * flow.dot(flow));
    noise.value[i] = (noise.value[i] + center) * factor - center;
    (Vector<T>::at(noise.slope, i) * factor).store(noise.slope, i);
  });
}

/// Adds the octave's slope to the slope that later layers read.
template <class T>
void keep_slope(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) {
  auto& noise = block.scratch<T>().noise;
  const Rotation<T> lattice(layer.lattice.lattice_from_body());
  block.each([lattice, rise = octave.amplitude / octave.wavelength, &noise, &block, &state](int i) {
    const Vector<T> slope = lattice.undo(Vector<T>::at(noise.slope, i)).level(Vector<T>::at(block.up, i));
    (slope * static_cast<T>(state.weight[i] * rise)).add_to(state.slope, i);
  });
}

/// The four fractals differ only in how an octave is weighted and added, so they are one class.
class Fractal final : public LayerKind {
 public:
  enum Variant : std::uint8_t { fbm, hybrid, heterogeneous, ridged };

  explicit Fractal(Variant variant) : variant_(variant) {}

  [[nodiscard]] std::string_view name() const override {
    return std::array{"fbm", "hybrid", "heterogeneous", "ridged"}[variant_];
  }

  [[nodiscard]] std::vector<KindKey> keys() const override {
    std::vector<KindKey> keys{{"damping", &Fractal::damping_, {0.0, 10.0}}, {"drag", &Fractal::drag_, {-0.5, 0.5}}};
    if (has_bias()) keys.emplace_back("bias", &Fractal::bias_, Range{-2.0, 2.0});
    if (variant_ != fbm) keys.emplace_back("feedback", &Fractal::feedback_, Range{0.0, 10.0});
    if (variant_ == ridged) keys.emplace_back("rounding", &Fractal::rounding_, Range{0.01, 1.0});
    return keys;
  }

  [[nodiscard]] KindTraits traits() const override {
    KindTraits traits{.range = {-noise::gradient_bound, noise::gradient_bound},
                      .steepness = 4.0,
                      .roughness = {.span = 2.2, .slope = 4.0, .bend = 19.0},
                      .drag = drag_,
                      .has_weight = variant_ != fbm,
                      .has_flow = damping_ != 0.0 || drag_ != 0.0,
                      .has_slope = true,
                      .has_runs = true};
    // Fine octaves have no slope for the flow, and are summed apart from the value that `heterogeneous` reads.
    traits.has_fine = !traits.has_flow && variant_ != heterogeneous;
    if (variant_ == ridged) {
      traits.range = {0.0, 1.0};
      traits.steepness = 12.0;
      traits.sharpness = 1.5 + 0.5 / rounding_;
      traits.roughness = {
          .span = 1.0, .slope = 9.0, .bend = 200.0 + 100.0 / rounding_, .combination = Roughness::Combination::linked};
    } else if (has_bias()) {
      traits.range = {noise::lesser(traits.range.low + bias_, 0.0), greater(traits.range.high + bias_, 0.0)};
      traits.steepness = 8.0;
      traits.sharpness = 2.5;
      traits.roughness = {.span = 2.2 + std::abs(bias_), .slope = 4.0 + 2.0 * std::abs(bias_), .bend = 60.0};
    }
    if (traits.has_weight) {
      const double feedback_gain = greater(1.0, feedback_ / 3.0);
      traits.roughness.slope *= feedback_gain;
      traits.roughness.bend *= feedback_gain * feedback_gain;
    }
    if (traits.has_flow) {
      traits.steepness *= 1.5 + 8.0 * std::abs(drag_);
      traits.sharpness *= 2.0 + 8.0 * std::abs(drag_);
      const double squeeze = 1.0 + 1.2 * std::sqrt(damping_);
      traits.roughness.slope *= squeeze;
      traits.roughness.bend *= (damping_ > 0.0 ? 2.0 : 1.0) * squeeze * squeeze;
    }
    return traits;
  }

  void add_octave(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const override {
    octave.in_doubles() ? add<double>(layer, octave, block, state) : add<float>(layer, octave, block, state);
  }

  void add_run(const CompiledLayer& layer, int first, int end, Block& block, LayerState& state) const override {
    const Octave& octave = layer.octaves[first];
    if (octave.precision == Precision::fine) return add_fine(layer, first, end, block, state);
    octave.in_doubles() ? add_run_in<double>(layer, first, end, block, state)
                        : add_run_in<float>(layer, first, end, block, state);
  }

 private:
  [[nodiscard]] bool has_bias() const { return variant_ == hybrid || variant_ == heterogeneous; }

  /// Calls `use(accumulate, is_ridged)`, where `accumulate(noise, amplitude, value, weight)` adds an octave to a sum as
  /// this variant does. The caller's loop is thus compiled once for each variant, with no branch inside.
  template <class T, class Use>
  STILLPOINT_INLINE void with_sum(const CompiledLayer& layer, const Use& use) const {
    const auto bias = static_cast<T>(bias_);
    // In `ridged` and `hybrid`, the weight follows the previous octave, so valleys stay smooth at every scale. It eases
    // only at its upper end, because a smooth step would suppress every later octave of a low spot. The octaves of a
    // single site wait for each other's weight, so the weight comes last in the product, and `half + |half|` replaces a
    // comparison that would be a branch.
    const auto rest = [](T signal, T feedback, T weight) {
      const T half = T(0.46) - signal * feedback * weight;
      return half + std::abs(half);
    };
    if (variant_ == ridged) {
      use(
          [rest, feedback = static_cast<T>(0.4 * feedback_)](T noise, T amplitude, T& value, T& weight) {
            value += noise * weight * amplitude;
            const T left = rest(noise, feedback, weight);
            weight = T(1) - left * left;
          },
          std::true_type());
    } else if (variant_ == hybrid) {
      use(
          [rest, bias, feedback = static_cast<T>(0.16 * feedback_)](T noise, T amplitude, T& value, T& weight) {
            value += (noise + bias) * weight * amplitude;
            const T left = noise::lesser(rest(noise + bias, feedback, weight), T(1));
            weight = T(1) - left * left;
          },
          std::false_type());
    } else if (variant_ == heterogeneous) {
      // The weight follows the height so far.
      const auto feedback =
          static_cast<T>(layer.definition.amplitude == 0.0 ? 0.0 : 0.25 * feedback_ / layer.definition.amplitude);
      use(
          [bias, feedback](T noise, T amplitude, T& value, T& weight) {
            value += (noise + bias) * weight * amplitude;
            weight = smooth_step(value * feedback);
          },
          std::false_type());
    } else {
      use([](T noise, T amplitude, T& value, T& /*weight*/) { value += noise * amplitude; }, std::false_type());
    }
  }

  /// Adds an octave whose slope is not needed, in one loop.
  template <class T, class Sum>
  void fold_and_add(const CompiledLayer& layer, const Octave& octave, const Block& block, const noise::Plane<T>& noise,
                    noise::Plane<Sum>& values, noise::Plane<Sum>& weights) const {
    with_sum<Sum>(layer, [&](const auto& accumulate, auto is_ridged) {
      block.each([accumulate, rounding = static_cast<T>(rounding_), amplitude = static_cast<Sum>(octave.amplitude),
                  &noise, &values, &weights](int i) {
        accumulate(decltype(is_ridged)::value ? Ridge<T>(noise[i], rounding).value() : noise[i], amplitude, values[i],
                   weights[i]);
      });
    });
  }

  /// Adds an octave whose noise and slope are in the block's scratch.
  template <class T>
  void add_with_slope(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const {
    noise::Noise<T>& noise = block.scratch<T>().noise;
    if (!layer.traits.has_weight) block.fill(state.weight, 1.0);
    if (layer.traits.has_flow) steer<T>(layer, block, state);
    if (variant_ == ridged)
      (octave.exports_slope ? fold_ridges<T, true> : fold_ridges<T, false>)(rounding_, block.simd, block.count, noise);
    if (damping_ != 0.0) damp<T>(damping_, has_bias() ? bias_ : 0.0, block, state);
    if (octave.exports_slope) keep_slope<T>(layer, octave, block, state);
    with_sum<double>(layer, [&](const auto& accumulate, bool /*is_ridged*/) {
      block.each([accumulate, amplitude = octave.amplitude, &noise, &state](int i) {
        accumulate(noise.value[i], amplitude, state.value[i], state.weight[i]);
      });
    });
  }

  template <class T>
  void add(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const {
    auto& scratch = block.scratch<T>();
    noise::find_cells(block.simd, block.count, block.points, octave.grids[0], scratch.cells);
    const bool with_slope = octave.exports_slope || layer.traits.has_flow;
    (*block.gradient)(block.count, scratch.cells, with_slope, scratch.noise);
    if (with_slope) {
      add_with_slope<T>(layer, octave, block, state);
    } else {
      fold_and_add(layer, octave, block, scratch.noise.value, state.value, state.weight);
    }
  }

  /// Adds a run of octaves to a single site, with one octave in each lane.
  template <class T>
  void add_run_in(const CompiledLayer& layer, int first, int end, Block& block, LayerState& state) const {
    auto& scratch = block.scratch<T>();
    noise::Noise<T>& noise = scratch.noise;
    const int count = end - first;
    const bool with_slope = layer.octaves[first].exports_slope || layer.traits.has_flow;
    layer.octave_table.find_cells(block.simd, first, count, block.points, scratch.cells);
    (*block.gradient)(count, scratch.cells, with_slope, noise);
    if (with_slope) {
      for (int k = 0; k < count; ++k) {
        noise.value[0] = noise.value[k];
        Vector<T>::at(noise.slope, k).store(noise.slope, 0);
        add_with_slope<T>(layer, layer.octaves[first + k], block, state);
        if (first + k + 1 == layer.landform_octaves) state.landform[0] = state.value[0];
      }
      return;
    }
    if (variant_ == ridged) fold_ridges<T, false>(rounding_, block.simd, noise::whole_vectors(count), noise);
    with_sum<double>(layer, [&](const auto& accumulate, bool /*is_ridged*/) {
      double value = state.value[0];
      double weight = state.weight[0];
      for (int k = 0; k < count; ++k) {
        accumulate(noise.value[k], layer.octaves[first + k].amplitude, value, weight);
        if (first + k + 1 == layer.landform_octaves) state.landform[0] = value;
      }
      state.value[0] = value;
      state.weight[0] = weight;
    });
  }

  /// Adds a run of fine octaves. Their amplitudes are so small that floats suffice for their sum and their weight.
  void add_fine(const CompiledLayer& layer, int first, int end, Block& block, LayerState& state) const {
    auto& fine = block.fine;
    noise::Noise<float>& noise = block.scratch<float>().noise;
    const int count = end - first;
    if (block.count == 1) {
      layer.octave_table.find_cells(block.simd, first, count, block.points, fine.cells);
      block.gradient->fine(count, fine.cells, noise.value);
      if (variant_ == ridged) fold_ridges<float, false>(rounding_, block.simd, noise::whole_vectors(count), noise);
      with_sum<float>(layer, [&](const auto& accumulate, bool /*is_ridged*/) {
        float sum = 0.0F;
        auto weight = static_cast<float>(state.weight[0]);
        for (int k = first; k < end; ++k)
          accumulate(noise.value[k - first], static_cast<float>(layer.octaves[k].amplitude), sum, weight);
        state.value[0] += sum;
        state.weight[0] = weight;
      });
      return;
    }
    block.each([&fine, &state](int i) {
      fine.sum[i] = 0.0F;
      fine.weight[i] = static_cast<float>(state.weight[i]);
    });
    for (const Octave& octave : std::span(layer.octaves).subspan(first, count)) {
      noise::find_cells(block.simd, block.count, block.points, octave.grids[0], fine.cells);
      block.gradient->fine(block.count, fine.cells, noise.value);
      fold_and_add(layer, octave, block, noise.value, fine.sum, fine.weight);
    }
    block.each([&fine, &state](int i) {
      state.value[i] += fine.sum[i];
      state.weight[i] = fine.weight[i];
    });
  }

  Variant variant_;
  double bias_ = 0.7;
  double feedback_ = 2.0;
  double rounding_ = 0.1;
  double damping_ = 0.0;
  double drag_ = 0.0;
};

}  // namespace

std::shared_ptr<LayerKind> make_fbm_kind() { return std::make_shared<Fractal>(Fractal::fbm); }
std::shared_ptr<LayerKind> make_hybrid_kind() { return std::make_shared<Fractal>(Fractal::hybrid); }
std::shared_ptr<LayerKind> make_heterogeneous_kind() { return std::make_shared<Fractal>(Fractal::heterogeneous); }
std::shared_ptr<LayerKind> make_ridged_kind() { return std::make_shared<Fractal>(Fractal::ridged); }

}  // namespace stillpoint::engine::terrain

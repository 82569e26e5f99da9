// Sums of gradient noise: fBm and the three multifractals of Musgrave ("Texturing and Modeling: A Procedural
// Approach"). His clamps on the weight are smooth steps here, so that a coarse grid can carry the weight.
// `damping` is from Quilez, "Value noise derivatives", and `drag` from de Carpentier, "Scape: Procedural extensions".

#include <span>
#include <type_traits>

#include "ground/layers/block.h"
#include "ground/layers/lane_vector.h"
#include "ground/layers/program.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::greater;
using noise::smooth_step;

/// Stretches the noise so that ridges come down to zero about a tenth of the time.
constexpr double ridge_scale = 2.0;

/// Turns the zero crossings into crests. The crease is rounded: a sharp one would not survive interpolation.
template <class T>
struct Ridge {
  STILLPOINT_INLINE Ridge(T value, T rounding)
      : scaled(value * T(ridge_scale)),
        distance(std::sqrt(scaled * scaled + rounding * rounding)),
        root(greater(T(1) + rounding - distance, T(0))) {}

  [[nodiscard]] STILLPOINT_INLINE T value() const { return root * root; }
  /// Of that, over the noise's own.
  [[nodiscard]] STILLPOINT_INLINE T slope() const { return T(-2 * ridge_scale) * root * scaled / distance; }

  T scaled;
  T distance;
  T root;
};

template <class T, bool WithSlope>
void fold_ridges(const Layer& layer, Simd simd, int count, noise::Noise<T>& noise) {
  noise::for_lanes(simd, count, [rounding = static_cast<T>(layer.rounding), &noise](int i) {
    const Ridge<T> ridge(noise.value[i], rounding);
    noise.value[i] = ridge.value();
    if constexpr (WithSlope) (Vector<T>::at(noise.slope, i) * ridge.slope()).store(noise.slope, i);
  });
}

double bias_of(const Layer& layer) {
  return layer.kind == LayerKind::hybrid || layer.kind == LayerKind::heterogeneous ? layer.bias : 0.0;
}

/// Calls `use(add, ridged)`, where `add(noise, amplitude, value, weight)` adds an octave to a sum as the layer's kind
/// does.
template <class T, class Use>
STILLPOINT_INLINE void with_sum(const CompiledLayer& stage, const Use& use) {
  const Layer& layer = stage.layer;
  const auto bias = static_cast<T>(layer.bias);
  // Roughness follows the octave before: valleys at every scale stay smooth. It eases out alone, where a smooth step
  // would starve every later octave of a low spot. The octaves of one site wait for the weight in turn, so it comes
  // last in the product, and `half + |half|` stands for a comparison that would be a branch.
  const auto rest = [](T signal, T feedback, T weight) {
    const T half = T(0.46) - signal * feedback * weight;
    return half + std::abs(half);
  };
  if (layer.kind == LayerKind::ridged) {
    use(
        [rest, feedback = static_cast<T>(0.4 * layer.feedback)](T noise, T amplitude, T& value, T& weight) {
          value += noise * weight * amplitude;
          const T left = rest(noise, feedback, weight);
          weight = T(1) - left * left;
        },
        std::true_type());
  } else if (layer.kind == LayerKind::hybrid) {
    use(
        [rest, bias, feedback = static_cast<T>(0.16 * layer.feedback)](T noise, T amplitude, T& value, T& weight) {
          value += (noise + bias) * weight * amplitude;
          const T left = noise::lesser(rest(noise + bias, feedback, weight), T(1));
          weight = T(1) - left * left;
        },
        std::false_type());
  } else if (layer.kind == LayerKind::heterogeneous) {
    // Roughness follows the height so far.
    const auto feedback = static_cast<T>(layer.amplitude == 0.0 ? 0.0 : 0.25 * layer.feedback / layer.amplitude);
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

/// All that an octave does where no slope is wanted, in one loop.
template <class T, class Sum>
void fold_and_add(const CompiledLayer& stage, const Band& band, const Block& block, const noise::Plane<T>& noise,
                  noise::Plane<Sum>& values, noise::Plane<Sum>& weights) {
  with_sum<Sum>(stage, [&](const auto& add, auto ridged) {
    block.each([add, rounding = static_cast<T>(stage.layer.rounding), amplitude = static_cast<Sum>(band.amplitude),
                &noise, &values, &weights](int i) {
      add(decltype(ridged)::value ? Ridge<T>(noise[i], rounding).value() : noise[i], amplitude, values[i], weights[i]);
    });
  });
}

/// Adds the noise's slope to the flow. It is the slope before any folding: a ridge's own drops to zero on its crest,
/// where damping would leave a fin.
template <class T>
void steer(const CompiledLayer& stage, Block& block, LayerState& state) {
  auto& noise = block.scratch<T>().noise;
  block.each([lattice = Rotation<T>(stage.lattice.lattice_from_body()), &noise, &block, &state](int i) {
    const Vector<T> slope = lattice.undo(Vector<T>::at(noise.slope, i)).level(Vector<T>::at(block.up, i));
    (slope * static_cast<T>(state.weight[i])).add_to(state.flow, i);
  });
}

template <class T>
void damp(const Layer& layer, double bias, Block& block, LayerState& state) {
  auto& noise = block.scratch<T>().noise;
  block.each([damping = static_cast<T>(layer.damping), center = static_cast<T>(bias), &noise, &state](int i) {
    const Vector<T> flow = Vector<T>::at(state.flow, i);
    const T factor = T(1) / (T(1) + damping * flow.dot(flow));
    noise.value[i] = (noise.value[i] + center) * factor - center;
    (Vector<T>::at(noise.slope, i) * factor).store(noise.slope, i);
  });
}

/// For later layers to read.
template <class T>
void keep_slope(const CompiledLayer& stage, const Band& band, Block& block, LayerState& state) {
  auto& noise = block.scratch<T>().noise;
  const Rotation<T> lattice(stage.lattice.lattice_from_body());
  block.each([lattice, rise = band.amplitude / band.wavelength, &noise, &block, &state](int i) {
    const Vector<T> slope = lattice.undo(Vector<T>::at(noise.slope, i)).level(Vector<T>::at(block.up, i));
    (slope * static_cast<T>(state.weight[i] * rise)).add_to(state.slope, i);
  });
}

/// Of noise that is in the block's scratch.
template <class T>
void add_with_slope(const CompiledLayer& stage, const Band& band, Block& block, LayerState& state) {
  const Layer& layer = stage.layer;
  noise::Noise<T>& noise = block.scratch<T>().noise;
  if (!stage.kind.has_weight) block.fill(state.weight, 1.0);
  if (stage.kind.has_flow) steer<T>(stage, block, state);
  if (layer.kind == LayerKind::ridged)
    (band.seen ? fold_ridges<T, true> : fold_ridges<T, false>)(layer, block.simd, block.count, noise);
  if (layer.damping != 0.0) damp<T>(layer, bias_of(layer), block, state);
  if (band.seen) keep_slope<T>(stage, band, block, state);
  with_sum<double>(stage, [&](const auto& add, bool /*ridged*/) {
    block.each([add, amplitude = band.amplitude, &noise, &state](int i) {
      add(noise.value[i], amplitude, state.value[i], state.weight[i]);
    });
  });
}

template <class T>
void add_octave(const CompiledLayer& stage, const Band& band, Block& block, LayerState& state) {
  auto& scratch = block.scratch<T>();
  noise::find_cells(block.simd, block.count, block.points, band.grids[0], scratch.cells);
  const bool with_slope = band.seen || stage.kind.has_flow;
  (*block.gradient)(block.count, scratch.cells, with_slope, scratch.noise);
  if (with_slope) {
    add_with_slope<T>(stage, band, block, state);
  } else {
    fold_and_add(stage, band, block, scratch.noise.value, state.value, state.weight);
  }
}

template <class T>
void add_run_in(const CompiledLayer& stage, int first, int end, Block& block, LayerState& state) {
  auto& scratch = block.scratch<T>();
  noise::Noise<T>& noise = scratch.noise;
  const int count = end - first;
  const bool with_slope = stage.bands[first].seen || stage.kind.has_flow;
  stage.ladder.find_cells(block.simd, first, count, block.points, scratch.cells);
  (*block.gradient)(count, scratch.cells, with_slope, noise);
  if (with_slope) {
    for (int k = 0; k < count; ++k) {
      noise.value[0] = noise.value[k];
      Vector<T>::at(noise.slope, k).store(noise.slope, 0);
      add_with_slope<T>(stage, stage.bands[first + k], block, state);
      if (first + k + 1 == stage.broad_bands) state.broad[0] = state.value[0];
    }
    return;
  }
  if (stage.layer.kind == LayerKind::ridged) fold_ridges<T, false>(stage.layer, block.simd, (count + 7) & -8, noise);
  with_sum<double>(stage, [&](const auto& add, bool /*ridged*/) {
    double value = state.value[0];
    double weight = state.weight[0];
    for (int k = 0; k < count; ++k) {
      add(noise.value[k], stage.bands[first + k].amplitude, value, weight);
      if (first + k + 1 == stage.broad_bands) state.broad[0] = value;
    }
    state.value[0] = value;
    state.weight[0] = weight;
  });
}

void add_run(const CompiledLayer& stage, int first, int end, Block& block, LayerState& state) {
  const bool in_doubles = stage.bands[first].precision == Precision::doubles;
  (in_doubles ? add_run_in<double> : add_run_in<float>)(stage, first, end, block, state);
}

/// They are so low that their sum and their weight are floats too.
void add_fine(const CompiledLayer& stage, int first, int end, Block& block, LayerState& state) {
  auto& fine = block.fine;
  noise::Noise<float>& noise = block.floats.noise;
  if (block.count == 1) {
    stage.ladder.find_cells(block.simd, first, end - first, block.points, fine.cells);
    block.gradient->fine(end - first, fine.cells, noise.value);
    if (stage.layer.kind == LayerKind::ridged)
      fold_ridges<float, false>(stage.layer, block.simd, (end - first + 7) & -8, noise);
    with_sum<float>(stage, [&](const auto& add, bool /*ridged*/) {
      float sum = 0.0F;
      auto weight = static_cast<float>(state.weight[0]);
      for (int k = first; k < end; ++k)
        add(noise.value[k - first], static_cast<float>(stage.bands[k].amplitude), sum, weight);
      state.value[0] += sum;
      state.weight[0] = weight;
    });
    return;
  }
  block.each([&fine, &state](int i) {
    fine.sum[i] = 0.0F;
    fine.weight[i] = static_cast<float>(state.weight[i]);
  });
  for (const Band& band : std::span(stage.bands).subspan(first, end - first)) {
    noise::find_cells(block.simd, block.count, block.points, band.grids[0], fine.cells);
    block.gradient->fine(block.count, fine.cells, noise.value);
    fold_and_add(stage, band, block, noise.value, fine.sum, fine.weight);
  }
  block.each([&fine, &state](int i) {
    state.value[i] += fine.sum[i];
    state.weight[i] = fine.weight[i];
  });
}

}  // namespace

Kind fractal_kind(const Layer& layer) {
  Kind kind{.add_in_floats = add_octave<float>,
            .add_in_doubles = add_octave<double>,
            .add_run = add_run,
            .range = {-noise::gradient_bound, noise::gradient_bound},
            .steepness = 4.0,
            .roughness = {2.2, 4.0, 19.0},
            .has_weight = layer.kind != LayerKind::fbm && layer.kind != LayerKind::elevation,
            .has_flow = layer.damping != 0.0 || layer.drag != 0.0,
            .has_slope = true};
  // The others need the slope or the whole sum, or are scaled afterwards.
  if (!kind.has_flow && layer.kind != LayerKind::heterogeneous && layer.kind != LayerKind::elevation)
    kind.add_fine = add_fine;
  if (layer.kind == LayerKind::elevation) kind.mark_range = {0.0, 1.0};
  if (layer.kind == LayerKind::ridged) {
    kind.range = {0.0, 1.0};
    kind.steepness = 12.0;
    kind.sharpness = 1.5 + 0.5 / layer.rounding;
    kind.roughness = {1.0, 9.0, 200.0 + 100.0 / layer.rounding, Roughness::Sum::linked};
  } else if (kind.has_weight) {
    kind.range = {noise::lesser(kind.range.low + layer.bias, 0.0), greater(kind.range.high + layer.bias, 0.0)};
    kind.steepness = 8.0;
    kind.sharpness = 2.5;
    kind.roughness = {2.2 + std::abs(layer.bias), 4.0 + 2.0 * std::abs(layer.bias), 60.0};
  }
  if (kind.has_weight) {
    const double eagerness = greater(1.0, layer.feedback / 3.0);
    kind.roughness.slope *= eagerness;
    kind.roughness.bend *= eagerness * eagerness;
  }
  if (kind.has_flow) {
    kind.steepness *= 1.5 + 8.0 * std::abs(layer.drag);
    kind.sharpness *= 2.0 + 8.0 * std::abs(layer.drag);
    const double squeeze = 1.0 + 1.2 * std::sqrt(layer.damping);
    kind.roughness.slope *= squeeze;
    kind.roughness.bend *= (layer.damping > 0.0 ? 2.0 : 1.0) * squeeze * squeeze;
  }
  return kind;
}

}  // namespace stillpoint::engine::terrain

// Sums of gradient noise: fBm and the three multifractals of Musgrave ("Texturing and Modeling: A Procedural
// Approach"). His clamps on the weight are smooth steps here, so that a coarse grid can carry the weight.
// `damping` is from Quilez, "Value noise derivatives", and `drag` from de Carpentier, "Scape: Procedural extensions".

#include "terrain/block.h"
#include "terrain/lane_vector.h"
#include "terrain/program.h"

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

/// Calls `use(add)`, where `add(noise, amplitude, value, weight)` adds an octave to a sum as the layer's kind does.
template <class Use>
STILLPOINT_INLINE void with_sum(const Stage& stage, const Use& use) {
  const Layer& layer = stage.layer;
  const double bias = bias_of(layer);
  if (!stage.kind.has_weight) {
    use([](double noise, double amplitude, double& value, double& /*weight*/) { value += noise * amplitude; });
  } else if (layer.kind == LayerKind::heterogeneous) {
    // Roughness follows the height so far.
    const double feedback = layer.amplitude == 0.0 ? 0.0 : 0.25 * layer.feedback / layer.amplitude;
    use([bias, feedback](double noise, double amplitude, double& value, double& weight) {
      value += (noise + bias) * weight * amplitude;
      weight = smooth_step(value * feedback);
    });
  } else {
    // Roughness follows the octave before: valleys at every scale stay smooth.
    const double feedback = 0.8 * (layer.kind == LayerKind::hybrid ? 0.4 * layer.feedback : layer.feedback);
    use([bias, feedback](double noise, double amplitude, double& value, double& weight) {
      value += (noise + bias) * weight * amplitude;
      // Easing out alone, where a smooth step would starve every later octave of a low spot. The weight comes last in
      // the product, since the octaves of one site wait for it in turn.
      const double rest = noise::saturate(0.92 - (noise + bias) * feedback * weight);
      weight = 1.0 - rest * rest;
    });
  }
}

/// Adds the noise's slope to the flow. It is the slope before any folding: a ridge's own drops to zero on its crest,
/// where damping would leave a fin.
template <class T>
void steer(const Stage& stage, Block& block, LayerState& state) {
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
void keep_slope(const Stage& stage, const Band& band, Block& block, LayerState& state) {
  auto& noise = block.scratch<T>().noise;
  const Rotation<T> lattice(stage.lattice.lattice_from_body());
  block.each([lattice, rise = band.amplitude / band.wavelength, &noise, &block, &state](int i) {
    const Vector<T> slope = lattice.undo(Vector<T>::at(noise.slope, i)).level(Vector<T>::at(block.up, i));
    (slope * static_cast<T>(state.weight[i] * rise)).add_to(state.slope, i);
  });
}

/// Of noise that is in the block's scratch.
template <class T>
void add_noise(const Stage& stage, const Band& band, Block& block, LayerState& state) {
  const Layer& layer = stage.layer;
  noise::Noise<T>& noise = block.scratch<T>().noise;
  if ((band.seen || stage.kind.has_flow) && !stage.kind.has_weight) block.fill(state.weight, 1.0);
  if (stage.kind.has_flow) steer<T>(stage, block, state);
  if (layer.kind == LayerKind::ridged)
    (band.seen ? fold_ridges<T, true> : fold_ridges<T, false>)(layer, block.simd, block.count, noise);
  if (layer.damping != 0.0) damp<T>(layer, bias_of(layer), block, state);
  if (band.seen) keep_slope<T>(stage, band, block, state);
  with_sum(stage, [&](const auto& add) {
    block.each([add, amplitude = band.amplitude, &noise, &state](int i) {
      add(noise.value[i], amplitude, state.value[i], state.weight[i]);
    });
  });
}

template <class T>
void add_octave(const Stage& stage, const Band& band, Block& block, LayerState& state) {
  auto& scratch = block.scratch<T>();
  noise::find_cells(block.simd, block.count, block.points, band.grids[0], scratch.cells);
  (*block.gradient)(block.count, scratch.cells, band.seen || stage.kind.has_flow, scratch.noise);
  add_noise<T>(stage, band, block, state);
}

template <class T>
void add_run_in(const Stage& stage, int first, int end, Block& block, LayerState& state) {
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
      add_noise<T>(stage, stage.bands[first + k], block, state);
      if (first + k + 1 == stage.broad_bands) state.broad[0] = state.value[0];
    }
    return;
  }
  if (stage.layer.kind == LayerKind::ridged) fold_ridges<T, false>(stage.layer, block.simd, (count + 3) & -4, noise);
  with_sum(stage, [&](const auto& add) {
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

void add_run(const Stage& stage, int first, int end, Block& block, LayerState& state) {
  (stage.bands[first].in_doubles ? add_run_in<double> : add_run_in<float>)(stage, first, end, block, state);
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

// Gullies that run downhill, evaluated point by point, after Johansen, "Fast and Gorgeous Erosion Filter".
//
// Each octave lays stripes along the slope so far. Their sides add to that slope, so the next octave's gullies branch
// off them. On a crest or a gully's floor, where the slope turns about, finer octaves fade to the value that made it,
// which keeps ridge lines and stream beds unbroken.

#include "ground/layers/evaluate.h"
#include "ground/layers/lane_vector.h"

namespace stillpoint::engine::terrain {
namespace {

constexpr double stripes_per_cell = 0.9;
constexpr double radians_per_cell = 6.283185307179586 * stripes_per_cell;
/// The slope that steers the gullies is scaled to about this, so that they branch alike on hills and on cliffs.
constexpr double assumed_slope = 0.7;
/// The share of a crest's fade that each octave passes to the next. With all of it, every finer octave would add its
/// whole depth to the crest's narrow sides, and leave smooth walls there.
constexpr double memory = 0.88;

/// Rises from 0 at 0 to 1 at about ±1. The corner at 0 is rounded over `foot`, which sets how sharp crests and beds
/// are.
template <class T>
STILLPOINT_INLINE T ease(T x, T foot) {
  const T rest = T(1) - noise::saturate(std::sqrt(x * x + foot * foot) - foot);
  return T(1) - rest * rest;
}

class Erosion final : public LayerKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "erosion"; }

  [[nodiscard]] std::vector<KindKey> keys() const override {
    return {{"onset", &Erosion::onset_, {0.001, 10.0}},
            {"branching", &Erosion::branching_, {0.0, 3.0}},
            {"relief", &Erosion::relief_}};
  }

  [[nodiscard]] LayerDefaults defaults(const Shape& shape) const override {
    return {std::min(4000.0, shape.radius() / 16), 0.03, 7};
  }

  [[nodiscard]] KindTraits traits() const override {
    const double turning = noise::greater(branching_, 1.0);
    return {.range = {-1.0, 1.0},
            .mark_range = {-1.0, 1.0},
            .steepness = 30.0,
            .sharpness = 14.0,
            .roughness = {.span = 2.0,
                          .slope = 22.0 * turning,
                          .bend = 2000.0 * turning * turning,
                          .combination = Roughness::Combination::linked,
                          .slope_share = 0.15},
            .has_weight = true,
            .has_flow = true,
            .has_slope = true,
            .reads_slope = true};
  }

  void start(Block& block, LayerState& state) const override {
    evaluate_sum(relief_, block, state.mark);
    block.each([onset = onset_, &block, &state](int i) {
      const Vector<double> slope = Vector<double>::at(block.slope, i);
      const double squared = slope.dot(slope);
      state.weight[i] = ease(std::sqrt(squared) / onset, 0.15);
      state.mark[i] = 2.0 * noise::smooth_step(state.mark[i] / 3.0 + 0.5) - 1.0;
      (slope * (assumed_slope / std::sqrt(squared + 0.1 * onset * onset))).store(state.flow, i);
    });
  }

  void add_octave(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const override {
    octave.in_doubles() ? add<double>(layer, octave, block, state) : add<float>(layer, octave, block, state);
  }

  /// Gullies start, stop and turn with the slope and the relief under them, which a mask may change abruptly. At worst,
  /// every octave swings from -1 to 1.
  void add_start_error(const CompiledLayer& layer, const noise::ActiveLanes& lanes, const Floats& signal_error,
                       const Floats& slope_error, Floats& error) const override {
    double total = 0.0;
    for (const Octave& octave : layer.octaves) total += std::abs(octave.amplitude);
    lanes.each([depth = static_cast<float>(total), per_onset = static_cast<float>(1.0 / onset_), &signal_error,
                &slope_error, &error](int i) {
      const float turned = slope_error[i] * per_onset;
      error[i] += depth * noise::lesser(signal_error[i] + turned * turned, 2.0F);
    });
  }

 private:
  template <class T>
  void add(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const {
    auto& scratch = block.scratch<T>();
    auto& stripes = scratch.stripes;
    auto& sideways = scratch.noise.slope;
    const Rotation<T> lattice(layer.lattice.lattice_from_body());
    block.each([lattice, &block, &state, &stripes, &sideways](int i) {
      const Vector<T> flow = Vector<T>::at(state.flow, i);
      const Vector<T> side = Vector<T>::at(block.up, i).cross(flow) * (T(1) / std::sqrt(flow.dot(flow) + T(0.06)));
      side.store(sideways, i);
      (lattice.apply(side) * T(stripes_per_cell)).store(stripes.across, i);
    });
    noise::find_cells(block.simd, block.count, block.points, octave.grids[0], scratch.cells);
    noise::stripe_noise(block.simd, block.count, scratch.cells, stripes);

    const double amplitude = octave.amplitude;
    const auto turn = static_cast<T>(branching_);
    const auto rise = static_cast<T>(octave.exports_slope ? radians_per_cell * amplitude / octave.wavelength : 0.0);
    block.each([=, &state, &stripes, &sideways](int i) {
      const T scale = T(1) / std::sqrt(stripes.cos[i] * stripes.cos[i] + stripes.sin[i] * stripes.sin[i] + T(0.09));
      const T crest = stripes.cos[i] * scale;
      const T flank = stripes.sin[i] * scale;
      const auto weight = static_cast<T>(state.weight[i]);
      const auto target = static_cast<T>(state.mark[i]);
      const T shape = target + (crest - target) * weight;
      state.value[i] += shape * amplitude;
      state.mark[i] = shape * T(memory);

      // Straight flanks steer better than the wave's own, which would curl the branches at both ends. A faded
      // octave must not steer: its stripes are squeezed, and each finer one's would be more so, down to a sheer step.
      const Vector<T> side = Vector<T>::at(sideways, i);
      (side * (-turn * weight * flank / std::sqrt(flank * flank + T(0.2)))).add_to(state.flow, i);
      (side * (-rise * flank * weight)).add_to(state.slope, i);

      // Beds are rounded, as if silted up; crests are sharp.
      const T foot = T(0.16) - T(0.08) * crest;
      const T rest = T(1) - weight;
      state.weight[i] = (T(1) - rest * std::sqrt(rest) * T(memory)) * ease(flank * T(1.35), foot);
    });
  }

  double onset_ = 0.3;
  double branching_ = 1.0;
  Sum relief_;
};

}  // namespace

std::shared_ptr<LayerKind> make_erosion_kind() { return std::make_shared<Erosion>(); }

}  // namespace stillpoint::engine::terrain

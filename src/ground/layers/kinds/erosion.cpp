// Gullies that run downhill, evaluated point by point, after Johansen, "Fast and Gorgeous Erosion Filter".
//
// Each octave lays stripes along the slope so far. Their sides add to that slope, so the next octave's gullies branch
// off them. On a crest or a gully's floor, where the slope turns about, finer octaves fade to the value that made it,
// which keeps ridge lines and stream beds unbroken.

#include "ground/layers/block.h"
#include "ground/layers/lane_vector.h"
#include "ground/layers/program.h"
#include "ground/layers/shaping.h"

namespace stillpoint::engine::terrain {
namespace {

constexpr double stripes_per_cell = 0.9;
constexpr double radians_per_cell = 6.283185307179586 * stripes_per_cell;
/// The slope that steers is taken to be about this steep, so that gullies branch alike on hills and on cliffs.
constexpr double assumed_slope = 0.7;
/// How much of a crest's fade each octave hands on. With all of it, every finer octave would add its whole depth to
/// the crest's narrow sides, and leave smooth walls there.
constexpr double memory = 0.88;

/// From 0 at 0 to 1 at 1, with a rounded foot: the fade's width sets how sharp crests and beds are.
template <class T>
STILLPOINT_INLINE T ease(T x, T foot) {
  const T rest = T(1) - noise::saturate(std::sqrt(x * x + foot * foot) - foot);
  return T(1) - rest * rest;
}

void start(const CompiledLayer& stage, Block& block, LayerState& state) {
  add_up(stage.layer.relief, block, state.mark);
  block.each([onset = stage.layer.onset, &block, &state](int i) {
    const Vector<double> slope = Vector<double>::at(block.slope, i);
    const double squared = slope.dot(slope);
    state.weight[i] = ease(std::sqrt(squared) / onset, 0.15);
    state.mark[i] = 2.0 * noise::smooth_step(state.mark[i] / 3.0 + 0.5) - 1.0;
    (slope * (assumed_slope / std::sqrt(squared + 0.1 * onset * onset))).store(state.flow, i);
  });
}

template <class T>
void add_octave(const CompiledLayer& stage, const Band& band, Block& block, LayerState& state) {
  auto& scratch = block.scratch<T>();
  auto& stripes = scratch.stripes;
  auto& sideways = scratch.noise.slope;
  const Rotation<T> lattice(stage.lattice.lattice_from_body());
  block.each([lattice, &block, &state, &stripes, &sideways](int i) {
    const Vector<T> flow = Vector<T>::at(state.flow, i);
    const Vector<T> side = Vector<T>::at(block.up, i).cross(flow) * (T(1) / std::sqrt(flow.dot(flow) + T(0.06)));
    side.store(sideways, i);
    (lattice.apply(side) * T(stripes_per_cell)).store(stripes.across, i);
  });
  noise::find_cells(block.simd, block.count, block.points, band.grids[0], scratch.cells);
  noise::stripe_noise(block.simd, block.count, scratch.cells, stripes);

  const double amplitude = band.amplitude;
  const auto turn = static_cast<T>(stage.layer.branching);
  const auto rise = static_cast<T>(band.seen ? radians_per_cell * amplitude / band.wavelength : 0.0);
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

}  // namespace

Kind erosion_kind(const Layer& layer) {
  const double turning = noise::greater(layer.branching, 1.0);
  return {.add_in_floats = add_octave<float>,
          .add_in_doubles = add_octave<double>,
          .start = start,
          .range = {-1.0, 1.0},
          .mark_range = {-1.0, 1.0},
          .steepness = 30.0,
          .sharpness = 14.0,
          .roughness = {2.0, 22.0 * turning, 2000.0 * turning * turning, Roughness::Sum::linked, 0.15},
          .has_weight = true,
          .has_flow = true,
          .has_slope = true};
}

}  // namespace stillpoint::engine::terrain

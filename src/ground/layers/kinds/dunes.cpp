// Dunes and ripples: stripes across the wind, with sharp crests and a steeper lee side.

#include "base/space/trigonometry.h"
#include "ground/layers/block.h"
#include "ground/layers/lane_vector.h"

namespace stillpoint::engine::terrain {
namespace {

constexpr double crests_per_cell = 2.0;

class Dunes final : public LayerKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "dunes"; }

  [[nodiscard]] std::vector<KindKey> keys() const override { return {{"wind", &Dunes::wind_, {-360.0, 360.0}}}; }

  [[nodiscard]] LayerDefaults defaults(const Shape& shape) const override {
    return {std::min(600.0, shape.radius() / 4), 0.05, 2};
  }

  [[nodiscard]] KindTraits traits() const override {
    return {.range = {0.0, 1.0},
            .mark_range = {0.0, 1.0},
            .steepness = 20.0,
            .sharpness = 50.0,
            .min_samples = 6.0,
            .roughness = {.span = 1.0, .slope = 16.0, .bend = 4000.0, .combination = Roughness::Combination::linked},
            .has_weight = true};
  }

  void add_octave(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const override {
    octave.in_doubles() ? add<double>(layer, octave, block, state) : add<float>(layer, octave, block, state);
  }

 private:
  template <class T>
  void add(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const {
    auto& scratch = block.scratch<T>();
    auto& stripes = scratch.stripes;
    const Rotation<T> lattice(layer.lattice.lattice_from_body());
    // Small dunes ride on large ones at a slant, as they do where the wind has two seasons.
    const SinCos wind = sin_cos(wind_ + (octave.grids[0].shift % 3 - 1) * 17.0);
    const Vector<T> pole = layer.curvature == 0.0 ? Vector<T>{0, 1, 0} : Vector<T>{0, 0, 1};
    block.each([=, east = static_cast<T>(wind.sin), north = static_cast<T>(wind.cos), &block, &stripes](int i) {
      const Vector<T> up = Vector<T>::at(block.up, i);
      const Vector<T> downwind = pole.cross(up) * east + pole.level(up) * north;
      // A bearing means nothing at a pole, where the crests open out into mounds.
      const T scale = T(crests_per_cell) / std::sqrt(downwind.dot(downwind) + T(0.001));
      (lattice.apply(downwind) * scale).store(stripes.across, i);
    });
    noise::find_cells(block.simd, block.count, block.points, octave.grids[0], scratch.cells);
    noise::stripe_noise(block.simd, block.count, scratch.cells, stripes);

    block.each([amplitude = octave.amplitude, &state, &stripes](int i) {
      const T squared = stripes.cos[i] * stripes.cos[i] + stripes.sin[i] * stripes.sin[i];
      const T scale = T(1) / std::sqrt(squared + T(0.0004));
      const T crest = T(1) - std::sqrt(noise::greater(T(0.5) - T(0.5) * stripes.cos[i] * scale, T(0)) + T(0.0002));
      const T shape = noise::saturate(crest * (T(1) - T(0.55) * stripes.sin[i] * scale * (T(1) - crest)));
      const T strength = squared / (squared + T(0.07));
      const T dune = shape * strength;
      state.value[i] += dune * state.weight[i] * amplitude;
      state.mark[i] += (dune - state.mark[i]) * state.weight[i] * (1.0 - state.mark[i]);
      // Finer octaves leave the crests clean.
      state.weight[i] *= 1.0 - 0.9 * dune * dune;
    });
  }

  double wind_ = 90.0;
};

}  // namespace

std::shared_ptr<LayerKind> make_dunes_kind() { return std::make_shared<Dunes>(); }

}  // namespace stillpoint::engine::terrain

// Rounded hills with sharp valleys between them: the absolute value of gradient noise.

#include "ground/layers/block.h"

namespace stillpoint::engine::terrain {
namespace {

class Billow final : public LayerKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "billow"; }

  [[nodiscard]] std::vector<KindKey> keys() const override { return {{"softness", &Billow::softness_, {0.02, 1.0}}}; }

  [[nodiscard]] KindTraits traits() const override {
    return {.range = {0.0, noise::gradient_bound},
            .steepness = 4.0,
            .sharpness = 1.0 + 0.5 / softness_,
            .roughness = {.span = 1.5, .slope = 4.0, .bend = 20.0 + 10.0 / softness_}};
  }

  void add_octave(const CompiledLayer& /*layer*/, const Octave& octave, Block& block,
                  LayerState& state) const override {
    octave.in_doubles() ? add<double>(octave, block, state) : add<float>(octave, block, state);
  }

 private:
  template <class T>
  void add(const Octave& octave, Block& block, LayerState& state) const {
    Scratch<T>& scratch = block.scratch<T>();
    noise::find_cells(block.simd, block.count, block.points, octave.grids[0], scratch.cells);
    (*block.gradient)(block.count, scratch.cells, /*with_slope=*/false, scratch.noise);
    block.each([softness = static_cast<T>(softness_), amplitude = octave.amplitude, &scratch, &state](int i) {
      const T value = scratch.noise.value[i];
      state.value[i] += (std::sqrt(value * value + softness * softness) - softness) * amplitude;
    });
  }

  double softness_ = 0.1;
};

}  // namespace

std::shared_ptr<LayerKind> make_billow_kind() { return std::make_shared<Billow>(); }

}  // namespace stillpoint::engine::terrain

#pragma once

#include "terrain/recipe.h"

namespace stillpoint::engine {

struct Range {
  double low = 0.0;
  double high = 0.0;

  [[nodiscard]] double span() const { return high - low; }
  void include(double value) {
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
};

namespace terrain {

struct Band;
struct Block;
struct LayerState;
struct Stage;

/// All that the rest of the module knows of a kind of layer.
struct Kind {
  using AddOctave = void (*)(const Stage& stage, const Band& band, Block& block, LayerState& state);

  /// The same code in two precisions. The block's points are placed on the stage's lattice.
  AddOctave add_in_floats = nullptr;
  AddOctave add_in_doubles = nullptr;
  /// Sets the state before the first octave, where zeros and a weight of 1 will not do.
  void (*start)(const Stage& stage, Block& block, LayerState& state) = nullptr;

  Range range;             ///< Of one octave, in amplitudes.
  Range mark_range;        ///< Empty for a kind with no mark.
  double steepness = 0.0;  ///< The most that an octave rises, in amplitudes a wavelength.
  double sharpness = 1.0;  ///< How many times finer than gradient noise its finest bends are.
  double min_samples = 2;  ///< A grid leaves out an octave with fewer samples a wavelength.
  bool has_weight = false;
  bool has_flow = false;
  bool has_slope = false;
};

Kind fractal_kind(const Layer& layer);
Kind erosion_kind(const Layer& layer);
Kind craters_kind(const Layer& layer);
Kind dunes_kind(const Layer& layer);
Kind stones_kind(const Layer& layer);

}  // namespace terrain
}  // namespace stillpoint::engine

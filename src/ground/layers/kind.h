#pragma once

#include "base/range.h"
#include "ground/definition.h"

namespace stillpoint::engine::terrain {

struct Band;
struct Block;
struct LayerState;
struct CompiledLayer;

/// The most that one octave was seen to do among others of its kind, with room to spare, in amplitudes and wavelengths.
struct Roughness {
  double span = 0.0;  ///< From the line through two samples, however far apart.
  double slope = 0.0;
  double bend = 0.0;  ///< The second derivative.
  /// How the worst cases of octaves add up.
  enum class Sum : std::uint8_t {
    independent,  ///< As squares do: they never all fall on one spot.
    linked,       ///< The same, but those that samples are too far apart to follow may all be at their highest.
    highest,      ///< The highest octave shows alone.
  } sum = Sum::independent;
  double seen = 1.0;  ///< The share of `slope` and `bend` that later layers see in the slope that it hands on.
};

/// All that the rest of the module knows of a kind of layer.
struct Kind {
  using AddOctave = void (*)(const CompiledLayer& stage, const Band& band, Block& block, LayerState& state);
  using AddRun = void (*)(const CompiledLayer& stage, int first, int end, Block& block, LayerState& state);

  /// The same code in two precisions. The block's points are placed on the stage's lattice.
  AddOctave add_in_floats = nullptr;
  AddOctave add_in_doubles = nullptr;
  /// For a block of one site: a run of bands, side by side in the lanes. It keeps the state's `broad` too.
  AddRun add_run = nullptr;
  /// A run of fine bands, for any block. A kind without it has none.
  AddRun add_fine = nullptr;
  /// Sets the state before the first octave, where zeros and a weight of 1 will not do.
  void (*start)(const CompiledLayer& stage, Block& block, LayerState& state) = nullptr;

  Range range;             ///< Of one octave, in amplitudes.
  Range mark_range;        ///< Empty for a kind with no mark.
  double steepness = 0.0;  ///< The most that an octave rises, in amplitudes a wavelength.
  double sharpness = 1.0;  ///< How many times finer than gradient noise its finest bends are.
  double min_samples = 2;  ///< A grid leaves out an octave with fewer samples a wavelength.
  Roughness roughness;
  bool has_weight = false;
  bool has_flow = false;
  bool has_slope = false;
};

Kind fractal_kind(const Layer& layer);
Kind erosion_kind(const Layer& layer);
Kind craters_kind(const Layer& layer);
Kind dunes_kind(const Layer& layer);
Kind stones_kind(const Layer& layer);

}  // namespace stillpoint::engine::terrain

#pragma once

#include <optional>
#include <vector>

#include "ground/layers/kind.h"
#include "ground/noise/lattice.h"

namespace stillpoint::engine::terrain {

/// Octaves this long or longer are landform: the surface's `slope` is theirs, so that it is the same at every close
/// range and a pebble does not turn a meadow into a cliff.
inline constexpr double broad_wavelength = 6.0;

/// The most grids of one width that craters or stones are scattered on.
inline constexpr int max_density = 4;

/// Floats and doubles give one noise. `fine` is that of `noise/fine.h`, and has no slope.
enum class Precision : std::uint8_t { doubles, floats, fine };

/// One octave of a layer.
struct Band {
  double wavelength = 0.0;
  double amplitude = 0.0;
  std::array<noise::Octave, max_density> grids;
  Precision precision = Precision::floats;
  bool warped = false;
  bool dragged = false;
  bool seen = false;  ///< Whether a later layer reads its slope.
  int run_end = 0;    ///< The bands from this one up to there are alike in those four, and none is dragged.
};

/// A rounded corner of a layer's curve.
struct Bend {
  double x = 0.0;
  double radius = 0.0;
  double slope_change = 0.0;
};

enum class Wanted : std::uint8_t { heights, heights_and_surface };

/// What one stage does in a pass over a set of sites.
struct Step {
  int begin = 0;  ///< Bands before this come from a coarser pass.
  int end = 0;
  bool finish = false;  ///< Whether its output is needed, and not its state alone.
};

struct Pass {
  std::vector<Step> steps;  ///< One for each stage.
  bool last = true;         ///< Whether no finer pass follows.
  Wanted wanted = Wanted::heights;
  double spacing = 0.0;  ///< Of the samples that it is for. Zero for the exact ground.
};

/// Where a stage's numbers are among a sample's readings, which tell how rough the ground is there. Negative for none.
struct Readings {
  int sum = -1;     ///< Before the curve and the terraces; for elevation, the height before it.
  int shaped = -1;  ///< After them.
  int gate = -1;
  int masks = -1;  ///< The first of one for each: how far its sum is from `from` to `to`.
};

/// A layer, made ready to run.
struct CompiledLayer {
  Layer layer;
  Kind kind;
  noise::Lattice lattice;
  std::optional<noise::Lattice> warp_lattice;
  std::vector<noise::Octave> warp_grids;
  std::vector<Band> bands;
  noise::Ladder ladder;  ///< Of the bands' first grids.
  std::vector<Bend> bends;
  double curvature = 0.0;  ///< The body's.
  /// The most that the curve and the terraces steepen the sum by.
  double shaping_gain = 1.0;
  int broad_bands = 0;
  int seen_bands = 0;
  /// The earlier stages whose output it reads, by name or as part of `height`.
  std::vector<int> sources;
  bool reads_slope = false;
  double slope_step = 0.0;  ///< Over which later layers see its elevation data's slope. Zero if none does.

  // For `stretch.h`.
  Readings readings;
  std::vector<float> misses;  ///< Of its octaves' sum, by the distance to the nearest sample.
  std::vector<float> turns;   ///< Of the slope that later layers see, by the same.
  double steepest = 0.0;      ///< Of that slope.
  Range output_range;

  /// Whether some of its octaves are landform and some are not.
  [[nodiscard]] bool straddles() const { return broad_bands > 0 && broad_bands < layer.octaves; }
};

/// A recipe, made ready to run.
struct Program {
  explicit Program(const GroundDefinition& definition);

  Shape shape;
  std::vector<CompiledLayer> stages;
  std::vector<MaterialLayer> coats;
  std::vector<Signal> coat_signals;  ///< Those that the coats read, once each, but for `slope`.
  bool reads_latitude = false;
  bool reads_distance = false;
  bool reads_up = false;
  bool reads_slope = false;
  /// That of the first elevation layer that has one. The sea follows it, and the surface's heights are from it.
  std::shared_ptr<const elevation::Geoid> geoid;
  Pass exact;
  /// Of the edits before each stage. Those after the last stage come and go, and are no part of a program.
  std::vector<Range> edit_heights;
  /// For each number of stages that edits may come after, the reading of the height there. Otherwise negative.
  std::vector<int> edit_readings;
  int readings = 0;
};

/// Calls `visit(term)` for each signal that a layer or a coat reads.
template <class Visit>
void for_each_term(const std::vector<Mask>& masks, std::initializer_list<const Sum*> sums, const Visit& visit) {
  for (const Mask& mask : masks) {
    for (const Term& term : mask.of) visit(term);
  }
  for (const Sum* sum : sums) {
    for (const Term& term : *sum) visit(term);
  }
}

/// For a body whose file has no surface: a ramp over height that varies with latitude and slope.
std::vector<MaterialLayer> default_surface(const GroundDefinition& definition);

}  // namespace stillpoint::engine::terrain

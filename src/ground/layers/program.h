#pragma once

#include "ground/layers/kind.h"
#include "ground/noise/lattice.h"

namespace stillpoint::engine::drainage {
class Network;
}

// A ground's definition, compiled for evaluation. All of it is constant once the `Ground` is constructed.
namespace stillpoint::engine::terrain {

class OverlayKind;

/// Octaves of at least this wavelength, in meters, are the *landform*. The surface reads only the landform's slope, so
/// that it looks the same from any close range, and a pebble does not turn a meadow into a cliff.
inline constexpr double landform_wavelength = 6.0;

/// The number of independent grids that each octave has. Craters and stones use one for each unit of density.
inline constexpr int max_grids = 8;

/// The arithmetic of an octave. Floats and doubles give the same noise but for rounding. `fine` is the 16-bit noise of
/// noise/fine.h, which has another pattern and no slope.
enum class Precision : std::uint8_t { doubles, floats, fine };

/// One octave of a layer. Its wavelength and amplitude are in meters.
struct Octave {
  double wavelength = 0.0;
  double amplitude = 0.0;
  std::array<noise::OctaveGrid, max_grids> grids;
  Precision precision = Precision::floats;
  bool warped = false;
  bool dragged = false;
  bool exports_slope = false;  ///< Whether a later layer reads this octave's slope.
  /// The end of the run that starts here. A run's octaves agree in the four fields above, and a dragged octave is
  /// alone.
  int run_end = 0;
  double density = 0.0;           ///< A kind may set this in `plan_octave`, for its own use.
  double warp_compression = 1.0;  ///< The largest factor by which the warp shortens the wavelength.

  [[nodiscard]] bool in_doubles() const { return precision == Precision::doubles; }
};

/// A knot of a layer's curve, where the slope changes evenly from `x - radius` to `x + radius`.
struct CurveCorner {
  double x = 0.0;
  double radius = 0.0;
  double slope_change = 0.0;
};

/// What a pass must compute. The surface needs the landform's height and the signals that materials read.
enum class Wanted : std::uint8_t { heights, heights_and_surface };

/// What one layer does in a pass: it adds the octaves from `begin` up to `end`.
struct Step {
  int begin = 0;  ///< The sum of the octaves before this one is interpolated from a coarser pass.
  int end = 0;
  bool finish = false;  ///< Whether the layer's output is needed, and not only its state.
};

/// One run of the layers over a set of sites. plan.h makes passes, and evaluate.h runs them.
struct Pass {
  std::vector<Step> steps;  ///< One step for each layer.
  bool last = true;         ///< Whether no finer pass follows.
  Wanted wanted = Wanted::heights;
  double spacing = 0.0;  ///< The distance between samples in meters, or zero for the exact ground.
};

/// A *reading* is an intermediate value that is recorded at a sample, for `SegmentBounds` to work from. These are the
/// indices of one layer's readings among those of a sample. A negative index means that the value is not recorded.
struct Readings {
  int sum = -1;       ///< The value before the curve and the terraces. For an overlay, the height before the layer.
  int shaped = -1;    ///< The value after the curve and the terraces.
  int coverage = -1;  ///< The product of the masks.
  int masks = -1;     ///< The first of one reading for each mask: its signal, scaled to 0 at `from` and 1 at `to`.
};

/// A layer, with everything that can be worked out before a site is known.
struct CompiledLayer {
  Layer definition;
  KindTraits traits;
  std::uint64_t seed = 0;
  noise::Lattice lattice;
  const OverlayKind* overlay = nullptr;  ///< The layer's kind if that is an overlay, and otherwise null.
  std::optional<noise::Lattice> warp_lattice;
  std::vector<noise::OctaveGrid> warp_grids;
  std::vector<Octave> octaves;      ///< From the longest to the shortest.
  noise::OctaveTable octave_table;  ///< The first grid of each octave, for blocks of one site.
  std::vector<CurveCorner> corners;
  double curvature = 0.0;                ///< One over the body's radius, or zero on a plane.
  double shaping_gain = 1.0;             ///< The largest factor by which the curve and the terraces steepen the sum.
  int landform_octaves = 0;              ///< How many of the first octaves are landform.
  int slope_octaves = 0;                 ///< How many of the first octaves have `exports_slope`.
  std::vector<int> sources;              ///< The earlier layers whose output it reads, by name or as part of `height`.
  std::vector<const Sum*> kind_signals;  ///< The values of the kind's keys of signals.
  bool reads_slope = false;
  bool starts_from_ground = false;  ///< Whether the first octave needs the earlier layers to be finished.
  double slope_step = 0.0;  ///< The distance over which later layers see an overlay's slope, or zero if none does.
  Range output_range;       ///< Holds every value of the output.

  // `prepare_segment_bounds` sets the rest. Its tables are indexed by the distance to the nearest sample.
  Readings readings;
  std::vector<float> errors;        ///< The error of the sum of the octaves.
  std::vector<float> slope_errors;  ///< The error of the slope that later layers read.
  double steepest = 0.0;            ///< The largest value of that slope.

  /// Returns whether some octaves are landform and some are not.
  [[nodiscard]] bool splits_landform() const { return landform_octaves > 0 && landform_octaves < definition.octaves; }
};

/// The compiled layers and materials of a ground.
struct Program {
  explicit Program(const GroundDefinition& ground);

  Shape shape;
  std::vector<CompiledLayer> layers;
  std::vector<MaterialLayer> materials;
  std::vector<Signal> material_signals;  ///< Each signal that the materials read, once, except `slope`.
  // A block computes these planes only if something reads them.
  bool reads_latitude = false;
  bool reads_distance = false;
  bool reads_up = false;
  bool reads_slope = false;
  std::vector<std::shared_ptr<const PathDistance>> paths;
  /// The geoid of the first layer whose data has one. The sea follows it, and materials measure heights from it.
  std::shared_ptr<const elevation::Geoid> geoid;
  std::shared_ptr<const drainage::Network> drainage;  ///< Null unless a layer is of the kind `drainage`.
  int first_visible = 0;  ///< The layers before this one are replaced, and count only where a later one reads them.
  Pass exact;             ///< The pass that gives exact heights.
  /// The target heights of the edits just before each layer. Edits after the last layer change at run time, so they are
  /// not part of a program.
  std::vector<Range> edit_heights;
  /// Element k is the index of the reading of the height after k layers, or negative if no edit can come there.
  std::vector<int> edit_readings;
  int readings = 0;  ///< The number of readings of each sample.
};

}  // namespace stillpoint::engine::terrain

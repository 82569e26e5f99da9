#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.h"
#include "base/space/shape.h"

// A body's ground as plain data. docs/world-file.md says what each field does; the world file's reader checks them.
namespace stillpoint::engine {

namespace elevation {
class Geoid;
class Pyramid;
}  // namespace elevation

inline constexpr double max_height = 32000.0;
inline constexpr int max_layers = 64;
inline constexpr int max_scatter = 16;
inline constexpr int max_octaves = 32;
inline constexpr double min_wavelength = 0.004;

/// A number that is known at every site.
struct Signal {
  enum class Source : std::uint8_t { height, latitude, slope, distance, layer, mark };

  Source source = Source::height;
  int layer = 0;  ///< For `layer` and `mark`: the index of an earlier layer.

  friend bool operator==(const Signal&, const Signal&) = default;
};

struct Term {
  Signal signal;
  double weight = 1.0;
};
using Sum = std::vector<Term>;

/// `floor` where the sum is at `from` or beyond, 1 at `to` or beyond, and smooth between. `to` may be the lower.
struct Mask {
  Sum of;
  double from = 0.0;
  double to = 1.0;
  double floor = 0.0;
};

/// A point of a function that is linear between its points, which are in rising order of x.
struct Knot {
  double x = 0.0;
  double y = 0.0;
};

struct Warp {
  double wavelength = 0.0;
  double amplitude = 0.0;
  int octaves = 1;
};

struct Terrace {
  double step = 0.0;
  double cliff = 0.3;
  double strength = 0.8;
};

enum class LayerKind : std::uint8_t { fbm, hybrid, heterogeneous, ridged, erosion, craters, dunes, stones, elevation };
inline constexpr std::array<std::string_view, 9> layer_kind_names{
    "fbm", "hybrid", "heterogeneous", "ridged", "erosion", "craters", "dunes", "stones", "elevation"};

struct Layer {
  LayerKind kind = LayerKind::fbm;
  std::string name;
  std::optional<std::int64_t> seed;
  std::string seed_text;  ///< If it is not empty, it is hashed in place of the name.
  double wavelength = 1000.0;
  double amplitude = 100.0;
  int octaves = 1;
  double gain = 0.5;
  std::vector<Knot> bands;  ///< Wavelength to a factor on the amplitude.
  std::optional<Warp> warp;

  // From the sum of the octaves to the layer's output, in this order.
  Sum input;
  double offset = 0.0;
  std::vector<Knot> curve;
  std::optional<Terrace> terrace;
  std::vector<Mask> masks;
  bool field = false;  ///< A field adds no height: later layers and the surface read it.

  // The four fractals.
  double bias = 0.7;
  double feedback = 2.0;
  double rounding = 0.1;
  double damping = 0.0;
  double drag = 0.0;
  // Erosion.
  double onset = 0.3;
  double branching = 1.0;
  Sum relief;
  // Craters and stones.
  double density = 1.0;
  double age = 0.7;
  double complex_diameter = 15000.0;
  // Dunes.
  double wind = 90.0;
  // Elevation.
  std::string file;  ///< As the world file has it.
  std::shared_ptr<const elevation::Pyramid> data;
  double detail = 1.0;
  double scale = 1.0;
};

enum class SurfaceType : std::uint8_t { sand, grass, forest, snow, soil, rock };
inline constexpr std::array<std::string_view, 6> surface_type_names{"sand", "grass", "forest", "snow", "soil", "rock"};

struct RampStop {
  double at = 0.0;
  glm::vec3 color{0.5F};  ///< sRGB, from 0 to 1.
};

/// One coat of the surface. Coats are laid in order, each as thickly as its masks allow.
struct MaterialLayer {
  std::optional<SurfaceType> type;  ///< None keeps the type beneath.
  Sum over{Term{}};
  std::vector<RampStop> ramp;
  std::vector<Mask> masks;
  double opacity = 1.0;
  bool tint = false;  ///< Multiplies the color beneath by twice the ramp's.
};

/// How a pad or a road meets the ground.
struct Grading {
  double radius = 0.0;   ///< Of a pad; half the width of a road.
  double falloff = 0.0;  ///< Beyond that, the ground returns to what it was over this distance.
  std::optional<SurfaceType> surface;
  std::optional<glm::vec3> color;
  int after = 0;               ///< How many of the body's layers come before it.
  std::uint64_t sequence = 0;  ///< Its number in the world. Later ones go over earlier ones.
};

/// A pad around one point, or a road through several.
struct Flatten {
  struct Point {
    Coordinates where;
    std::optional<double> height;  ///< None keeps the height that is there.
  };

  std::vector<Point> path;
  Grading grading;
};

enum class ScatterKind : std::uint8_t { rock, conifer, broadleaf, bush };
inline constexpr std::array<std::string_view, 4> scatter_kind_names{"rock", "conifer", "broadleaf", "bush"};

/// One kind of thing that is strewn over the ground.
struct ScatterRule {
  ScatterKind kind = ScatterKind::rock;
  std::string name;
  std::optional<std::int64_t> seed;
  std::string seed_text;           ///< If it is not empty, it is hashed in place of the name.
  double spacing = 10.0;           ///< There is one for each square this wide, where the surface suits it fully.
  Range size{0.3, 2.0};            ///< A plant's height; a rock's length.
  std::array<double, 6> on{};      ///< How well each `SurfaceType` suits it, from 0 to 1.
  std::vector<Mask> masks;         ///< Of the height and the latitude.
  double max_slope = 40.0;         ///< Of the landform.
  double clumping = 0.0;           ///< From 0 for an even spread to 1 for groves and clearings.
  std::optional<glm::vec3> color;  ///< sRGB. None takes the ground's.
};

struct GroundDefinition {
  Shape shape = Shape::sphere(6371000.0);
  std::int64_t seed = 0;
  std::optional<double> sea_level;
  std::vector<Layer> layers;
  std::vector<MaterialLayer> surface;  ///< Empty for the default.
  std::vector<Flatten> flattens;
  std::vector<ScatterRule> scatter;
};

}  // namespace stillpoint::engine

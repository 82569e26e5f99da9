#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/range.h"
#include "base/space/shape.h"
#include "ground/water/water_area.h"
#include "stillpoint/ground.h"

// The definition of a body's ground, as plain data. docs/world-file.md says what each field does, and the world file's
// reader checks the values. Lengths are in meters.
namespace stillpoint::engine {

namespace elevation {
class Geoid;
class Pyramid;
}  // namespace elevation
class Imagery;
class ImagePyramid;
class Landform;
class PathDistance;
struct ScatterModels;
namespace terrain {
class LayerKind;
/// Returns a new object of the kind with this name, with its keys at their defaults, or null if there is no such kind.
std::shared_ptr<LayerKind> make_layer_kind(std::string_view name);
}  // namespace terrain

/// No height is farther than this from the datum.
inline constexpr double max_height = 32000.0;
inline constexpr int max_layers = 64;
inline constexpr int max_scatter = 64;
inline constexpr int built_in_materials = 6;
inline constexpr int max_materials = built_in_materials + 16;
inline constexpr int max_octaves = 32;
inline constexpr double min_wavelength = 0.004;

/// A value that is known at every site, which masks, inputs and ramps can read.
struct Signal {
  enum class Source : std::uint8_t { height, latitude, slope, distance, layer, mark, path };

  Source source = Source::height;
  int layer = 0;                               ///< The index of an earlier layer, if the source is `layer` or `mark`.
  std::shared_ptr<const PathDistance> path{};  ///< The place or path that the source `path` is the distance to.

  [[nodiscard]] bool is_of_layer() const { return source == Source::layer || source == Source::mark; }
  friend bool operator==(const Signal&, const Signal&) = default;
};

/// One term of a weighted sum of signals.
struct Term {
  Signal signal;
  double weight = 1.0;
};
using Sum = std::vector<Term>;

/// A factor that is `floor` where the sum is at or beyond `from`, is 1 at or beyond `to`, and follows a smooth step in
/// between. `to` may be lower than `from`.
struct Mask {
  Sum of;
  double from = 0.0;
  double to = 1.0;
  double floor = 0.0;
};

/// A point of a piecewise linear function. A function's knots are in ascending order of x.
struct Knot {
  double x = 0.0;
  double y = 0.0;
};

/// Domain warping: a second noise displaces the sites at which a layer's noise is evaluated.
struct Warp {
  double wavelength = 0.0;
  double amplitude = 0.0;
  int octaves = 1;
};

/// Cuts a layer's value into steps about `step` high, whose cliffs take up the fraction `cliff` of the slope.
struct Terrace {
  double step = 0.0;
  double cliff = 0.3;
  double strength = 0.8;

  /// Returns the most that the terraces add to a slope of 1.
  [[nodiscard]] double steepening() const { return 2.4 * strength / cliff; }
};

/// One entry of a body's list of layers. It has the keys that all kinds share, and `kind` has the kind's own keys.
struct Layer {
  std::shared_ptr<const terrain::LayerKind> kind = terrain::make_layer_kind("fbm");
  std::string name;
  std::optional<std::int64_t> seed;
  std::string seed_text;  ///< If this is not empty, it seeds the noise in place of the name.
  double wavelength = 1000.0;
  double amplitude = 100.0;
  int octaves = 1;
  double gain = 0.5;
  std::vector<Knot> bands;  ///< Maps an octave's wavelength to a factor on its amplitude.
  std::optional<Warp> warp;

  // These turn the sum of the octaves into the layer's output, in this order.
  Sum input;
  double offset = 0.0;
  std::vector<Knot> curve;
  std::optional<Terrace> terrace;
  std::vector<Mask> masks;
  bool field = false;  ///< A field adds no height. Only later layers and the surface read it.

  // The stored data that the layer reads, if any. A server streams it to its clients, whatever the layer's kind.
  std::string file;  ///< The path as the world file gives it.
  std::shared_ptr<const elevation::Pyramid> data;
  double scale = 1.0;  ///< The factor on the data's heights.

  std::shared_ptr<const Landform> landform;  ///< Null unless the layer is a placed landform or a stamp.
};

/// What a `SurfaceType` stands for.
struct SurfaceMaterial {
  /// A body slides on the built-in materials as it would on one with this friction.
  static constexpr double usual_friction = 0.7;

  std::string name;
  SurfaceType pattern = SurfaceType::sand;
  double friction = usual_friction;
  double tire_grip = 1.0;  ///< As a share of the grip on rock.
  double rolling_resistance = 0.015;
  std::optional<glm::vec3> color;  ///< The color of a surface or a brush that names the material and no color.
  std::string data;
  std::string texture_file;
  std::string normal_file;
  double texture_size = 2.0;
  bool shuffle = true;  ///< Whether the textures are shifted at random from place to place, which hides their repeats.
  std::shared_ptr<const ImagePyramid> texture;  ///< The ground library leaves this and `normal_map` null.
  std::shared_ptr<const ImagePyramid> normal_map;
};

/// The materials of a world, indexed by `SurfaceType`.
using Materials = std::vector<SurfaceMaterial>;
/// Returns the six that every world has.
const std::shared_ptr<const Materials>& standard_materials();
/// Returns the color of a brush that names a material and no color: its own, or else the usual one of its pattern.
glm::vec3 paint_color(const SurfaceMaterial& material);

struct RampStop {
  double at = 0.0;
  glm::vec3 color{0.5F};  ///< In sRGB, from 0 to 1.
};

/// One layer of the surface's material. Material layers are blended in order, each with its opacity times its masks.
struct MaterialLayer {
  std::optional<SurfaceType> type;  ///< Without a type, the layer keeps the type beneath it.
  Sum over{Term{}};
  std::vector<RampStop> ramp;
  std::vector<Mask> masks;
  double opacity = 1.0;
  bool tint = false;                         ///< If true, the color beneath is multiplied by twice the ramp's color.
  std::shared_ptr<const Imagery> imagery{};  ///< If this is set, it gives the colors, and there is no ramp.
};

/// How a pad or a road meets the ground.
struct Grading {
  double radius = 0.0;   ///< The radius of a pad, or half the width of a road.
  double falloff = 0.0;  ///< Beyond the radius, the ground returns to its own height over this distance.
  std::optional<SurfaceType> surface;
  std::optional<glm::vec3> color;
  int after = 0;               ///< How many of the body's layers are applied before the edit.
  std::uint64_t sequence = 0;  ///< The edit's number in the world. Later edits override earlier ones.

  /// Returns the distance from the center, or from a road's middle, beyond which the edit has no effect.
  [[nodiscard]] double reach() const { return radius + falloff; }
};

/// A pad around one point, or a road through several.
struct Flatten {
  struct Point {
    Coordinates where;
    std::optional<double> height;  ///< Without a height, the point keeps the ground's own.
  };

  std::vector<Point> path;
  Grading grading;
};

/// A stroke of a brush. Its grading has no falloff.
struct Brush {
  Coordinates where;
  Grading grading;
  double amount = 0.0;
  double smooth = 0.0;
};

/// Removes the scatter within the grading's radius, or else one instance.
struct Clearing {
  Coordinates where;
  Grading grading;
  std::uint64_t instance = 0;  ///< A `scatter_id`, or zero.
  std::size_t body = 0;        ///< The index of the body, which that id depends on.
};

/// An edit as someone asks for it, before a ground has accepted it. The alternatives are in the order of `EditKind`.
using EditRequest = std::variant<Flatten, Brush, Clearing>;
inline constexpr std::array<std::string_view, 3> edit_kind_names{"flatten", "brush", "clearing"};

inline Grading& grading_of(EditRequest& request) {
  return std::visit([](auto& own) -> Grading& { return own.grading; }, request);
}

/// The names are in the order of `ScatterKind`.
inline constexpr std::array<std::string_view, 14> scatter_kind_names{"rock",  "conifer", "broadleaf", "bush",  "palm",
                                                                     "scrub", "cactus",  "acacia",    "birch", "kapok",
                                                                     "oak",   "pine",    "spruce",    "model"};
inline constexpr int built_in_scatter_kinds = static_cast<int>(ScatterKind::model);
inline constexpr auto last_built_in_kind = static_cast<ScatterKind>(built_in_scatter_kinds - 1);

/// A rule that scatters one kind of rock or plant over the ground. An entry of the world file may become several rules,
/// each for one class of sizes (ground/scatter/size_classes.h).
struct ScatterRule {
  int entry = 0;       ///< The index of the entry in the world file.
  int size_class = 0;  ///< The rule's index among those of its entry, from the largest sizes down.
  /// For a size class, this maps an instance's rank to its size. It is empty for a rule that is a whole entry.
  std::vector<Knot> sizes;
  bool sized_by_diameter = false;  ///< Whether `sizes` has the rocks' diameters instead of their lengths.
  ScatterKind kind = ScatterKind::rock;
  std::string name;
  std::optional<std::int64_t> seed;
  std::string seed_text;                   ///< If this is not empty, it seeds the rule in place of the name.
  double spacing = 10.0;                   ///< A fully suitable surface has one instance in each square this wide.
  Range size{0.3, 2.0};                    ///< The height of a plant, or the length of a rock.
  std::array<double, max_materials> on{};  ///< How well each `SurfaceType` suits the rule, from 0 to 1.
  std::vector<Mask> masks;
  double max_slope = 40.0;         ///< The steepest landform that has instances, in degrees.
  double clumping = 0.0;           ///< From 0 for an even spread to 1 for groves and clearings.
  std::optional<glm::vec3> color;  ///< In sRGB. Without a color, an instance takes the ground's.
  double align = 0.0;              ///< From 0, where instances stand upright, to 1, where they are square to the slope.
  double sink = 0.0;               ///< The share of its size by which an instance is lowered into the ground.
  std::shared_ptr<const ScatterModels> models{};  ///< Null unless the kind is `model`.
};

/// Everything that a `Ground` is built from. The heights are a pure function of it.
struct GroundDefinition {
  Shape shape = Shape::sphere(6371000.0);
  std::int64_t seed = 0;
  std::optional<double> sea_level;
  std::vector<Layer> layers;
  std::vector<MaterialLayer> surface;  ///< If this is empty, the default materials are used.
  std::vector<EditRequest> edits;
  std::vector<ScatterRule> scatter;
  std::vector<WaterArea> water;
  std::shared_ptr<const Materials> materials = standard_materials();
};

/// Returns the surface of a body whose world file gives none. It varies with height, latitude and slope.
std::vector<MaterialLayer> default_materials(const GroundDefinition& definition);

}  // namespace stillpoint::engine

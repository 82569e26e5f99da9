#pragma once

#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "stillpoint/appearance.h"
#include "stillpoint/types.h"

namespace stillpoint {

namespace detail {
struct GroundState;
}

/// A range or a radius that has no limit.
inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The level that an altitude is measured from. `surface` is the ground, or the water where there is any. `datum` is
/// the body's smooth reference shape, which has a height of 0.
enum class Above : std::uint8_t { surface, sea, datum, ground };

/// A point, given as coordinates and a height. This struct is closed.
struct Location {
  Coordinates where{};
  double height = 0.0;  ///< Meters above the datum.
};

/// The materials of a world file's own are numbered on from `rock`, in the file's order. See `Ground::materials`.
enum class SurfaceType : std::uint8_t { sand, grass, forest, snow, soil, rock };

/// Describes one of the built-in materials, or a `[[material]]` of the world file.
struct MaterialInfo {
  std::string name{};
  SurfaceType type = SurfaceType::rock;
  SurfaceType pattern = SurfaceType::rock;  ///< The built-in material whose fine pattern it is drawn with.
  double friction = 0.7;                    ///< The coefficient between it and an object of the default friction.
  std::string texture{};                    ///< This and `normal_map` are paths as the file gives them, or empty.
  std::string normal_map{};
  double texture_size = 2.0;  ///< The width of one repeat of the textures, in meters.
  std::string data{};         ///< The text that the world file gives for the application's own use.
};

/// The material and the color of the ground at a location.
struct Surface {
  SurfaceType type = SurfaceType::rock;
  std::array<float, 3> color{};  ///< sRGB, from 0 to 1.
};

enum class WaterKind : std::uint8_t { none, sea, lake, river };

/// The water at a location. It converts to false where the ground is dry.
struct Water {
  WaterKind kind = WaterKind::none;
  double level = std::numeric_limits<double>::quiet_NaN();  ///< Meters above the datum, or NaN on dry ground.
  double depth = 0.0;                                       ///< Meters from the level down to the ground.
  double flow_east = 0.0;                                   ///< The current at the surface, in m/s.
  double flow_north = 0.0;
  Vec3 flow{};  ///< The same current, as a vector in the body's frame.

  explicit operator bool() const { return kind != WaterKind::none; }
};

/// A stretch of river with no confluence in it.
struct Reach {
  /// The center line, from upstream to downstream. Each height is the water's level, which never rises.
  std::vector<Location> points{};
  double width = 0.0;      ///< The typical width, in meters.
  double catchment = 0.0;  ///< The area that drains to it, in square meters.
  double discharge = 0.0;  ///< In cubic meters per second.
};

/// Every kind but `model` has four built-in shapes. `model` stands for the glTF files that a world file names.
enum class ScatterKind : std::uint8_t {
  rock,
  conifer,
  broadleaf,
  bush,
  palm,
  scrub,
  cactus,
  acacia,
  birch,
  kapok,
  oak,
  pine,
  spruce,
  model
};

/// Describes a `[[body.scatter]]` entry of the world file.
struct ScatterRuleInfo {
  std::string name{};
  ScatterKind kind = ScatterKind::rock;
  std::vector<std::string> models{};  ///< For the kind `model`, the path of each variant as the file gives it.
  /// Whether an instance's scale is for its model once that is scaled to a height of 1. Otherwise it is for the model
  /// as its file has it.
  bool unit_height = true;
};

/// A rock or a plant. It is the same on every visit and on every machine.
struct ScatterInstance {
  int rule = 0;           ///< The index of the `[[body.scatter]]` rule that placed the instance.
  std::uint64_t key = 0;  ///< Together with `rule`, this identifies the instance permanently.
  ScatterKind kind = ScatterKind::rock;
  int variant = 0;      ///< Chooses among the four shapes of a built-in kind, or among the rule's `models`.
  Position position{};  ///< A plant's foot or a rock's center, which is on the exact ground.
  Quat rotation{};
  Vec3 scale{};  ///< The scale for a plant's model that is 1 unit high, or a rock's that extends from -1 to 1.
  std::array<float, 3> color{};  ///< sRGB, from 0 to 1.
  std::uint64_t id = 0;          ///< One number that stands for the body, the rule and the key. Sensors report it.
};

/// A square region on a local metric grid. It works everywhere, including at the poles.
struct Square {
  Coordinates center{};
  double extent = 0.0;  ///< The length of a side, in meters.
};

/// A region between two meridians and two parallels, in degrees. On a plane, the bounds are in meters. If `west` is
/// greater than `east`, the region crosses the antimeridian. The meshes of two regions that share an edge meet exactly
/// if they have the same number of vertices along that edge.
struct Bounds {
  double west = 0.0;
  double south = 0.0;
  double east = 0.0;
  double north = 0.0;
};

/// The area that a collision mesh or a list of rivers covers. A later release may add alternatives.
using Region = std::variant<Square, Bounds>;

/// A grid of triangles for use in another physics engine. Every vertex is on the exact ground.
struct CollisionMesh {
  Position origin{};  ///< The point on the ground at the middle of the region.
  Quat rotation{};    ///< Rotates east, north and up at `origin` into the body's frame.
  int columns = 0;    ///< The number of vertices from west to east.
  int rows = 0;       ///< The number of vertices from south to north.
  /// Three numbers per vertex: meters east, north and up from `origin`. The rows start at the southwest corner.
  std::vector<float> vertices{};
  std::vector<std::uint32_t> indices{};  ///< Three per triangle, counterclockwise when seen from above.
  double error = 0.0;                    ///< No part of the ground is farther from the triangles than this many meters.
};

/// An edit that levels a pad around one point, or a road through several points. A road has a constant grade between
/// consecutive points.
struct Flatten {
  struct Point {
    Coordinates where{};
    std::optional<double> height{};  ///< Meters above the datum. The default is the ground's present height.
  };

  std::vector<Point> path{};
  double radius = 0.0;  ///< The radius of a pad, or half the width of a road.
  /// The distance beyond `radius` over which the edit blends into the ground. Zero makes a wall.
  double falloff = 0.0;
  std::optional<SurfaceType> surface{};         ///< If set, this replaces the ground's surface type.
  std::optional<std::array<float, 3>> color{};  ///< If set, this replaces the ground's color. It is sRGB, from 0 to 1.
  int body = 0;                                 ///< The index of the body that `World::flatten` edits.
};

/// An edit that digs, heaps, smooths or paints the ground as it is, within a circle. One stroke may do several of
/// these.
struct Brush {
  Coordinates where{};
  double radius = 1.0;  ///< From 0.1 to 1,000 meters, and at most a twentieth of a globe's radius.
  /// The meters to raise the center by, or to lower it by if negative. The change fades to zero at the radius.
  double amount = 0.0;
  double smooth = 0.0;                          ///< How much of the bumps to take away, from 0 to 1.
  std::optional<SurfaceType> surface{};         ///< If set, the circle is painted with this material.
  std::optional<std::array<float, 3>> color{};  ///< If set, the circle is painted with this sRGB color.
  int body = 0;                                 ///< The index of the body that `World::brush` edits.
};

/// An edit that removes rocks and plants: all that stand within a circle, or one of them.
struct Clearing {
  Coordinates where{};
  double radius = 0.0;  ///< Up to 10,000 meters.
  /// If this is not zero, only the instance with this `id` is removed. `where` may then be any place on it, such as a
  /// ray's hit, and `radius` is ignored.
  std::uint64_t instance = 0;
  int body = 0;  ///< The index of the body that `World::clear` edits.
};

/// Identifies an edit. Ids count up from 1, starting with the world file's own edits.
using EditId = std::uint64_t;

enum class EditKind : std::uint8_t { flatten, brush, clearing };

/// Describes an edit that has been made. A field has the meaning that it has in `Flatten`, `Brush` or `Clearing`.
struct EditInfo {
  EditId id = 0;
  EditKind kind = EditKind::flatten;
  std::vector<Location> path{};  ///< Only a road has more than one point, and only a pad's or a road's have heights.
  double radius = 0.0;
  double falloff = 0.0;
  double amount = 0.0;
  double smooth = 0.0;
  std::optional<SurfaceType> surface{};
  std::optional<std::array<float, 3>> color{};
};

/// What a stroke of a brush does. Each list has cubic meters for each material, indexed by its `SurfaceType`. Ground
/// counts as the material that covered it before the stroke, except that heaped ground has the brush's, if that has
/// one.
struct Stroke {
  EditId edit = 0;
  std::vector<double> removed{};
  std::vector<double> added{};
};

/// Describes a planet, a moon or a plane.
struct BodyInfo {
  std::string name{};
  int parent = -1;      ///< The index of the parent body, or -1 if there is none.
  bool flat = false;    ///< Whether the body is a plane instead of a globe.
  double radius = 0.0;  ///< The equatorial radius, or half the width of a plane.
  double polar_radius = 0.0;
  double gravity = 0.0;               ///< The acceleration of gravity at the surface, in m/s^2.
  std::optional<double> sea_level{};  ///< The sea's height in meters, if the body has a sea.
  /// The seconds that one turn takes, eastward if positive, or zero if the body does not spin. A plane stands still,
  /// and its sun circles it in this time.
  double day = 0.0;
};

/// A ray that is tested only against the ground. To hit rocks, plants and objects too, use `World::cast`.
struct GroundRay {
  Position origin{};
  Vec3 direction{};          ///< The direction may have any length except zero.
  double range = unlimited;  ///< The greatest distance at which to report a hit.
  bool sea = false;          ///< Whether the ray stops at the sea, a lake or a river, instead of going on to the bed.
  /// The ray may take the ground to be up to `tolerance` meters from where it is, plus `spread` for each meter
  /// traveled. That makes many rays near one place much faster. If both are 0, the ray is exact.
  double tolerance = 0.0;
  double spread = 0.0;
};

/// The result of casting a `GroundRay`. It converts to false if the ray hit nothing.
struct GroundHit {
  double distance = unlimited;
  bool sea = false;  ///< Whether the ray hit water instead of the ground. `Ground::water` says which kind.
  Position position{};
  Vec3 normal{};
  Location location{};

  explicit operator bool() const { return distance != unlimited; }
};

/// Supplies the contents of one `.elev` file. It is for applications that link only the ground library, which has
/// neither SQLite nor Zstandard. The library validates and caches the data. Several threads may call the functions at
/// once, for as long as the ground or a view of it exists. The functions report failure by throwing `Error`.
struct ElevationSource {
  std::string summary{};  ///< The column `data` of the table `summary`.
  /// Returns the column `data` of the row of the table `tiles` that has this `cell`.
  std::function<std::string(std::int64_t cell)> tile{};
  /// Decompresses one Zstandard frame into `plain`, and returns the number of bytes that it wrote.
  std::function<std::size_t(std::string_view frame, std::span<std::uint8_t> plain)> decompress{};
};

/// A decoded picture, for applications that link only the ground library, which has no decoder. Rows start at the top.
struct ImageSource {
  int width = 0;
  int height = 0;
  std::vector<std::uint16_t> gray{};  ///< For a stamp: one sample for each pixel, with 65,535 for white.
  std::vector<std::uint8_t> rgba{};   ///< For imagery: four bytes for each pixel.
};

/// The memory and the threads that rays and sensors may use. Neither changes any result.
struct QueryOptions {
  /// Bytes for the cached height tiles and scatter of all bodies. It may be as low as 0.
  std::size_t cache_budget = std::size_t{256} << 20;
  int threads = 0;  ///< How many threads share a large batch, with the caller, up to 256. Zero means one per core.
  /// If this is set, a large batch starts no threads. The host must run each task exactly once, on any thread.
  std::function<void(std::function<void()> task)> post_task{};
};

struct GroundOptions {
  std::string body{};  ///< The name of the body to open. The default is the world's first.
  /// Opens the file of an elevation layer. `path` is the layer's path joined to the world file's folder. If this is not
  /// set, the full library reads the file from disk, and the ground library rejects a world that has such a layer.
  std::function<ElevationSource(const std::string& path)> open_elevation{};
  QueryOptions queries{};
  /// Decodes the picture of a stamp or of imagery, in the same way. The ground library needs neither models nor
  /// textures, and never asks for them.
  std::function<ImageSource(const std::string& path)> open_image{};
};

/// An immutable snapshot of one body's terrain, from `Ground::open` or `World::ground`. Later edits to a world do not
/// change it. It is thread-safe and cheap to copy. Positions and vectors are in the body's spinning frame.
///
/// The functions that take spans are batch queries. They give bit-identical results to single calls, and are several
/// times faster. Their input and output spans must have the same size.
///
/// On a client's ground, a query throws `Pending` if it needs data that has not arrived from the server.
class STILLPOINT_CLASS Ground {
 public:
  /// Opens one body from a world file or, if there is no such file, from the preset with that name. The ground includes
  /// the file's pads and roads. The file's objects, viewpoints and server rules are not read. Throws `Error` if the
  /// file is invalid.
  STILLPOINT_API static Ground open(const std::string& file_or_preset, const GroundOptions& options = {});
  /// Works like `open`, but takes the contents of a world file. `name` serves as the file's path, both in error
  /// messages and for finding the files that it refers to.
  STILLPOINT_API static Ground from_memory(std::string_view bytes, const std::string& name = "world",
                                           const GroundOptions& options = {});

  // Moving a `Ground` copies it, so an instance is never empty.
  Ground(const Ground&) = default;
  Ground& operator=(const Ground&) = default;
  ~Ground() = default;

  /// Returns the name, size and sea level of this ground's body.
  [[nodiscard]] STILLPOINT_API BodyInfo body() const;
  /// Returns what a renderer needs to draw the body's air, clouds and water.
  [[nodiscard]] STILLPOINT_API Appearance appearance() const;

  /// Returns the exact height of the ground, in meters above the datum.
  [[nodiscard]] STILLPOINT_API double height(const Coordinates& where) const;
  STILLPOINT_API void heights(std::span<const Coordinates> places, std::span<double> heights) const;

  /// Returns the ground's unit normal, measured between points that are `scale` meters apart. The scale must be between
  /// 0.001 and the body's radius.
  [[nodiscard]] STILLPOINT_API Vec3 normal(const Coordinates& where, double scale) const;
  STILLPOINT_API void normals(std::span<const Coordinates> places, double scale, std::span<Vec3> normals) const;

  /// Returns the ground's surface type and color.
  [[nodiscard]] STILLPOINT_API Surface surface(const Coordinates& where) const;
  STILLPOINT_API void surfaces(std::span<const Coordinates> places, std::span<Surface> surfaces) const;

  /// Returns the six built-in materials and then the world file's own, so that a `SurfaceType` is an index.
  [[nodiscard]] STILLPOINT_API std::vector<MaterialInfo> materials() const;
  /// Returns the material that has this name, or throws `NotFound`.
  [[nodiscard]] STILLPOINT_API SurfaceType find_material(std::string_view name) const;

  /// Returns the names that `signal` accepts: `height`, `latitude`, `slope`, `distance`, each named layer or field, and
  /// `NAME.mark` for each of those that has a mark.
  [[nodiscard]] STILLPOINT_API std::vector<std::string> signal_names() const;
  /// Returns the value that a surface's mask would read, with the same bits on every machine. Throws `NotFound` for an
  /// unknown name.
  [[nodiscard]] STILLPOINT_API double signal(std::string_view name, const Coordinates& where) const;
  STILLPOINT_API void signals(std::string_view name, std::span<const Coordinates> places,
                              std::span<double> values) const;

  /// Returns the sea, the lake or the river at a location.
  [[nodiscard]] STILLPOINT_API Water water(const Coordinates& where) const;
  STILLPOINT_API void waters(std::span<const Coordinates> places, std::span<Water> waters) const;

  /// Returns the rivers of a `drainage` layer in a region, if their catchment is at least `min_catchment` square
  /// meters. They run on through lakes. Throws `Error` if they are more than about 130,000 km long in all.
  [[nodiscard]] STILLPOINT_API std::vector<Reach> rivers(const Region& region, double min_catchment = 0.0) const;

  /// Returns the rocks and plants within `radius` meters of a location, measured along the datum. Throws `Error` if the
  /// scatter rules could produce more than 4,194,304 instances within that radius. It leaves out plants that are less
  /// than `min_size` meters high and rocks that are less long, which is much faster than discarding them afterward.
  [[nodiscard]] STILLPOINT_API std::vector<ScatterInstance> scatter(const Coordinates& center, double radius,
                                                                    double min_size = 0.0) const;

  /// Returns the body's scatter rules, so that a `ScatterInstance::rule` is an index.
  [[nodiscard]] STILLPOINT_API std::vector<ScatterRuleInfo> scatter_rules() const;

  /// Finds where a ray first meets the ground, exactly as `World::cast` does. A ray that starts underground hits at
  /// distance 0.
  [[nodiscard]] STILLPOINT_API GroundHit cast(const GroundRay& ray) const;
  STILLPOINT_API void cast(std::span<const GroundRay> rays, std::span<GroundHit> hits) const;

  /// Triangulates a region. The vertices are at most `spacing` meters apart along the region's middle row and column.
  /// Throws `Error` if that takes more than 4,194,304 vertices.
  [[nodiscard]] STILLPOINT_API CollisionMesh collision_mesh(const Region& region, double spacing) const;

  /// Returns the motion of an object at rest at a location, in this body's spinning frame. With the default attitude,
  /// the object is upright and faces north.
  [[nodiscard]] STILLPOINT_API Motion motion(const Coordinates& where, double altitude = 0.0,
                                             const Attitude& attitude = {}, Above above = Above::surface) const;
  /// Returns the position that is `altitude` meters above a location.
  [[nodiscard]] STILLPOINT_API Position position(const Coordinates& where, double altitude = 0.0,
                                                 Above above = Above::surface) const;
  /// Converts a position to coordinates and a height above the datum.
  [[nodiscard]] STILLPOINT_API Location locate(const Position& position) const;
  /// Converts an attitude at a location to a rotation in the body's frame. With the default attitude, the result
  /// rotates x, y and z to east, north and up.
  [[nodiscard]] STILLPOINT_API Quat rotation(const Coordinates& where, const Attitude& attitude = {}) const;
  /// Converts a rotation in the body's frame to an attitude at a location. This is the inverse of `rotation`.
  [[nodiscard]] STILLPOINT_API Attitude attitude(const Coordinates& where, const Quat& rotation) const;

  /// Returns a new snapshot that has one more edit, whose id is the last of its `edits`. This snapshot, and any
  /// world that it came from, stay as they are. The two share nearly all of their memory.
  [[nodiscard]] STILLPOINT_API Ground with(const Flatten& flatten) const;
  [[nodiscard]] STILLPOINT_API Ground with(const Brush& brush) const;
  /// Throws `NotFound` if the clearing is for an instance that does not stand there.
  [[nodiscard]] STILLPOINT_API Ground with(const Clearing& clearing) const;
  /// Returns what a brush would move, without changing anything. The result's `edit` is zero.
  [[nodiscard]] STILLPOINT_API Stroke measure(const Brush& brush) const;
  /// Returns a new snapshot that lacks an edit. Throws `NotFound` if this one does not have it.
  [[nodiscard]] STILLPOINT_API Ground without(EditId edit) const;
  /// Returns the ids of the edits, oldest first.
  [[nodiscard]] STILLPOINT_API std::vector<EditId> edits() const;
  /// Describes an edit, or throws `NotFound`.
  [[nodiscard]] STILLPOINT_API EditInfo edit(EditId id) const;

  /// Returns a hash of the ground, including its edits. Two machines that get the same hash compute the same ground. On
  /// a client, the hash covers only the edits that have arrived.
  [[nodiscard]] STILLPOINT_API std::uint64_t hash() const;

 private:
  friend struct detail::GroundState;
  explicit Ground(std::shared_ptr<const detail::GroundState> state) : state_(std::move(state)) {}

  std::shared_ptr<const detail::GroundState> state_;
};

}  // namespace stillpoint

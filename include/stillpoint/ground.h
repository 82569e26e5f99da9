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

#include "stillpoint/types.h"

namespace stillpoint {

namespace detail {
struct GroundState;
}

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// What an altitude is measured from. The surface is the ground, or the sea where that is higher.
enum class Above : std::uint8_t { surface, sea, datum, ground };

/// Closed.
struct Location {
  Coordinates where{};
  double height = 0.0;  ///< Above the datum.
};

enum class SurfaceType : std::uint8_t { sand, grass, forest, snow, soil, rock };

struct Surface {
  SurfaceType type = SurfaceType::rock;
  std::array<float, 3> color{};  ///< sRGB, from 0 to 1.
};

enum class ScatterKind : std::uint8_t { rock, conifer, broadleaf, bush };

/// A rock or a plant, the same on every visit and every machine.
struct ScatterInstance {
  int rule = 0;           ///< Which of the body's `[[body.scatter]]` placed it.
  std::uint64_t key = 0;  ///< With the rule, it names this one for good.
  ScatterKind kind = ScatterKind::rock;
  int variant = 0;      ///< From 0 to 3, to choose among models.
  Position position{};  ///< On the exact ground: a plant's foot, or a rock's center.
  Quat rotation{};
  Vec3 scale{};                  ///< For a plant's model that is 1 high, or a rock's that goes from -1 to 1.
  std::array<float, 3> color{};  ///< sRGB, from 0 to 1.
};

/// `extent` meters a side, on a local metric grid. It works at the poles.
struct Square {
  Coordinates center{};
  double extent = 0.0;
};

/// Degrees, or meters on a plane. West past east crosses the antimeridian. Two that share an edge meet exactly if they
/// have as many vertices along it.
struct Bounds {
  double west = 0.0;
  double south = 0.0;
  double east = 0.0;
  double north = 0.0;
};

/// It may gain alternatives.
using Region = std::variant<Square, Bounds>;

/// A grid of triangles for another physics engine. Every vertex is on the exact ground.
struct CollisionMesh {
  Position origin{};  ///< On the ground, at the region's middle.
  Quat rotation{};    ///< From east, north and up there to the body's frame.
  int columns = 0;
  int rows = 0;
  std::vector<float> vertices{};         ///< East, north and up of the origin for each, in rows from the south-west.
  std::vector<std::uint32_t> indices{};  ///< Counter-clockwise from above.
  double error = 0.0;                    ///< All the ground is within this of the triangles.
};

struct BodyInfo {
  std::string name{};
  int parent = -1;
  bool flat = false;
  double radius = 0.0;  ///< At the equator; half the size of a plane.
  double polar_radius = 0.0;
  double gravity = 0.0;
  std::optional<double> sea_level{};
};

/// A ray against the bare ground. It passes through rocks, plants and objects, for which there is `World::cast`.
struct GroundRay {
  Position origin{};
  Vec3 direction{};  ///< It may have any length but zero.
  double range = unlimited;
  bool sea = false;  ///< Whether the ray stops at the sea's surface. Otherwise it goes on to the sea floor.
};

/// Where a `GroundRay` ended. It converts to false for a miss.
struct GroundHit {
  double distance = unlimited;
  bool sea = false;  ///< Whether it hit the sea's surface.
  Position position{};
  Vec3 normal{};
  Location location{};

  explicit operator bool() const { return distance != unlimited; }
};

/// The contents of one `.elev` file, for an application that links only the ground library, which has neither SQLite
/// nor Zstandard. The library checks and caches what it is given. Several threads may call the functions at once, for
/// as long as the ground or a view of it exists. They report failure by throwing `Error`.
struct ElevationSource {
  std::string summary{};  ///< The column `data` of the table `summary`.
  /// Returns the column `data` of the row of the table `tiles` that has this `cell`.
  std::function<std::string(std::int64_t cell)> tile{};
  /// Decompresses one Zstandard frame into `plain`, and returns the number of bytes that it wrote.
  std::function<std::size_t(std::string_view frame, std::span<std::uint8_t> plain)> decompress{};
};

struct GroundOptions {
  std::string body{};  ///< The name of the body to open. The default is the world's first.
  /// Opens the file of an elevation layer, given its path joined to the world file's folder. Without it, the full
  /// library reads the file from the disk, and the ground library rejects a world that has such a layer.
  std::function<ElevationSource(const std::string& path)> open_elevation{};
};

/// An immutable snapshot of one body's terrain, from `Ground::open` or `World::ground`. Later edits to a world do not
/// change it. It is thread-safe and cheap to copy. Positions and vectors are in the body's spinning frame.
///
/// A batch gives the same bits as single calls, many times as fast. Its two spans must be of one size.
class STILLPOINT_CLASS Ground {
 public:
  /// Opens a body of a world file or, if there is no such file, of the preset with that name. It has the file's pads
  /// and roads. The file's objects, viewpoints and server rules are not read.
  STILLPOINT_API static Ground open(const std::string& file_or_preset, const GroundOptions& options = {});
  /// The same from a world file's text. `name` stands for its path, in messages and for the files that it names.
  STILLPOINT_API static Ground from_memory(std::string_view bytes, const std::string& name = "world",
                                           const GroundOptions& options = {});

  // A move copies, so that none is ever empty.
  Ground(const Ground&) = default;
  Ground& operator=(const Ground&) = default;
  ~Ground() = default;

  /// Returns the name, size and sea level of the body that this is the ground of.
  [[nodiscard]] STILLPOINT_API BodyInfo body() const;

  /// Above the datum.
  [[nodiscard]] STILLPOINT_API double height(const Coordinates& where) const;
  STILLPOINT_API void heights(std::span<const Coordinates> places, std::span<double> heights) const;

  /// Of the ground between points `scale` meters apart.
  [[nodiscard]] STILLPOINT_API Vec3 normal(const Coordinates& where, double scale) const;
  STILLPOINT_API void normals(std::span<const Coordinates> places, double scale, std::span<Vec3> normals) const;

  [[nodiscard]] STILLPOINT_API Surface surface(const Coordinates& where) const;
  STILLPOINT_API void surfaces(std::span<const Coordinates> places, std::span<Surface> surfaces) const;

  /// All the rocks and plants within `radius` of a place, along the datum. It throws if there could be over 4,194,304.
  [[nodiscard]] STILLPOINT_API std::vector<ScatterInstance> scatter(const Coordinates& center, double radius) const;

  /// Finds where a ray first meets the ground, exactly as `World::cast` does. A ray that starts underground hits at
  /// once.
  [[nodiscard]] STILLPOINT_API GroundHit cast(const GroundRay& ray) const;
  STILLPOINT_API void cast(std::span<const GroundRay> rays, std::span<GroundHit> hits) const;

  /// With vertices at most `spacing` apart along the region's middle row and column; 4,194,304 of them at most.
  [[nodiscard]] STILLPOINT_API CollisionMesh collision_mesh(const Region& region, double spacing) const;

  /// At rest at a place, in this body's spinning frame. With no attitude, it is upright and faces north.
  [[nodiscard]] STILLPOINT_API Motion motion(const Coordinates& where, double altitude = 0.0,
                                             const Attitude& attitude = {}, Above above = Above::surface) const;
  [[nodiscard]] STILLPOINT_API Position position(const Coordinates& where, double altitude = 0.0,
                                                 Above above = Above::surface) const;
  [[nodiscard]] STILLPOINT_API Location locate(const Position& position) const;
  /// With no attitude, it turns east, north and up into the body's frame.
  [[nodiscard]] STILLPOINT_API Quat rotation(const Coordinates& where, const Attitude& attitude = {}) const;
  [[nodiscard]] STILLPOINT_API Attitude attitude(const Coordinates& where, const Quat& rotation) const;

  /// Two machines that have one hash have one ground, edits included.
  [[nodiscard]] STILLPOINT_API std::uint64_t hash() const;

 private:
  friend struct detail::GroundState;
  explicit Ground(std::shared_ptr<const detail::GroundState> state) : state_(std::move(state)) {}

  std::shared_ptr<const detail::GroundState> state_;
};

}  // namespace stillpoint

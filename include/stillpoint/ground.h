#pragma once

#include <array>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "stillpoint/types.h"

namespace stillpoint {

namespace detail {
struct WorldState;
}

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

/// One body's ground, as it was when `World::ground` gave it: later edits leave it alone. Any thread may ask it
/// anything, with no lock. Positions and vectors are in the body's spinning frame.
///
/// A batch gives the same bits as single calls, many times as fast. Its two spans must be of one size.
class STILLPOINT_CLASS Ground {
 public:
  // A move copies, so that none is ever empty.
  Ground(const Ground&) = default;
  Ground& operator=(const Ground&) = default;
  ~Ground() = default;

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
  friend struct detail::WorldState;
  struct State;
  explicit Ground(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace stillpoint

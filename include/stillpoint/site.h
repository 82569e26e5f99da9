#pragma once

#include "stillpoint/sensors.h"
#include "stillpoint/site_terrain.h"

// A Cartesian frame at any place on a body, and the sensors that work in it. See docs/sensors.md.
namespace stillpoint {

namespace detail {
struct SiteState;
}

struct SiteOptions {
  int body = 0;
  std::optional<double> height{};  ///< The origin's height above the datum. The default is the ground's.
};

/// A rock or a plant, in a site's frame. `scatter_model` gives its shape.
struct SiteInstance {
  std::uint64_t id = 0;
  ScatterKind kind = ScatterKind::rock;
  int variant = 0;
  Vec3 position{};
  Quat rotation{};
  Vec3 scale{};
  std::array<float, 3> color{};  ///< sRGB, from 0 to 1.
  int rule = 0;
};

/// Chooses what a sensor can meet besides the ground of its site's body.
struct Targets {
  bool sea = true;  ///< Whether rays stop at water: the sea, a lake or a river.
  bool scatter = true;
  bool objects = true;
  ObjectId ignore{};  ///< An object to pass through.
  /// Whether a hit on a stone of a `stones` layer has that boulder's id, which takes longer. Its class is still ground.
  bool stone_ids = false;
};

struct CastOptions {
  double range = unlimited;
  double tolerance = 0.0;  ///< This and `spread` are as for a `Ray`. With both at 0, the rays are exact.
  double spread = 0.0;
  Targets targets{};
};

/// What rays or beams met, with one element for each. Vectors are in the site's frame.
struct Returns {
  std::vector<double> distance{};  ///< It is infinite for a miss.
  std::vector<Vec3> normal{};      ///< It is zero for a miss.
  std::vector<What> what{};
  /// The `id` of a rock or a plant, or the `serial` of an object's id. It is 0 for anything else, but see `stone_ids`.
  std::vector<std::uint64_t> id{};
  std::vector<ScatterKind> kind{};  ///< It has a meaning only where `what` is `scatter`.
  std::vector<Vec3> point{};        ///< Only `scan` fills this. The coordinates of a miss are NaN.
};

struct ScanOptions {
  /// The pose at the end of the sweep. Without it, a sensor stands still on its site or on its carrier. A carrier keeps
  /// its velocities for the lidar's `period`.
  std::optional<Pose> end{};
  std::uint64_t seed = 0;  ///< Chooses the noise. Give each sweep its own, or all will have the same.
  Targets targets{};
};

struct PictureOptions {
  bool color = true;  ///< If neither this nor `radiance` is set, nothing is lit, which is several times faster.
  bool radiance = false;
  /// If this is set, the color is the radiance times this factor, as a real camera with a fixed exposure records it.
  /// Otherwise, the color is that of the `render` command, which is made to look good.
  std::optional<double> exposure{};
  bool shadows = true;
  int samples = 1;            ///< The number of samples of color and radiance along each side of a pixel, from 1 to 4.
  std::optional<Vec3> sun{};  ///< The direction toward the sun. By default, the world's clock determines it.
  bool sea = true;            ///< Whether the depth, the normals and the labels stop at water.
  ObjectId unseen{};          ///< An object to leave out, with its shadow.
  bool stone_ids = false;     ///< As in `Targets`.
};

/// What a camera recorded. The pixels are in rows, starting with the top row.
struct Picture {
  std::vector<std::uint8_t> color{};  ///< sRGB, with three bytes per pixel.
  /// Linear red, green and blue, where 1 is a white matte surface that faces the sun in space.
  std::vector<float> radiance{};
  std::vector<float> depth{};   ///< Meters along the camera's z axis, or infinity.
  std::vector<float> normal{};  ///< Three numbers per pixel, in the site's frame.
  std::vector<What> what{};
  std::vector<std::uint64_t> id{};  ///< This and `kind` are as in `Returns`.
  std::vector<ScatterKind> kind{};
};

struct HorizonOptions {
  double spread = 1e-3;  ///< The greatest error of an elevation, in radians.
  Targets targets{.scatter = false, .objects = false};
};

struct SunlightOptions {
  std::optional<Vec3> sun{};  ///< The direction toward the sun. By default, the world's clock determines it.
  double spread = 1e-3;       ///< The greatest error of the horizon's elevation, in radians.
  Targets targets{};
};

/// A Cartesian frame whose x, y and z are east, north and up at its origin, in meters. The frame is fixed to its body,
/// and its axes are straight, so a globe's ground curves down from them. A site keeps its world alive, and always sees
/// the world's present objects and edits. It is thread-safe and cheap to copy.
///
/// Large batches use the world's `threads`. No result depends on their number, or on the order of a batch. On a client,
/// every query but `render` throws `Pending` if it needs data that has not arrived from the server.
class STILLPOINT_CLASS Site {
 public:
  STILLPOINT_API Site(const World& world, const Coordinates& where, const SiteOptions& options = {});

  // Moving a `Site` copies it, so an instance is never empty.
  Site(const Site&) = default;
  Site& operator=(const Site&) = default;
  ~Site() = default;

  // The frame.

  /// Returns the origin's coordinates and height.
  [[nodiscard]] STILLPOINT_API Location origin() const;
  /// Converts a pose in the site to the motion of an object at rest there, in the body's spinning frame, and back.
  [[nodiscard]] STILLPOINT_API Motion motion(const Pose& pose = {}) const;
  [[nodiscard]] STILLPOINT_API Pose pose(const Motion& motion) const;
  /// These convert points of the site to coordinates with heights above the datum, and back.
  [[nodiscard]] STILLPOINT_API std::vector<Location> locations(std::span<const Vec3> points) const;
  [[nodiscard]] STILLPOINT_API std::vector<Vec3> points(std::span<const Location> locations) const;
  /// Returns the acceleration of an object at rest at a point, which is gravity less the effect of the body's spin.
  [[nodiscard]] STILLPOINT_API Vec3 gravity(const Vec3& point = {}) const;

  // The ground.

  /// Returns the z at which the exact ground has this x and y. Throws `Error` if there is no ground there.
  [[nodiscard]] STILLPOINT_API double height(double east, double north) const;
  [[nodiscard]] STILLPOINT_API std::vector<double> heights(std::span<const EastNorth> places) const;
  /// A grid may have up to 268,435,456 points.
  [[nodiscard]] STILLPOINT_API std::vector<double> heights(const SiteGrid& grid) const;
  /// Returns the rocks and plants whose x and y are within `radius` of `center`.
  [[nodiscard]] STILLPOINT_API std::vector<SiteInstance> scatter(double radius, const EastNorth& center = {}) const;

  // Catalogs, maps and other simulators. See docs/site-terrain.md.

  /// These return the craters or the boulders whose centers are within `radius` of `center` along the ground, and whose
  /// diameters are at least `min_diameter`, largest first. They throw `Error` if there are too many to list.
  [[nodiscard]] STILLPOINT_API std::vector<Crater> craters(double radius, double min_diameter,
                                                           const EastNorth& center = {}) const;
  [[nodiscard]] STILLPOINT_API std::vector<Boulder> boulders(double radius, double min_diameter,
                                                             const EastNorth& center = {}) const;
  /// Returns maps of height, slope and roughness. They may have up to 67,108,864 points.
  [[nodiscard]] STILLPOINT_API SiteMap map(const MapOptions& options) const;
  /// Writes a world for MuJoCo if the path ends in .xml, or for Gazebo if it ends in .sdf. What that file refers to
  /// goes in a folder beside it. Throws `FileError` if that would replace anything but an earlier export.
  STILLPOINT_API void export_to(const std::string& path, const ExportOptions& options) const;

  // Sensors.

  /// Casts a ray for each direction. Give an origin for each, or one for all.
  [[nodiscard]] STILLPOINT_API Returns cast(std::span<const Vec3> origins, std::span<const Vec3> directions,
                                            const CastOptions& options = {}) const;
  /// Runs one sweep of a lidar.
  [[nodiscard]] STILLPOINT_API Returns scan(const Lidar& lidar, const Pose& pose,
                                            const ScanOptions& options = {}) const;
  /// Takes a picture with the ray caster.
  [[nodiscard]] STILLPOINT_API Picture render(const Pinhole& camera, const Pose& pose,
                                              const PictureOptions& options = {}) const;

  // The sun.

  /// Returns the unit vector toward the sun at the world's present time.
  [[nodiscard]] STILLPOINT_API Vec3 sun() const;
  /// Returns the elevation of the horizon at each azimuth, as seen from a point. Azimuths are clockwise from the site's
  /// y axis, and elevations are up from its horizontal plane.
  [[nodiscard]] STILLPOINT_API std::vector<double> horizon(const Vec3& point, std::span<const double> azimuths,
                                                           const HorizonOptions& options = {}) const;
  /// Returns the share of the sun's disc that each point sees, from 0 to 1.
  [[nodiscard]] STILLPOINT_API std::vector<double> sunlight(std::span<const Vec3> points,
                                                            const SunlightOptions& options = {}) const;

 private:
  friend struct detail::SiteState;

  std::shared_ptr<const detail::SiteState> state_;
};

}  // namespace stillpoint

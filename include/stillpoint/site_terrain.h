#pragma once

#include <string>
#include <vector>

#include "stillpoint/ground.h"

// The catalogs, the maps and the tiles that a `Site` makes of its terrain. See docs/site-terrain.md.
namespace stillpoint {

/// A horizontal position or size in a site. This struct is closed.
struct EastNorth {
  double east = 0.0;
  double north = 0.0;
};

/// Evenly spaced points in a site's horizontal plane, in rows from the southwest corner.
struct SiteGrid {
  EastNorth corner{};
  double spacing = 1.0;
  int columns = 0;
  int rows = 0;
};

/// A crater of a `craters` layer.
struct Crater {
  std::uint64_t id = 0;
  Vec3 position{};        ///< The ground at its center, in the site's frame.
  Location location{};    ///< The same point on the body.
  double diameter = 0.0;  ///< From rim to rim.
  double depth = 0.0;     ///< From the rim to the floor, as it would be on flat ground with no other crater over it.
  double age = 0.0;       ///< From 0 for a fresh crater to 1 for the most worn.
};

/// A stone of a `stones` layer, or a rock of a scatter rule.
struct Boulder {
  std::uint64_t id = 0;
  Vec3 position{};        ///< The ground under its center, in the site's frame.
  Location location{};    ///< The same point on the body.
  double diameter = 0.0;  ///< That of a circle with the area of its outline, as seen from above.
  double height = 0.0;    ///< The height of its top above `position`.
  bool scatter = false;   ///< Whether it is a rock of a scatter rule. A stone is part of the ground's height.
};

struct MapOptions {
  EastNorth extent{};       ///< The width and the length of the map. They are rounded up to whole steps.
  double resolution = 1.0;  ///< The distance between samples.
  EastNorth center{};
  bool rocks = true;  ///< Whether the surface includes the boulders of `Site::boulders`, of every size.
  /// The diameter of the disc over which slope and roughness are measured, from 2 to 1,024 times the resolution. Zero
  /// means the smallest.
  double baseline = 0.0;
};

/// Rasters of a site. Each has one element for each point of `grid`, but in rows from the northwest corner, as in an
/// image.
struct SiteMap {
  SiteGrid grid{};
  std::vector<double> height{};     ///< The surface's z in the site's frame.
  std::vector<double> elevation{};  ///< The surface's height above the datum.
  /// The angle in degrees between the local horizontal and the plane that best fits the surface over the baseline.
  std::vector<double> slope{};
  std::vector<double> roughness{};       ///< The root mean square distance of the surface from that plane.
  std::string crs{};                     ///< The coordinate reference system, as a PROJ string. It is empty on a plane.
  std::array<double, 6> geotransform{};  ///< From pixels to that system's meters, in GDAL's order.
};

/// How rocks and plants go into another simulator's terrain.
enum class Rocks : std::uint8_t {
  hulls,  ///< Plants and the larger scatter rocks are convex hulls. Smaller rocks and stones are in the heights.
  baked,  ///< All boulders are in the heights, which rounds them off to the resolution. There are no plants.
  none,   ///< The heights are those of the bare ground, without even its stones.
};

struct TerrainOptions {
  double resolution = 0.1;       ///< The distance between heights.
  std::optional<Rocks> rocks{};  ///< The default is `hulls` in an export, and `baked` in a `TileStream`.
  /// The length of the smallest rock that gets a hull. The default is a quarter of the resolution or, in an export, as
  /// much more as keeps the rocks' hulls to 4,000.
  std::optional<double> min_size{};
};

/// The convex hull of a rock, or of a bush, a trunk or a crown.
struct Hull {
  std::uint64_t id = 0;  ///< The id of the rock or the plant.
  Vec3 position{};
  std::vector<float> vertices{};         ///< Three numbers per vertex, in meters from `position` on the site's axes.
  std::vector<std::uint32_t> indices{};  ///< Three per triangle, counterclockwise when seen from outside.
  std::array<float, 3> color{};          ///< sRGB, from 0 to 1.
};

/// A rectangle of a site, in the form that a physics engine takes.
struct Terrain {
  SiteGrid grid{};
  std::vector<double> heights{};       ///< The z at each point of the grid.
  std::vector<std::uint8_t> colors{};  ///< The ground's color at each point, as three bytes of sRGB.
  std::vector<Hull> hulls{};
  Vec3 gravity{};  ///< At the middle of the rectangle. Far from the site's origin, it leans toward the origin.
};

struct ExportOptions {
  EastNorth extent{};  ///< The width and the length. They are rounded up to whole steps.
  EastNorth center{};
  TerrainOptions terrain{};
  bool overwrite = false;  ///< Whether to replace files even if they are not from an earlier export.
};

}  // namespace stillpoint

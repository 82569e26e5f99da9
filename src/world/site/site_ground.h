#pragma once

#include "base/workers.h"
#include "stillpoint/site_terrain.h"
#include "world/query/site_frame.h"

namespace stillpoint::engine {

/// One snapshot of a body's ground, as a site sees it. Catalogs, maps and terrain for other simulators are made from
/// it.
struct SiteGround {
  const Ground& ground;
  std::size_t body;
  const SiteFrame& frame;
  const Workers& workers;

  [[nodiscard]] Vec3 point_of(const Location& location) const {
    const glm::dvec3 point = frame.from_body(ground.shape().point(location));
    return {point.x, point.y, point.z};
  }
  [[nodiscard]] Location location_of(const glm::dvec3& point) const {
    return ground.shape().locate(frame.to_body(point));
  }
  /// Returns the site of the ground that has this x and y. Throws an `Error` if there is no ground there.
  [[nodiscard]] Site site_at(const EastNorth& place) const;
  /// Returns a disc of the datum that holds the sites of all the ground within a distance of a place, in x and y.
  [[nodiscard]] std::pair<Site, double> disc_around(const EastNorth& place, double radius) const;

  /// Returns the z of the surface at each point of a grid, with or without the stones and the scatter rocks. It
  /// leaves out the scatter rocks whose length is `too_long` or more.
  [[nodiscard]] std::vector<double> heights(const SiteGrid& grid, bool rocks, float too_long = HUGE_VALF) const;
};

inline glm::dvec2 grid_point(const SiteGrid& grid, std::size_t index) {
  return glm::dvec2(grid.corner.east, grid.corner.north) +
         glm::dvec2(index % grid.columns, index / grid.columns) * grid.spacing;
}

inline EastNorth grid_size(const SiteGrid& grid) {
  return {(grid.columns - 1) * grid.spacing, (grid.rows - 1) * grid.spacing};
}

inline EastNorth grid_center(const SiteGrid& grid) {
  return {grid.corner.east + grid_size(grid).east / 2, grid.corner.north + grid_size(grid).north / 2};
}

/// Returns the grid of this spacing around a center that just covers an extent. Throws an `Error` if a number is out of
/// range, or if the grid has more than `max_points`.
SiteGrid covering_grid(const EastNorth& center, const EastNorth& extent, double spacing, double max_points);

}  // namespace stillpoint::engine

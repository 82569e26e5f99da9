#include "world/site/site_ground.h"

#include "base/checks.h"
#include "base/errors.h"
#include "world/query/scatter_rays.h"

namespace stillpoint::engine {
namespace {

/// Raises each height to the top of any scatter rock over its point, unless that rock is `too_long`.
void raise_to_rocks(const Ground& ground, const SiteFrame& frame, std::span<const glm::dvec2> points, float too_long,
                    std::span<double> heights) {
  double largest = 0.0;
  for (const ScatterRule& rule : ground.definition().scatter) {
    if (rule.kind == ScatterKind::rock) largest = std::max(largest, rule.size.high);
  }
  if (largest == 0.0) return;
  // A rock at the top of a steep slope may overhang lower ground.
  const double above = 2.0 * largest;
  std::vector<Ray> rays;
  rays.reserve(points.size());
  for (std::size_t k = 0; k < points.size(); ++k)
    rays.push_back({frame.to_body(glm::dvec3(points[k], heights[k] + above)), -frame.body_from_site[2], above});
  std::vector<std::optional<ScatterHit>> hits(rays.size());
  cast_at_scatter(ground, rays, hits, ScatterQuery::nearest_rock);
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::optional<ScatterHit>& hit = hits[k];
    if (hit && hit->instance.size < too_long) heights[k] += above - hit->distance;
  }
}

}  // namespace

Site SiteGround::site_at(const EastNorth& place) const {
  const glm::dvec2 point(place.east, place.north);
  double up = 0.0;
  frame.ground_heights(ground, {&point, 1}, {&up, 1});
  return location_of({point, up}).site;
}

std::pair<Site, double> SiteGround::disc_around(const EastNorth& place, double radius) const {
  // Distances along the datum differ a little from the site's, the more so where the site's axes lean.
  const double lean = std::min(
      (std::hypot(place.east, place.north) + std::min(radius, 1e9) + max_height) * ground.shape().curvature(), 0.5);
  return {site_at(place), radius * (1.0 + 2.0 * lean)};
}

std::vector<double> SiteGround::heights(const SiteGrid& grid, bool rocks, float too_long) const {
  const Ground surface = rocks ? ground : ground.without_stones();
  std::vector<double> all(static_cast<std::size_t>(grid.columns) * grid.rows);
  workers.for_each_part(all.size(), [&](std::size_t start, std::size_t size) {
    std::vector<glm::dvec2> points(size);
    for (std::size_t k = 0; k < size; ++k) points[k] = grid_point(grid, start + k);
    const std::span part = std::span(all).subspan(start, size);
    frame.ground_heights(surface, points, part);
    if (rocks) raise_to_rocks(ground, frame, points, too_long, part);
  });
  return all;
}

SiteGrid covering_grid(const EastNorth& center, const EastNorth& extent, double spacing, double max_points) {
  check_range("the resolution", spacing, 1e-3, 1e7);
  check_length("the center", {center.east, center.north, 0.0}, 1e9);
  const auto points = [&](double side) {
    return std::ceil(check_range("the extent", side, spacing, 1e9) / spacing - 1e-6) + 1.0;
  };
  const glm::dvec2 size(points(extent.east), points(extent.north));
  if (size.x * size.y > max_points) {
    throw_error(
        "that is {:.0f} by {:.0f} samples, past the limit of {:.0f} in all: give a smaller extent or a coarser "
        "resolution",
        size.x, size.y, max_points);
  }
  const glm::dvec2 half = (size - 1.0) * spacing / 2.0;
  return {{center.east - half.x, center.north - half.y}, spacing, static_cast<int>(size.x), static_cast<int>(size.y)};
}

}  // namespace stillpoint::engine

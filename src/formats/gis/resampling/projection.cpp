#include "formats/gis/resampling/projection.h"

#include "base/space/trigonometry.h"

namespace stillpoint::engine::gis {

Projection::Projection(const Raster& raster, double middle)
    : raster_(raster), pixel_from_crs_(glm::inverse(raster.crs_from_pixel)), middle_(middle) {
  if (raster.placement != Raster::Placement::crs) return;
  const OGRSpatialReference degrees =
      raster.earth ? crs_from("EPSG:4326") : degrees_on(raster.crs.GetSemiMajor(), raster.crs.GetSemiMinor());
  crs_from_degrees_.emplace(degrees, raster.crs);
  degrees_from_crs_.emplace(raster.crs, degrees);
  if (raster.crs.IsGeographic() != 0) pole_ = pi / 2 / raster.crs.GetAngularUnits();
  if (raster.datum == Raster::Datum::other) {
    vertical_transform_.emplace(crs_from("EPSG:4979"), raster.full_crs, true);
    vertical_unit_ = std::copysign(raster.full_crs.GetTargetLinearUnits("VERT_CS"), raster.has_depths ? -1.0 : 1.0);
  }
  find_period();
}

void Projection::find_period() {
  // The test points lie on three meridians 30 degrees apart, at two latitudes. One of the two steps between the
  // meridians may cross the projection's seam, so the smaller step is used.
  std::array<glm::dvec3, 6> points{};
  for (int k = 0; k < 6; ++k) points[k] = Shape::sphere(1.0).site({k < 3 ? 10.0 : -40.0, k % 3 * 30.0 + 7.0}).at;
  globe_to_pixels(points);
  const double step = std::min(std::abs(points[1].x - points[0].x), std::abs(points[2].x - points[1].x));
  for (int k = 0; k < 3; ++k) {
    if (!(std::abs(points[k].x - points[k + 3].x) + std::abs(points[k].y - points[0].y) < 1e-4 * step)) return;
  }
  period_ = 12.0 * step;
  if (std::abs(period_ - std::round(period_)) < 0.05) period_ = std::round(period_);
}

void Projection::to_pixels(std::span<glm::dvec3> points) const {
  if (const std::optional<LocalGrid>& grid = raster_.plane_grid) {
    for (glm::dvec3& point : points) point = grid->site(point);
  }
  if (crs_from_degrees_) return globe_to_pixels(points);
  for (glm::dvec3& point : points) {
    const glm::dvec2 coordinates = raster_.local_grid ? raster_.local_grid->point(point) : glm::dvec2(point);
    point = {pixel_from_crs_ * (coordinates - raster_.origin), 0.0};
  }
}

std::vector<glm::dvec3> Projection::sites_of(std::span<const glm::dvec2> pixels) const {
  std::vector<glm::dvec3> points;
  for (const glm::dvec2& pixel : pixels) {
    glm::dvec3& point = points.emplace_back(raster_.origin + raster_.crs_from_pixel * pixel, 0.0);
    point.y = std::clamp(point.y, -pole_, pole_);
    if (raster_.local_grid) point = raster_.local_grid->site(point);
  }
  if (!degrees_from_crs_) return points;
  degrees_from_crs_->apply(points);
  for (glm::dvec3& point : points) {
    if (std::isnan(point.x)) continue;
    const Site site = Shape::sphere(1.0).site({std::clamp(point.y, -90.0, 90.0), point.x});
    point = glm::normalize(site.at * glm::dvec3(1.0, 1.0, raster_.latitude_factor));
    if (raster_.plane_grid) point = {raster_.plane_grid->point(point), 0.0};
  }
  return points;
}

void Projection::globe_to_pixels(std::span<glm::dvec3> points) const {
  for (glm::dvec3& point : points) {
    const Coordinates where = Shape::sphere(1.0).coordinates({point / glm::dvec3(1.0, 1.0, raster_.latitude_factor)});
    point = {where.lon, where.lat, 0.0};
  }
  std::vector<glm::dvec3> lifted(points.begin(), vertical_transform_ ? points.end() : points.begin());
  if (vertical_transform_) vertical_transform_->apply(lifted);
  if (crs_from_degrees_) crs_from_degrees_->apply(points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    glm::dvec2 pixel = pixel_from_crs_ * (glm::dvec2(points[k]) - raster_.origin);
    if (period_ > 0.0) pixel.x -= period_ * std::round((pixel.x - middle_) / period_);
    points[k] = {pixel, vertical_transform_ ? lifted[k].z * vertical_unit_ : 0.0};
    if (std::isnan(points[k].x + points[k].y + points[k].z)) points[k] = glm::dvec3(NAN);
  }
}

std::vector<glm::dvec2> Projection::meters_at(std::span<const glm::dvec2> pixels) const {
  // On a plane the sizes are exact, so that nodes can fall on a heightmap's samples.
  if (raster_.placement == Raster::Placement::plane)
    return {pixels.size(), glm::dvec2(glm::length(raster_.crs_from_pixel[0]), glm::length(raster_.crs_from_pixel[1]))};
  // The sizes are measured over a tenth of a pixel, because a whole pixel may span a large part of the body.
  std::vector<glm::dvec2> corners;
  for (const glm::dvec2& pixel : pixels)
    corners.insert(corners.end(), {pixel, {pixel.x + 0.1, pixel.y}, {pixel.x, pixel.y + 0.1}});
  const std::vector<glm::dvec3> points = sites_of(corners);
  std::vector<glm::dvec2> meters;
  for (std::size_t k = 0; k < points.size(); k += 3) {
    meters.push_back(glm::dvec2(glm::distance(points[k], points[k + 1]), glm::distance(points[k], points[k + 2])) *
                     (10.0 * (raster_.plane_grid ? 1.0 : raster_.radius)));
  }
  return meters;
}

}  // namespace stillpoint::engine::gis

#pragma once

#include "formats/gis/raster/raster.h"

namespace stillpoint::engine::gis {

/// Converts between sites and the pixel coordinates of a raster's grid, which extends past the raster's edges. Sites
/// are unit vectors on a globe, and meters on a plane. Whole pixel coordinates are the centers of pixels. Only one
/// thread may use it at a time.
class Projection {
 public:
  /// If the grid wraps around the body, a site maps to the column nearest to `middle`. Do not construct two projections
  /// of one raster concurrently, because GDAL modifies a CRS even when it only reads it. No other member uses the
  /// raster's CRS.
  Projection(const Raster& raster, double middle);

  /// Converts sites to pixels in place. Where PROJ converts the vertical datum, z becomes the height of the ellipsoid
  /// in the raster's datum. A site outside the projection's domain becomes NaN.
  void to_pixels(std::span<glm::dvec3> points) const;
  /// Returns the sites of pixels. A pixel beyond a pole maps to the pole.
  [[nodiscard]] std::vector<glm::dvec3> sites_of(std::span<const glm::dvec2> pixels) const;

  /// Returns the number of columns in one turn of longitude if each column has a single longitude, and otherwise zero.
  [[nodiscard]] double period() const { return period_; }
  /// Returns the width and the height in meters of each pixel, or NaN for a pixel that is off the body.
  [[nodiscard]] std::vector<glm::dvec2> meters_at(std::span<const glm::dvec2> pixels) const;

 private:
  void find_period();
  /// This takes sites of the raster's own globe, even if the import is for a plane.
  void globe_to_pixels(std::span<glm::dvec3> points) const;

  const Raster& raster_;
  glm::dmat2 pixel_from_crs_;
  // These convert degrees to and from the raster's CRS. They are absent for a raster that has no CRS.
  std::optional<CoordinateTransform> crs_from_degrees_;
  std::optional<CoordinateTransform> degrees_from_crs_;
  /// This converts ellipsoidal heights to the raster's vertical datum.
  std::optional<CoordinateTransform> vertical_transform_;
  double vertical_unit_ = 1.0;
  double middle_;
  double period_ = 0.0;
  double pole_ = HUGE_VAL;  ///< The latitude of the pole in the units of a geographic CRS.
};

}  // namespace stillpoint::engine::gis

#pragma once

#include "formats/gis/raster.h"

namespace stillpoint::engine::gis {

/// Between sites, which are unit vectors on a globe and meters on a plane, and the pixels of a raster's grid, which
/// goes on past its edges. Whole numbers are the centers of pixels. It serves one thread at a time.
class Projection {
 public:
  /// Where the grid goes round the body, it takes the columns that are nearest to `middle`. Make those of one raster in
  /// turn: GDAL changes a CRS even to read it, so no other call here uses the raster's.
  Projection(const Raster& raster, double middle);

  /// The third number becomes the height of the ellipsoid in the raster's datum, where PROJ converts that. All become
  /// NaN for a site that the projection does not reach.
  void to_pixels(std::span<glm::dvec3> points) const;
  /// The third number is left out. A pixel past a pole is at the pole.
  void to_sites(std::span<glm::dvec3> points) const;

  /// The columns in one turn of longitude, if each has one longitude; otherwise zero.
  [[nodiscard]] double period() const { return period_; }
  /// Along the rows and the columns, at each of the pixels. NaN off the body.
  [[nodiscard]] std::vector<glm::dvec2> meters_at(std::span<const glm::dvec2> pixels) const;

 private:
  void find_period();
  /// This takes sites of the raster's own globe, even if the import is for a plane.
  void globe_to_pixels(std::span<glm::dvec3> points) const;

  const Raster& raster_;
  glm::dmat2 pixel_from_crs_;
  // These two are absent for a raster that has no CRS.
  std::optional<Conversion> forth_;
  std::optional<Conversion> back_;
  std::optional<Conversion> lift_;
  double lift_unit_ = 1.0;
  double middle_;
  double period_ = 0.0;
  double pole_ = HUGE_VAL;  ///< Its latitude, in a CRS that has them.
};

}  // namespace stillpoint::engine::gis

#pragma once

#include <gdal_priv.h>

#include "base/range.h"
#include "base/space/shape.h"
#include "formats/gis/crs.h"
#include "formats/gis/decoded_grid.h"
#include "formats/gis/import_options.h"
#include "formats/gis/local_grid.h"
#include "formats/gis/planetary.h"

namespace stillpoint::engine::gis {

/// Pixels from `low` up to, but without, `high`.
struct Window {
  glm::ivec2 low{0};
  glm::ivec2 high{0};

  [[nodiscard]] glm::ivec2 size() const { return high - low; }
  [[nodiscard]] bool empty() const { return high.x <= low.x || high.y <= low.y; }
  [[nodiscard]] Window within(const Window& other) const {
    return {glm::max(low, other.low), glm::min(high, other.high)};
  }
  [[nodiscard]] Window moved(const glm::ivec2& by) const { return {low + by, high + by}; }
};

/// One file of heights: where it lies, and what its numbers mean. It is not kept open.
struct Raster {
  enum class Datum : std::uint8_t {
    as_given,   ///< They go into the pyramid as they are.
    ellipsoid,  ///< They are to be above the geoid, and are not.
    other,      ///< The same, and PROJ converts them.
  };

  /// What the raster's coordinates are.
  enum class Placement : std::uint8_t {
    crs,         ///< Those of `crs`.
    local_grid,  ///< Those of `local_grid`.
    plane,       ///< Meters east and north on a plane.
  };

  /// Throws an `Error` for what is no placed raster of heights. It must not outlive the store.
  Raster(std::string name, const ImportOptions& options, SampleStore& store, const Tell& tell);

  /// Reads all of it, to find what marks its voids and whether its numbers are radii. Throws if it cannot be read, or
  /// has heights past the limit. Gives what there is to tell, and whether each is a warning.
  std::vector<std::pair<std::string, bool>> scan(const ImportOptions& options);

  [[nodiscard]] Shape globe() const { return earth ? Shape::wgs84() : Shape::sphere(radius); }
  /// For a text grid or a RAW file, the dataset has no numbers, but only what lies beside the file, such as its CRS.
  [[nodiscard]] GDALDatasetUniquePtr open() const;
  /// In meters, into rows that are `stride` apart. Voids are left as they were.
  void read(GDALDataset& dataset, const Window& window, float* to, int stride) const;

  std::string path;
  int band = 1;
  glm::ivec2 size{0};
  /// A pixel's center is at `first + steps * pixel`, in the system's coordinates.
  glm::dvec2 first{0.0};
  glm::dmat2 steps{1.0};
  OGRSpatialReference crs;  ///< Horizontal alone.
  OGRSpatialReference whole_crs;
  /// The tangent of a site's latitude over that of the latitude in `crs`.
  double latitude_factor = 1.0;
  std::optional<LocalGrid> local_grid;
  /// Takes a raster of a globe to a plane, if that is what the import is for.
  std::optional<LocalGrid> plane_grid;
  double radius = 0.0;
  bool earth = true;
  Placement placement = Placement::crs;
  Datum datum = Datum::as_given;

  /// A height is `number * scale + offset`.
  double scale = 1.0;
  double offset = 0.0;
  bool has_depths = false;    ///< Those two turn them over already.
  bool signed_bytes = false;  ///< Before 3.7, GDAL gives them as unsigned ones.
  std::vector<double> voids;
  double sea_depth = 0.0;
  Range heights = Range::none();  ///< Known once it is scanned.
  /// For each row, how many columns apart its nodes may be for its crests to keep their height. Known once it is
  /// scanned.
  std::vector<float> row_detail;

 private:
  void place(GDALDataset& dataset, const PlanetaryLabel& label, const ImportOptions& options, const Tell& tell);
  void place_heightmap(const ImportOptions& options);
  /// Sets `crs` and `latitude_factor` from `whole_crs`, and makes longitudes grow to the east.
  void choose_axes(bool centric, std::optional<double> polar_ratio, const Tell& tell);
  void scale_coordinates(const glm::dvec2& factors);
  void choose_range(GDALRasterBand& own, const Range& range, const Tell& tell);
  void choose_datum(GDALDataset& dataset, const ImportOptions& options, const Tell& tell);
  void choose_unit(GDALRasterBand& own, const PlanetaryLabel& label, const ImportOptions& options, const Tell& tell);
  /// With NaN for each pixel that the file marks as absent.
  void read_numbers(GDALDataset& dataset, const Window& window, std::vector<double>& numbers) const;

  const SampleStore& store_;
  std::optional<DecodedGrid> decoded_;
  bool is_own_format_ = false;  ///< Whether it is a text grid or a RAW file, which GDAL does not read for us.
};

}  // namespace stillpoint::engine::gis

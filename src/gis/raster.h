#pragma once

#include <gdal_priv.h>

#include "gis/crs.h"
#include "gis/import_options.h"
#include "space/shape.h"
#include "terrain/range.h"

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

  /// Throws an `Error` for what is no placed raster of heights.
  Raster(std::string name, const ImportOptions& options, const Tell& tell);

  /// Reads all of it, to find what marks its voids and whether its numbers are radii. Throws if it cannot be read, or
  /// has heights past the limit. Gives what there is to tell, and whether each is a warning.
  std::vector<std::pair<std::string, bool>> scan(const ImportOptions& options);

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
  bool earth = true;
  double radius = 0.0;
  Datum datum = Datum::as_given;

  /// A height is `number * scale + offset`.
  double scale = 1.0;
  double offset = 0.0;
  bool has_depths = false;    ///< Those two turn them over already.
  bool signed_bytes = false;  ///< Before 3.7, GDAL gives them as unsigned ones.
  std::vector<double> voids;
  double sea_depth = 0.0;
  Range heights = Range::none();  ///< Known once it is scanned.

 private:
  void place(GDALDataset& dataset, const ImportOptions& options, const Tell& tell);
  void choose_datum(GDALDataset& dataset, const ImportOptions& options, const Tell& tell);
  void choose_unit(GDALRasterBand& own, const ImportOptions& options, const Tell& tell);
  /// With NaN for what its mask hides.
  void read_numbers(GDALDataset& dataset, const Window& window, std::vector<double>& numbers) const;
};

}  // namespace stillpoint::engine::gis

#pragma once

#include <deque>

#include <gdal_priv.h>

#include "base/range.h"
#include "base/space/shape.h"
#include "formats/gis/crs.h"
#include "formats/gis/import_options.h"
#include "formats/gis/raster/decoded_grid.h"
#include "formats/gis/raster/local_grid.h"
#include "formats/gis/raster/planetary.h"

namespace stillpoint::engine::gis {

/// A rectangle of pixels that includes `low` and excludes `high`.
struct Window {
  glm::ivec2 low{0};
  glm::ivec2 high{0};

  [[nodiscard]] glm::ivec2 size() const { return high - low; }
  [[nodiscard]] bool empty() const { return high.x <= low.x || high.y <= low.y; }
  [[nodiscard]] Window intersection(const Window& other) const {
    return {glm::max(low, other.low), glm::min(high, other.high)};
  }
  [[nodiscard]] Window translated(const glm::ivec2& by) const { return {low + by, high + by}; }
};

/// Describes one input file: where it lies, and how its samples convert to heights. The file is not kept open.
struct Raster {
  /// How the raster's heights relate to the heights that the `.elev` file stores.
  enum class Datum : std::uint8_t {
    as_given,   ///< The heights are stored unchanged.
    ellipsoid,  ///< The heights are above the ellipsoid, so the geoid is subtracted.
    other,      ///< PROJ converts the heights to the ellipsoid, and then the geoid is subtracted.
  };

  /// The system that the raster's coordinates are in.
  enum class Placement : std::uint8_t {
    crs,         ///< They are in `crs`.
    local_grid,  ///< They are in `local_grid`.
    plane,       ///< They are meters east and north on a plane.
  };

  /// Reads the file's metadata. Throws an `Error` if the file holds no heights or cannot be positioned. The options
  /// and the store must outlive the raster.
  Raster(std::string name, const ImportOptions& options, SampleStore& store, const Notifier& notify);

  /// Reads every pixel, to find undeclared nodata values and to detect samples that are radii. Throws an `Error` if the
  /// file cannot be read, or has heights beyond the limit.
  void scan(const Notifier& notify);

  [[nodiscard]] Shape globe() const { return earth ? Shape::wgs84() : Shape::sphere(radius); }
  /// Opens the file. For a text grid or a RAW file, the dataset has no samples, and holds only the metadata from
  /// sidecar files, such as the CRS.
  [[nodiscard]] GDALDatasetUniquePtr open() const;
  /// Reads a window of heights in meters, into rows that are `stride` apart. The elements for voids are left unchanged.
  void read(GDALDataset& dataset, const Window& window, float* to, int stride) const;

  std::string path;
  int band = 1;
  glm::ivec2 size{0};
  /// A pixel's center is at `origin + crs_from_pixel * pixel`, in the raster's coordinates.
  glm::dvec2 origin{0.0};
  glm::dmat2 crs_from_pixel{1.0};
  OGRSpatialReference crs;  ///< The horizontal part of `full_crs`, with east as its first axis.
  OGRSpatialReference full_crs;
  /// The tangent of a site's latitude, divided by the tangent of the same point's latitude in `crs`.
  double latitude_factor = 1.0;
  std::optional<LocalGrid> local_grid;
  /// Projects a raster of a globe onto a plane, if the import is for a plane.
  std::optional<LocalGrid> plane_grid;
  double radius = 0.0;
  bool earth = true;
  Placement placement = Placement::crs;
  Datum datum = Datum::as_given;

  /// A height is `number * scale + offset`.
  double scale = 1.0;
  double offset = 0.0;
  bool has_depths = false;    ///< Whether the samples are depths. `scale` and `offset` already negate them.
  bool signed_bytes = false;  ///< GDAL before 3.7 returns signed bytes as unsigned ones.
  std::vector<double> nodata_values;
  Range heights = Range::none();  ///< `scan` sets this.
  /// For each row, the largest node spacing, in columns, at which its crests keep their height. `scan` sets this.
  std::vector<float> row_node_spacing;

 private:
  void georeference(GDALDataset& dataset, const PlanetaryLabel& label, const Notifier& notify);
  void georeference_heightmap();
  /// Sets `crs` and `latitude_factor` from `full_crs`, and makes longitudes grow to the east.
  void choose_axes(bool centric, std::optional<double> polar_ratio, const Notifier& notify);
  void scale_coordinates(const glm::dvec2& factors);
  void choose_range(GDALRasterBand& raster_band, GDALDataType type, const Range& range, const Notifier& notify);
  void choose_datum(GDALDataset& dataset, const Notifier& notify);
  void choose_unit(GDALRasterBand& raster_band, const PlanetaryLabel& label, const Notifier& notify);
  /// Reads a window of raw samples, with NaN for each pixel that a nodata value, a mask or an alpha band marks as void.
  void read_samples(GDALDataset& dataset, const Window& window, std::vector<double>& numbers) const;

  const ImportOptions& options_;
  const SampleStore& store_;
  std::optional<DecodedGrid> decoded_;
  bool is_own_format_ = false;  ///< Whether it is a text grid or a RAW file, which is read without GDAL's drivers.
};

/// Throws an `Error` unless all are placed in the same way, on the same body.
std::deque<Raster> open_rasters(const std::vector<std::string>& names, const ImportOptions& options, SampleStore& store,
                                const Notifier& notify);

}  // namespace stillpoint::engine::gis

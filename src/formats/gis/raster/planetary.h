#pragma once

#include <optional>
#include <string>

#include <gdal_priv.h>

// Reads the metadata of planetary rasters that GDAL does not interpret.
namespace stillpoint::engine::gis {

/// The entries of a PDS3 or ISIS3 label that GDAL does not act on. All are empty for other formats.
struct PlanetaryLabel {
  explicit PlanetaryLabel(GDALDataset& dataset);

  std::string unit;         ///< The unit of the heights.
  std::string offset_unit;  ///< The unit of the offset that is added to the heights, if it has its own.
  /// The projection's central meridian in degrees east, if the label counts longitudes to the west.
  std::optional<double> central_meridian;
  /// The ratio of the polar radius to the equatorial radius, if the label says that latitudes are planetographic.
  std::optional<double> polar_ratio;
};

/// GeoTIFF and WKT 1 cannot say that latitudes are planetocentric or that longitudes count to the west, but they keep
/// the system's name. This returns the IAU's system of that name, or `crs` itself if there is none.
OGRSpatialReference with_iau_axes(const OGRSpatialReference& crs);

/// Whether the CRS has a longitude and a latitude, and measures the latitude from the body's center.
bool is_planetocentric(const OGRSpatialReference& crs);

/// Whether one of the CRS's axes is a longitude that increases to the west.
bool is_west_positive(const OGRSpatialReference& crs);

}  // namespace stillpoint::engine::gis

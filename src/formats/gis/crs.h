#pragma once

#include <memory>
#include <span>
#include <string>

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include "base/space/vectors.h"

// Wraps GDAL's setup, its errors and its coordinate reference systems (CRS). In every CRS made here, longitude or
// easting is the first axis.
namespace stillpoint::engine::gis {

/// Initializes GDAL and stops it from printing errors. Call this before any other use of GDAL. Later calls do nothing.
void start_gdal();
/// Stops the HDF5 library from printing errors on this thread. HDF5 keeps that setting per thread. netCDF causes
/// harmless errors all the time, but silences only the first thread.
void silence_hdf5();
/// Returns GDAL's last error message on this thread, as one line.
std::string last_gdal_error();

/// Reads a window of a band into rows of `type`. Throws an `Error` that names `path` if the file is damaged.
void read_band(GDALRasterBand& band, const std::string& path, const glm::ivec2& low, const glm::ivec2& size,
               GDALDataType type, void* to);

/// Parses a CRS from an authority code, a PROJ string, WKT or the name of a .prj file. Throws an `Error` for anything
/// else.
OGRSpatialReference crs_from(const std::string& text);
/// Returns a geographic CRS, in degrees, on an unnamed ellipsoid.
OGRSpatialReference degrees_on(double radius, double polar_radius);
std::string name_of(const OGRSpatialReference& crs);

/// Transforms coordinates from one CRS to another. Only one thread may use it at a time.
class CoordinateTransform {
 public:
  /// With `exact`, PROJ may not use a ballpark transformation, which treats two datums as equal if it cannot relate
  /// them.
  CoordinateTransform(const OGRSpatialReference& from, const OGRSpatialReference& to, bool exact = false);

  /// Transforms the points in place. A point that cannot be transformed becomes NaN, and all do if PROJ found no
  /// transformation.
  void apply(std::span<glm::dvec3> points) const;

 private:
  std::unique_ptr<OGRCoordinateTransformation> transformation_;
};

}  // namespace stillpoint::engine::gis

#pragma once

#include <memory>
#include <span>
#include <string>

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include "base/space/vectors.h"

// Coordinate systems, by GDAL. Longitude and easting come first in all of them.
namespace stillpoint::engine::gis {

/// Before any other call of GDAL's, which then prints nothing.
void start_gdal();
/// Stops the HDF5 library from printing its errors on this thread. It keeps that setting for each thread, and netCDF,
/// which causes harmless errors all the time, changes it only on the first.
void silence_hdf5();
/// What GDAL last complained of on this thread, on one line.
std::string gdal_complaint();

/// Reads a window of a band into rows of `type`. Throws an `Error` that names `path` if the file is damaged.
void read_band(GDALRasterBand& band, const std::string& path, const glm::ivec2& low, const glm::ivec2& size,
               GDALDataType type, void* to);

/// From a code, a PROJ string, WKT or a .prj file's name. Throws an `Error` for anything else.
OGRSpatialReference crs_from(const std::string& text);
/// Degrees on an ellipsoid that has no name.
OGRSpatialReference degrees_on(double radius, double polar_radius);
std::string name_of(const OGRSpatialReference& crs);

/// It serves one thread at a time.
class Conversion {
 public:
  /// With `exact`, it does not take two datums for one where PROJ knows of no way between them.
  Conversion(const OGRSpatialReference& from, const OGRSpatialReference& to, bool exact = false);

  /// A point that has no place in the other system becomes NaN, as all do if there is no way to it.
  void apply(std::span<glm::dvec3> points) const;

 private:
  std::unique_ptr<OGRCoordinateTransformation> transformation_;
};

}  // namespace stillpoint::engine::gis

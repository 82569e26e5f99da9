#include "formats/gis/crs.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

#include <dlfcn.h>
#include <fmt/format.h>
#include <gdal.h>

#include "base/errors.h"

namespace stillpoint::engine::gis {

void start_gdal() {
  static std::once_flag once;
  std::call_once(once, [] {
    CPLSetErrorHandler(CPLQuietErrorHandler);
    // By default, GDAL does not report a GeoTIFF's vertical datum, and sizes its cache as a fraction of all memory.
    CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
    GDALSetCacheMax64(GIntBig{96} << 20);
    GDALAllRegister();
  });
}

void silence_hdf5() {
  // The function is looked up at run time, because GDAL may have been built without HDF5.
  using SetPrinter = int (*)(std::int64_t stack, void* print, void* user);
  static const auto set_printer = reinterpret_cast<SetPrinter>(dlsym(RTLD_DEFAULT, "H5Eset_auto2"));
  if (set_printer != nullptr) set_printer(0, nullptr, nullptr);
}

std::string last_gdal_error() {
  std::string text = CPLGetLastErrorMsg();
  std::ranges::replace(text, '\n', ' ');
  while (text.ends_with('.') || text.ends_with(' ')) text.pop_back();
  return text;
}

void read_band(GDALRasterBand& band, const std::string& path, const glm::ivec2& low, const glm::ivec2& size,
               GDALDataType type, void* to) {
  silence_hdf5();
  CPLErrorReset();
  if (band.RasterIO(GF_Read, low.x, low.y, size.x, size.y, to, size.x, size.y, type, 0, 0, nullptr) == CE_None &&
      CPLGetLastErrorType() < CE_Failure)
    return;
  throw_error("'{}' is truncated or damaged: {}. Copy or download it again", path, last_gdal_error());
}

OGRSpatialReference crs_from(const std::string& text) {
  OGRSpatialReference crs;
  const std::array<const char*, 2> limits{"ALLOW_NETWORK_ACCESS=NO", nullptr};
  if (crs.SetFromUserInput(text.c_str(), limits.data()) != OGRERR_NONE) {
    throw_error(
        "'{}' is no coordinate system that GDAL knows: give a code such as EPSG:4326, a PROJ "
        "string or a .prj file",
        text);
  }
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return crs;
}

OGRSpatialReference degrees_on(double radius, double polar_radius) {
  return crs_from(fmt::format("+proj=longlat +a={} +b={} +no_defs", radius, polar_radius));
}

std::string name_of(const OGRSpatialReference& crs) { return crs.GetName() != nullptr ? crs.GetName() : "unnamed"; }

CoordinateTransform::CoordinateTransform(const OGRSpatialReference& from, const OGRSpatialReference& to, bool exact) {
  OGRCoordinateTransformationOptions options;
  options.SetBallparkAllowed(!exact);
  transformation_.reset(OGRCreateCoordinateTransformation(&from, &to, options));
}

void CoordinateTransform::apply(std::span<glm::dvec3> points) const {
  std::array<std::vector<double>, 3> axes;
  for (int axis = 0; axis < 3; ++axis) {
    for (const glm::dvec3& point : points) axes[axis].push_back(point[axis]);
  }
  std::vector<int> done(points.size());
  if (transformation_ && !points.empty()) {
    transformation_->Transform(static_cast<int>(points.size()), axes[0].data(), axes[1].data(), axes[2].data(), nullptr,
                               done.data());
  }
  for (std::size_t k = 0; k < points.size(); ++k) {
    const bool found = done[k] != 0 && std::isfinite(axes[0][k] + axes[1][k] + axes[2][k]);
    points[k] = found ? glm::dvec3(axes[0][k], axes[1][k], axes[2][k]) : glm::dvec3(NAN);
  }
}

}  // namespace stillpoint::engine::gis

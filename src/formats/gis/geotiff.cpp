#include "formats/gis/geotiff.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/exports/height_rows.h"
#include "formats/gis/crs.h"
#include "formats/gis/unnamed_file.h"

namespace stillpoint::engine::gis {
namespace {

constexpr int max_geotiff_side = 1 << 18;
constexpr int block_side = 256;

OGRSpatialReference degrees_of(const Shape& shape) {
  return shape.kind() == Shape::Kind::wgs84 ? crs_from("EPSG:4326") : degrees_on(shape.radius(), shape.radius());
}

OGRSpatialReference crs_of(const Shape& shape, const Region& region) {
  if (shape.flat()) return crs_from(R"(LOCAL_CS["Plane",UNIT["metre",1],AXIS["Easting",EAST],AXIS["Northing",NORTH]])");
  OGRSpatialReference crs = degrees_of(shape);
  if (const std::optional<Coordinates>& center = region.center()) {
    crs.SetAE(center->lat, std::remainder(center->lon, 360.0), 0.0, 0.0);
    crs.SetProjCS("Azimuthal equidistant");
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  }
  return crs;
}

void write(tiles::HeightRows& rows, const glm::ivec2& size, const OGRSpatialReference& crs,
           std::array<double, 6> geotransform, const tiles::Job& job) {
  const UnnamedFile file(job.output);
  const auto check = [&](bool fine) {
    if (!fine) throw_error<std::runtime_error>("writing '{}' failed: {}", utf8(job.output), last_gdal_error());
  };
  const std::string threads = fmt::format("NUM_THREADS={}", job.workers.pool.threads());
  const std::array<const char*, 7> options{"TILED=YES",        "COMPRESS=DEFLATE", "PREDICTOR=3", "ZLEVEL=1",
                                           "BIGTIFF=IF_SAFER", threads.c_str(),    nullptr};
  // This stops GDAL from writing a sidecar file.
  const CPLConfigOptionSetter alone("GDAL_PAM_ENABLED", "NO", false);
  GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      file.path().c_str(), size.x, size.y, 1, GDT_Float32, const_cast<char**>(options.data())));
  check(dataset && dataset->SetSpatialRef(&crs) == CE_None && dataset->SetGeoTransform(geotransform.data()) == CE_None);
  dataset->SetMetadataItem(datum_key, "ellipsoid");
  GDALRasterBand& band = *dataset->GetRasterBand(1);
  band.SetUnitType("m");
  job.workers.start("Writing", size.y);
  std::vector<float> heights;
  CPLErrorReset();
  for (int row = 0; row < size.y; row += block_side) {
    const int count = std::min(block_side, size.y - row);
    heights.resize(static_cast<std::size_t>(count) * size.x);
    rows.read(row, heights);
    check(band.RasterIO(GF_Write, 0, row, size.x, count, heights.data(), size.x, count, GDT_Float32, 0, 0, nullptr) ==
          CE_None);
    job.workers.advance(count);
  }
  dataset.reset();
  check(CPLGetLastErrorType() < CE_Failure);
  file.publish();
}

}  // namespace

GeoTiffReport export_geotiff(const tiles::Job& job, double resolution) {
  start_gdal();
  const Shape& shape = job.ground.shape();
  const glm::ivec2 size =
      tiles::steps_across(job.region, resolution, max_geotiff_side, "export the region in parts, or coarser");
  const OGRSpatialReference crs = crs_of(shape, job.region);
  const Region::Box box = job.region.own_box();
  const glm::dvec2 corner = box.low + glm::dvec2(0.0, box.size.y);
  const glm::dvec2 pixel = box.size / glm::dvec2(size.x, -size.y);

  // On an ellipsoid, PROJ's projection differs slightly from the region's own. The file declares PROJ's, so the samples
  // must follow it.
  std::vector<CoordinateTransform> transforms;
  const bool projected = job.region.center() && shape.kind() == Shape::Kind::wgs84;
  for (int thread = 0; projected && thread < job.workers.pool.threads(); ++thread)
    transforms.emplace_back(crs, degrees_of(shape));
  const auto place = [&](int row, int column, int thread, std::span<Site> sites) {
    std::vector<glm::dvec3> points;
    for (Site& site : sites) {
      const glm::dvec2 center(column++ + 0.5, row + 0.5);
      if (!projected) site = job.region.site(center.x / size.x, 1.0 - center.y / size.y);
      if (projected) points.emplace_back(corner + pixel * center, 0.0);
    }
    if (projected) transforms[thread].apply(points);
    for (std::size_t k = 0; k < points.size(); ++k) sites[k] = shape.site({points[k].y, points[k].x});
  };
  tiles::HeightRows rows(job, size, 3.0 * size.x * size.y, place);
  write(rows, size, crs, {corner.x, pixel.x, 0.0, corner.y, 0.0, pixel.y}, job);
  const GeoTiffReport report{size, rows.range()};
  rows.remove();
  return report;
}

}  // namespace stillpoint::engine::gis

#include "formats/gis/resampling/egm96.h"

#include <filesystem>

#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include "base/paths.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::gis {
namespace {

using elevation::Geoid;

/// The nodes of PROJ's grid are a quarter of a degree apart, starting at 90° north and 180° west.
constexpr int geoid_columns = 1440;
constexpr int geoid_rows = 721;

/// Reads the grid, and repeats its first column at the end and leaves a spare row for interpolation. The file is read
/// directly because PROJ reports success even for a transformation whose grid is missing.
std::vector<float> read_grid() {
  const CPLStringList folders(OSRGetPROJSearchPaths());
  std::vector<float> grid(std::size_t{geoid_columns + 1} * (geoid_rows + 1));
  for (int k = 0; k < 2 * folders.size(); ++k) {
    const auto path = std::filesystem::path(folders[k / 2]) / (k % 2 == 0 ? "us_nga_egm96_15.tif" : "egm96_15.gtx");
    const GDALDatasetUniquePtr dataset(GDALDataset::Open(utf8(path).c_str(), GDAL_OF_RASTER));
    if (!dataset || dataset->GetRasterXSize() < geoid_columns || dataset->GetRasterYSize() != geoid_rows ||
        dataset->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, geoid_columns, geoid_rows, grid.data(), geoid_columns,
                                            geoid_rows, GDT_Float32, 0, (geoid_columns + 1) * sizeof(float),
                                            nullptr) != CE_None)
      continue;
    for (int row = 0; row < geoid_rows; ++row)
      grid[row * (geoid_columns + 1) + geoid_columns] = grid[row * (geoid_columns + 1)];
    return grid;
  }
  throw Error(
      "heights above sea level cannot be converted, since PROJ's EGM96 grid is not installed. Install the "
      "package proj-data, or add --vertical ellipsoid to take them as they are");
}

}  // namespace

Geoid read_egm96(ThreadPool& pool) {
  const std::vector<float> grid = read_grid();
  const Shape sphere = Shape::sphere(1.0);
  std::array<std::vector<double>, 6> faces;
  pool.for_each(6, [&](int face, int /*thread*/) {
    for (int k = 0; k < Geoid::side * Geoid::side; ++k) {
      const glm::dvec2 node(k % Geoid::side - 1, k / Geoid::side - 1);
      const Coordinates where = sphere.coordinates(sphere.site(face, node * (2.0 / Geoid::steps) - 1.0));
      const glm::dvec2 pixel = 4.0 * glm::dvec2(where.lon + 180.0, 90.0 - where.lat);
      const glm::ivec2 corner = glm::min(glm::ivec2(pixel), {geoid_columns - 1, geoid_rows - 1});
      // The interpolation is bilinear, to match PROJ's.
      faces[face].push_back(elevation::bilinear(&grid[corner.y * (geoid_columns + 1) + corner.x], geoid_columns + 1,
                                                pixel - glm::dvec2(corner)));
    }
  });
  return Geoid(faces);
}

}  // namespace stillpoint::engine::gis

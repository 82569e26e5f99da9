#pragma once

#include <gdal_priv.h>

#include "app/cli/program.h"
#include "formats/gis/crs.h"
#include "support/errors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {

struct RasterFile {
  std::string crs = "EPSG:4326";
  std::array<double, 6> geotransform{8.0, 0.001, 0, 47.0, 0, -0.001};
  glm::ivec2 size{64, 64};
  GDALDataType type = GDT_Float32;
  int bands = 1;
  std::string driver = "GTiff";
  std::function<void(GDALDataset&, GDALRasterBand&)> adjust;
};

struct RasterTest : ProgramTest {
  RasterTest() { gis::start_gdal(); }

  /// Writes a raster whose samples are `value(column, row, x, y)` at each pixel's center.
  void write(const std::string& name, RasterFile file,
             const std::function<double(int, int, double, double)>& value) const {
    GDALDriverManager& drivers = *GetGDALDriverManager();
    const GDALDatasetUniquePtr dataset(
        drivers.GetDriverByName("MEM")->Create("", file.size.x, file.size.y, file.bands, file.type, nullptr));
    if (file.geotransform[1] != 0 || file.geotransform[2] != 0) dataset->SetGeoTransform(file.geotransform.data());
    if (!file.crs.empty()) {
      const OGRSpatialReference crs = gis::crs_from(file.crs);
      dataset->SetSpatialRef(&crs);
    }
    std::vector<double> values;
    for (int row = 0; row < file.size.y; ++row) {
      for (int column = 0; column < file.size.x; ++column) {
        glm::dvec2 at;
        GDALApplyGeoTransform(file.geotransform.data(), column + 0.5, row + 0.5, &at.x, &at.y);
        values.push_back(value(column, row, at.x, at.y));
      }
    }
    GDALRasterBand& band = *dataset->GetRasterBand(1);
    ASSERT_EQ(band.RasterIO(GF_Write, 0, 0, file.size.x, file.size.y, values.data(), file.size.x, file.size.y,
                            GDT_Float64, 0, 0),
              CE_None);
    if (file.adjust) file.adjust(*dataset, band);
    ASSERT_TRUE(GDALDatasetUniquePtr(
        drivers.GetDriverByName(file.driver.c_str())
            ->CreateCopy((folder / name).c_str(), dataset.get(), FALSE, nullptr, nullptr, nullptr)));
  }
  void write(const std::string& name, const RasterFile& file, double level) const {
    write(name, file, [level](int, int, double, double) { return level; });
  }

  /// Runs the program's import with these arguments, and returns a body that uses the result.
  Body imported(const std::string& words, const std::string& body = "shape = 'wgs84'",
                const std::string& keys = "detail = 0") {
    if (run("import " + words + " -o a.elev --force") != 0) throw std::runtime_error(err);
    return body_from(body + "\n[[body.layer]]\nkind = 'elevation'\nfile = '" + (folder / "a.elev").string() + "'\n" +
                     keys);
  }
  static double height(const Body& body, double lat, double lon) {
    return body.ground.height(body.ground.shape().site({lat, lon}));
  }
};

}  // namespace stillpoint::engine::test

// Tests the raster exports by reading them back with GDAL and tinyexr.

#include <nlohmann/json.hpp>
#include <tinyexr.h>

#include "base/space/region.h"
#include "formats/gis/rasters.h"

namespace stillpoint::engine::test {
namespace {

const std::string steep = "layer = [{ wavelength = 3000, amplitude = 1500, octaves = 8 }]\n";

struct RasterExport : RasterTest {
  Body write_world(const std::string& shape) {
    folder.write("w.toml", "format = 1\n[[body]]\n" + shape + "\n" + steep);
    return body_from(shape + "\n" + steep);
  }
  [[nodiscard]] GDALDatasetUniquePtr open(const std::string& name) const {
    return GDALDatasetUniquePtr(GDALDataset::Open((folder / name).c_str(), GDAL_OF_RASTER));
  }
  static std::vector<double> values_of(GDALDataset& dataset) {
    const glm::ivec2 size(dataset.GetRasterXSize(), dataset.GetRasterYSize());
    std::vector<double> values(size.x * size.y);
    EXPECT_EQ(dataset.GetRasterBand(1)->RasterIO(GF_Read, 0, 0, size.x, size.y, values.data(), size.x, size.y,
                                                 GDT_Float64, 0, 0),
              CE_None);
    return values;
  }
};

TEST_F(RasterExport, GdalReadsAGeoTiffBackAtTheRightPlaces) {
  for (const auto& [shape, region] :
       std::vector<std::pair<std::string, std::string>>{{"shape = 'wgs84'", "--bbox 8,-46.1,8.2,-46"},
                                                        {"shape = 'wgs84'", "--bbox 179.95,10,-179.95,10.1"},
                                                        {"shape = 'wgs84'", "--center 46.5,8 --extent 60000"},
                                                        {"shape = 'wgs84'", "--center -90,30 --extent 20000"},
                                                        {"radius = 1737400", "--bbox 350,20,351,21"},
                                                        {"radius = 1737400", "--center 89.9,-100 --extent 30000"},
                                                        {"size = 100000", "--center 3000,-7000 --extent 20000"}}) {
    SCOPED_TRACE(shape + region);
    const Body body = write_world(shape);
    ASSERT_EQ(run("export geotiff w.toml " + region + " --resolution 400 -o a.tif --force"), 0) << err;
    EXPECT_EQ(folder.file_count(), 2);
    const GDALDatasetUniquePtr dataset = open("a.tif");
    EXPECT_EQ(dataset->GetRasterBand(1)->GetRasterDataType(), GDT_Float32);
    const std::vector<double> values = values_of(*dataset);
    ASSERT_GT(values.size(), 700);
    std::array<double, 6> geotransform{};
    dataset->GetGeoTransform(geotransform.data());
    std::vector<glm::dvec3> points(values.size());
    for (int k = 0; k < std::ssize(values); ++k) {
      const glm::ivec2 pixel(k % dataset->GetRasterXSize(), k / dataset->GetRasterXSize());
      GDALApplyGeoTransform(geotransform.data(), pixel.x + 0.5, pixel.y + 0.5, &points[k].x, &points[k].y);
    }
    const Shape& own = body.ground.shape();
    if (!own.flat())
      gis::CoordinateTransform(*dataset->GetSpatialRef(), gis::degrees_on(own.radius(), own.polar_radius()))
          .apply(points);
    for (std::size_t k = 0; k < values.size(); ++k)
      ASSERT_NEAR(values[k],
                  own.flat() ? height(body, points[k].x, points[k].y) : height(body, points[k].y, points[k].x), 0.002);
  }
}

TEST_F(RasterExport, AGeoTiffImportsAsTheSameGround) {
  const Body body = write_world("shape = 'wgs84'");
  ASSERT_EQ(run("export geotiff w.toml --center 46.5,8 --extent 600 --resolution 3 -o a.tif"), 0) << err;
  const Body again = imported("a.tif");
  for (int k = -20; k <= 20; ++k)
    EXPECT_NEAR(height(again, 46.5 + k * 1e-4, 8 - k * 1e-4), height(body, 46.5 + k * 1e-4, 8 - k * 1e-4), 0.05);
}

TEST_F(RasterExport, AHeightmapTimesItsScaleIsTheGround) {
  const Body body = write_world("shape = 'wgs84'");
  const Region region = Region::square(body.ground.shape(), {-30, 140}, 1000);
  for (const auto& [name, flags, side] :
       std::vector<std::tuple<std::string, std::string, int>>{{"a.png", "", 127},
                                                              {"a.raw", "", 129},
                                                              {"a.exr", "", 101},
                                                              {"b.png", "--engine unity", 129},
                                                              {"a.r16", "--engine any", 101}}) {
    SCOPED_TRACE(name);
    ASSERT_EQ(
        run("export heightmap w.toml --center -30,140 --extent 1000 --resolution 10 --json " + flags + " -o " + name),
        0)
        << err;
    const auto json = nlohmann::json::parse(out);
    ASSERT_EQ(json["size"], nlohmann::json({side, side}));
    const std::string bytes = folder.read(name);
    std::vector<double> values;
    if (name.ends_with(".png")) {
      values = values_of(*open(name));
    } else if (name.ends_with(".exr")) {
      float* rgba = nullptr;
      glm::ivec2 size;
      ASSERT_EQ(LoadEXR(&rgba, &size.x, &size.y, (folder / name).c_str(), nullptr), TINYEXR_SUCCESS);
      for (int k = 0; k < size.x * size.y; ++k) values.push_back(rgba[4 * k]);
      std::free(rgba);
    } else {
      for (std::size_t k = 0; k < bytes.size(); k += 2)
        values.push_back(static_cast<unsigned char>(bytes[k]) + 256 * static_cast<unsigned char>(bytes[k + 1]));
    }
    ASSERT_EQ(values.size(), side * side);
    for (int k = 0; k < side * side; ++k) {
      const glm::dvec2 share = glm::dvec2(k % side, k / side) / (side - 1.0);
      ASSERT_NEAR(values[k] * json["scale"].get<double>() + json["offset"].get<double>(),
                  body.ground.height(region.site(share.x, 1 - share.y)), 0.02);
    }
  }
  // Unreal's own example: a scale of 100 spans 512 m, from -256 to 256.
  folder.write("w.toml",
               "format = 1\n[[body]]\nsize = 2000\nlayer = [{ amplitude = 0, input = 'distance', curve = [[100, -256], "
               "[300, 256]] }]");
  ASSERT_EQ(run("export heightmap w.toml --center 0,0 --extent 1008 --resolution 1 -o c.png"), 0) << err;
  EXPECT_THAT(out, AllOf(HasSubstr("1009 by 1009"), HasSubstr("Unreal: Scale 100, 100, 100.0015; Location Z 0.39")));
}

}  // namespace
}  // namespace stillpoint::engine::test

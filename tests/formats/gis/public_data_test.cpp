// Imports public files from NASA, USGS and NOAA, and compares them with their known values.

#include "formats/gis/rasters.h"

namespace stillpoint::engine::test {
namespace {

struct PublicData : RasterTest {
  void SetUp() override {
    const char* const data = std::getenv("STILLPOINT_TEST_DATA");
    if (data == nullptr) GTEST_SKIP() << "STILLPOINT_TEST_DATA names no folder of public files";
    std::filesystem::create_directory_symlink(std::filesystem::absolute(data) / "elevation", folder / "in");
  }

  /// Returns the RMS error over the samples that are not voids, or over one column of them if a column is given.
  [[nodiscard]] double error_at_samples(const Body& body, const std::string& name, int only = -1) const {
    const GDALDatasetUniquePtr dataset(GDALDataset::Open((folder / "in" / name).c_str(), GDAL_OF_RASTER));
    const glm::ivec2 size(dataset->GetRasterXSize(), dataset->GetRasterYSize());
    std::vector<double> values(size.x * size.y);
    EXPECT_EQ(dataset->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, size.x, size.y, values.data(), size.x, size.y,
                                                  GDT_Float64, 0, 0),
              CE_None);
    std::array<double, 6> geotransform{};
    dataset->GetGeoTransform(geotransform.data());
    std::vector<glm::dvec3> points;
    for (int k = 0; k < std::ssize(values); ++k) {
      const glm::dvec2 pixel = glm::dvec2(k % size.x, k / size.x) + 0.5;
      if (values[k] > -32000 && (only < 0 || k % size.x == only))
        points.emplace_back(geotransform[0] + pixel.x * geotransform[1], geotransform[3] + pixel.y * geotransform[5],
                            values[k]);
    }
    if (const OGRSpatialReference* const crs = dataset->GetSpatialRef(); crs != nullptr && crs->IsProjected() != 0)
      gis::CoordinateTransform(*crs, gis::crs_from("EPSG:4326")).apply(points);
    double sum = 0;
    for (const glm::dvec3& point : points) sum += std::pow(height(body, point.y, point.x) - point.z, 2);
    const double error = std::sqrt(sum / static_cast<double>(points.size()));
    std::cout << name << ": " << error << " m RMS\n";
    return error;
  }
};

TEST_F(PublicData, EachFileHasItsKnownValueAndSrtmItsSamples) {
  struct Case {
    std::string name;
    Coordinates where;
    double known;
    bool srtm = true;
  };
  for (const Case& own : {Case{"N00E010.hgt", {0.5, 10.5}, 651},
                          {"N00E011.hgt.zip", {0.5, 11.5}, 413},
                          {"srtm_N00E010_utm.tif", {0.5, 10.5}, 651},
                          {"n00_e006_3arc_v2.dt1", {0.2691667, 6.5416667}, 1979},
                          {"srtmgl3_colorado.asc", {40.15, -105.5}, 2754},
                          {"earth_etopo1_1deg.tif", {28, 87}, 5380, false},
                          {"earth_etopo1_1deg.tif", {-90, 0}, 2745, false},
                          {"LDEM_4.LBL", {5.375, -158.625}, 10380, false}}) {
    SCOPED_TRACE(own.name);
    const Body body =
        imported("in/" + own.name + " --vertical ellipsoid" + (own.name.ends_with(".asc") ? " --crs EPSG:4326" : ""),
                 own.name.starts_with("LDEM") ? "radius = 1737400" : "shape = 'wgs84'");
    EXPECT_NEAR(height(body, own.where.lat, own.where.lon), own.known, 0.01 * own.known);
    if (!own.srtm) continue;
    EXPECT_LT(error_at_samples(body, own.name), 0.5);
  }
}

TEST_F(PublicData, TwoNeighborsShowNoSeam) {
  const Body body = imported("in/N00E010.hgt in/N00E011.hgt.zip --vertical ellipsoid");
  EXPECT_LT(error_at_samples(body, "N00E010.hgt", 1200), 0.5);
  EXPECT_LT(error_at_samples(body, "N00E011.hgt.zip", 1), 0.5);
  const auto bend_along = [&](double lon) {
    double sum = 0;
    for (int row = 0; row < 1200; ++row) {
      const double lat = row / 1200.0;
      sum += std::abs(height(body, lat, lon - 3e-4) + height(body, lat, lon + 3e-4) - 2 * height(body, lat, lon));
    }
    return sum;
  };
  EXPECT_LT(bend_along(11), 1.15 * std::max(bend_along(11 - 1 / 600.0), bend_along(11 + 1 / 600.0)));
}

}  // namespace
}  // namespace stillpoint::engine::test

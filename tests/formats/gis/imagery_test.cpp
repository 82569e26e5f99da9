#include "formats/gis/rasters.h"
#include "support/pictures.h"

namespace stillpoint::engine::test {
namespace {

struct ImageryImport : RasterTest {
  /// Imports a gray raster, and expects the ground's color to be the raster's value at each of some places.
  void expect_draped(RasterFile file, const std::string& body, const std::vector<Coordinates>& places,
                     const std::string& flags = "") {
    file.type = GDT_Byte;
    const auto value = [](double column, double row) {
      return 128 + 60 * std::sin(column / 5) + 60 * std::cos(row / 7);
    };
    write("a.tif", file, [&](int column, int row, double /*x*/, double /*y*/) { return value(column, row); });
    ASSERT_EQ(run("import a.tif -o a.png --force " + flags), 0) << err;
    const Ground ground = draped(body);
    for (const Coordinates& where : places) {
      std::array point{glm::dvec3(where.lon, where.lat, 0)};
      if (ground.shape().flat()) point[0] = {where.lat, where.lon, 0};
      if (!ground.shape().flat())
        gis::CoordinateTransform(gis::crs_from("EPSG:4326"), gis::crs_from(file.crs)).apply(point);
      const double column =
          std::fmod((point[0].x - file.geotransform[0]) / file.geotransform[1] + file.size.x, file.size.x) - 0.5;
      const double row = (point[0].y - file.geotransform[3]) / file.geotransform[5] - 0.5;
      EXPECT_NEAR(255 * ground.surface(ground.shape().site(where)).color.g, value(column, row), 3)
          << where.lat << ", " << where.lon << ": " << out;
    }
  }

  [[nodiscard]] Ground draped(const std::string& body) const {
    return body_from(body + "\nsurface = [{ color = '#0000ff' }, { image = '" + (folder / "a.png").string() +
                     "', falloff = 0 }]")
        .ground;
  }
};

TEST_F(ImageryImport, PutsEachPixelAtItsPlaceInAnyProjection) {
  const std::string earth = "shape = 'wgs84'";
  expect_draped({}, earth, {{46.99, 8.01}, {46.95, 8.05}});
  expect_draped({"EPSG:32632", {420000, 30, 0, 5150000, 0, -30}}, earth, {{46.495, 7.965}, {46.485, 7.975}});
  expect_draped({"EPSG:4326", {179, 0.03125, 0, 1, 0, -0.03125}}, earth, {{0.3, 179.5}, {-0.4, 179.99}});
  expect_draped({"EPSG:4326", {0, 2, 0, 90, 0, -2}, {180, 90}}, earth, {{10, 170}, {-60, -20}, {80, -179}});
  expect_draped({"EPSG:3031", {-32000, 1000, 0, 32000, 0, -1000}}, earth, {{-90, 0}, {-89.8, 45}, {-89.9, -120}});
  EXPECT_THAT(out, HasSubstr("extent"));
  expect_draped({"", {100, 2, 0, 300, 0, -2}}, "size = 1000", {{120, 280}, {200, 190}}, "--plane");
  EXPECT_THAT(error_of([&] { return draped(earth); }), HasSubstr("without --plane"));
}

TEST_F(ImageryImport, KeepsColorsAndHolesAndRefusesWhatIsNoPicture) {
  const std::string png =
      color_png(64, 64, [](int column, int row) { return Texel(0, 200, column * row % 7, column < 32 ? 255 : 0); });
  folder.write("b.png", png);
  ASSERT_EQ(run("import b.png --bbox 0,0,1,1 -o a.png"), 0) << err;
  const Ground ground = draped("shape = 'wgs84'");
  EXPECT_NEAR(255 * ground.surface(ground.shape().site({0.5, 0.25})).color.g, 200, 1);
  EXPECT_EQ(ground.surface(ground.shape().site({0.5, 0.75})).color, glm::vec3(0, 0, 1));
  const std::string good = folder.read("a.png");
  write("heights.tif", {}, 100);
  folder.write("cut.png", png.substr(0, png.size() / 2));
  for (const auto& [words, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"heights.tif", "FILE.elev"},
           {"cut.png --bbox 0,0,1,1", "cut short"},
           {"b.png --bbox 0,0,1,1 --unit ft", "is for heights"},
           {"a.png --bbox 0,0,1,1", "both a raster and the output"}}) {
    EXPECT_NE(run("import " + words + " -o a.png --force"), 0);
    EXPECT_THAT(err, HasSubstr(message));
    EXPECT_TRUE(folder.read("a.png") == good);
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

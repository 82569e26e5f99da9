// Tests the import of heightmaps from games, and of rasters onto planes.

#include "base/space/region.h"
#include "formats/gis/rasters.h"

namespace stillpoint::engine::test {
namespace {

struct Heightmaps : RasterTest {
  void write_raw(const std::string& name, const glm::ivec2& size, bool big_endian,
                 const std::function<int(int, int)>& value) const {
    std::string bytes;
    for (int k = 0; k < size.x * size.y; ++k) {
      const int own = value(k % size.x, k / size.x);
      for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) bytes += static_cast<char>(own >> shift);
    }
    folder.write(name, bytes);
  }
};

TEST_F(Heightmaps, ExportedOnesImportAsTheSameGroundByThePrintedCommand) {
  const std::string hills = "\nlayer = [{ wavelength = 30000, amplitude = 1500, octaves = 3 }]\n";
  for (const auto& [shape, region, name] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"shape = 'wgs84'", "--center 46.5,8 --extent 60000", "a.r16"},
           {"shape = 'wgs84'", "--bbox 179.8,-10.1,-179.8,-9.9", "a.raw"},
           {"radius = 1737400", "--center -89.9,140 --extent 30000", "a.png"},
           {"size = 100000", "--center 3000,-7000 --extent 20000", "a.r16"},
           {"size = 100000", "--bbox -50000,100,-20000,20100", "a.png"}}) {
    SCOPED_TRACE(shape + region);
    folder.write("w.toml", "format = 1\n[[body]]\n" + shape + hills);
    const Ground truth = body_from(shape + hills).ground;
    ASSERT_EQ(run("export heightmap w.toml " + region + " --resolution 250 --force -o " + name), 0) << err;
    const std::size_t start = err.find("stillpoint import ") + 18;
    const Body again = imported(err.substr(start, err.find(" -o FILE.elev") - start), shape);
    std::array<double, 4> numbers{};
    std::istringstream words(region.substr(region.find(' ')));
    for (double& number : numbers) {
      words >> number;
      words.ignore(words.peek() == ',' ? 1 : 10);
    }
    const Region area = region.starts_with("--bbox")
                            ? Region::box(truth.shape(), numbers[0], numbers[1], numbers[2], numbers[3])
                            : Region::square(truth.shape(), {numbers[0], numbers[1]}, numbers[2]);
    Random random(1);
    for (int k = 0; k < 2000; ++k) {
      const Site site = area.site(random.between(0.02, 0.98), random.between(0.02, 0.98));
      ASSERT_NEAR(again.ground.height(site), truth.height(site), 1);
    }
  }
}

TEST_F(Heightmaps, OnAPlaneEverySampleIsExactAndExportsAsItCame) {
  // These include the numbers that mark voids in other rasters.
  write_raw("a.r16", {33, 33}, false,
            [](int column, int row) { return std::array{0, 65535, 32767, 9999, 300}[(column / 3 + row * row) % 5]; });
  imported("a.r16 --plane --extent 128 --height-range -100,200 --byte-order little", "size = 128");
  EXPECT_THAT(err, HasSubstr("size = 128 or more"));
  folder.write("w.toml",
               "format = 1\n[[body]]\nsize = 128\nlayer = [{ kind = 'elevation', file = 'a.elev', detail = 0 }]");
  ASSERT_EQ(run("export heightmap w.toml --center 0,0 --extent 128 --resolution 4 -o b.r16"), 0) << err;
  EXPECT_TRUE(folder.read("a.r16") == folder.read("b.r16"));
}

TEST_F(Heightmaps, TheOptionsGiveTheOrderOfRowsAndBytesAndTheShape) {
  write_raw("a.raw", {41, 21}, true, [](int column, int row) { return 100 * column + 1000 * row; });
  const std::string words = "a.raw --plane --center 500,-200 --extent 400 --height-range 0,655.35 --size 41x21";
  EXPECT_EQ(run("import " + words + " -o a.elev"), 2);
  EXPECT_THAT(err, HasSubstr("--byte-order big"));
  EXPECT_NEAR(height(imported(words + " --byte-order big", "size = 5000"), 400, -150), 10 + 50, 0.01);
  const Body flipped = imported(words + " --byte-order big --flip", "size = 5000");
  EXPECT_NEAR(height(flipped, 400, -150), 10 + 150, 0.01);
  EXPECT_EQ(height(flipped, 2400, 2400), 0);
}

TEST_F(Heightmaps, ARasterOfAGlobeLiesOnAPlaneAtItsTrueSize) {
  write("a.tif", {.geotransform = {7.968, 0.001, 0, 47.032, 0, -0.001}},
        [](int, int, double x, double y) { return 1000 + 1e4 * (x - 8) + 1e3 * (y - 47); });
  const Body body = imported("a.tif --plane --center 100,200", "size = 20000");
  // At 47 north, a hundredth of a degree is 760.56 m east and 1,111.7 m north.
  EXPECT_NEAR(height(body, 100, 200), 1000, 0.02);
  EXPECT_NEAR(height(body, 100 + 760.56, 200), 1100, 0.02);
  EXPECT_NEAR(height(body, 100, 200 - 1111.7), 990, 0.02);
  EXPECT_EQ(body.ground.max_geoid_offset(), 0);
}

TEST_F(Heightmaps, APlanesGeoTiffComesBackWhereItWas) {
  const std::string keys = "size = 100000\nlayer = [{ wavelength = 3000, amplitude = 300, octaves = 2 }]";
  folder.write("w.toml", "format = 1\n[[body]]\n" + keys);
  ASSERT_EQ(run("export geotiff w.toml --center 30000,-7000 --extent 2000 --resolution 20 -o a.tif"), 0) << err;
  EXPECT_NEAR(height(imported("a.tif --plane", "size = 100000"), 30333, -7111), height(body_from(keys), 30333, -7111),
              0.05);
  EXPECT_THAT(error_of([&] { imported("a.tif --plane", "size = 1000"); }), HasSubstr("off this plane"));
}

TEST_F(Heightmaps, WhatIsMissingIsAskedFor) {
  write_raw("a.r16", {8, 8}, false, [](int, int) { return 5; });
  write_raw("long.r16", {8, 3}, false, [](int, int) { return 5; });
  write("globe.tif", {.geotransform = {-180, 10, 0, 90, 0, -10}, .size = {36, 18}}, 5);
  const std::string placed = " --center 1,2 --extent 100 --height-range 0,10";
  for (const auto& [words, message] : std::vector<std::pair<std::string, std::string>>{
           {"a.r16", "--extent"},
           {"a.r16 --center 1,2 --extent 100", "--height-range"},
           {"a.r16 --extent 100 --height-range 0,10", "--center"},
           {"a.r16 --center 1,2 --extent 100 --height-range 10,0", "the lower first"},
           {"long.r16" + placed, "--size WxH"},
           {"long.r16 --size 8x4" + placed, "correct --size"},
           {"a.r16 long.r16" + placed, "one heightmap"},
           {"globe.tif --plane", "too much of its globe"}}) {
    EXPECT_EQ(run("import " + words + " -o a.elev"), 2) << words;
    EXPECT_THAT(err, HasSubstr(message)) << words;
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

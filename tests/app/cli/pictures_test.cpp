#include <cmath>
#include <cstring>

#include <nlohmann/json.hpp>
#include <png.h>

#include "app/cli/program.h"
#include "formats/images/picture.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

using testing::HasSubstr;

struct PictureCommands : ProgramTest {
  Picture load(const std::string& name) {
    png_image image{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&image, (folder / name).c_str()) == 0) throw std::runtime_error(image.message);
    image.format = PNG_FORMAT_RGB;
    Picture picture(static_cast<int>(image.width), static_cast<int>(image.height));
    if (png_image_finish_read(&image, nullptr, picture.rgb.data(), 0, nullptr) == 0)
      throw std::runtime_error(image.message);
    return picture;
  }

  /// The mean and the standard deviation of a picture's bytes.
  glm::dvec2 tones(const std::string& name) {
    const Picture picture = load(name);
    glm::dvec2 sums(0.0);
    for (const double value : picture.rgb)
      sums += glm::dvec2(value, value * value) / static_cast<double>(picture.rgb.size());
    return {sums.x, std::sqrt(sums.y - sums.x * sums.x)};
  }
};

TEST_F(PictureCommands, RenderWritesAPictureItsDepthAndItsStats) {
  folder.write("w.toml", "format = 1\n[[body]]\nsize = 1e5\nsea_level = 3\n");
  ASSERT_EQ(run("render w.toml --at -5,7,2 --fov 90 --size 4x2 -o a.png --depth a.pfm --stats a.json"), 0) << err;
  EXPECT_EQ(out + err, "");
  EXPECT_EQ(load("a.png").width, 4);
  const std::string pfm = folder.read("a.pfm");
  const std::string header = "Pf\n4 2\n-1.0\n";
  std::array<float, 8> depths{};
  ASSERT_EQ(pfm.size(), header.size() + sizeof(depths));
  EXPECT_THAT(pfm, testing::StartsWith(header));
  std::memcpy(depths.data(), pfm.data() + header.size(), sizeof(depths));
  // The bottom row is first. It looks down by one in two, through the sea, from 5 m above the floor.
  EXPECT_NEAR(depths[0], 10, 0.1);
  EXPECT_EQ(depths[7], HUGE_VALF);
  const auto stats = nlohmann::json::parse(folder.read("a.json"));
  EXPECT_GT(stats["triangles"], stats["patches"]);
  for (const char* key : {"culled_horizon", "culled_view", "objects", "total_seconds"})
    EXPECT_TRUE(stats[key].is_number()) << key;
}

TEST_F(PictureCommands, ACameraIsTheSameByEveryRoute) {
  const std::string common = "render moon --size 64x36 --sun 10,20 ";
  folder.write("poses.csv", "lat,lon,alt,heading,pitch\n5,5,9000,0,-20\n-10,20,300,90,-30\n");
  ASSERT_EQ(run(common + "--poses poses.csv -o p.png"), 0) << err;
  ASSERT_EQ(run(common + "--at -10,20,300 --heading 90 --pitch -30 --threads 1 --simd scalar -o a.png"), 0) << err;
  EXPECT_EQ(load("p-0001.png").rgb, load("a.png").rgb);
  EXPECT_NE(load("p-0000.png").rgb, load("a.png").rgb);
  ASSERT_EQ(run(common + "--at -10,20,300 --heading 90 --pitch -30 --wireframe -o w.png"), 0) << err;
  EXPECT_LT(tones("w.png").x, 0.95 * tones("a.png").x);
}

TEST_F(PictureCommands, ACameraUndergroundGetsANote) {
  ASSERT_EQ(run("render moon --at 0,0,-50 --size 16x9 -o a.png"), 0);
  EXPECT_THAT(err, HasSubstr("under the ground"));
}

TEST_F(PictureCommands, WithNoTimeAPlaceIsInDaylight) {
  ASSERT_EQ(run("render desert --at 0,180,100 --size 64x36 -o day.png"), 0) << err;
  ASSERT_EQ(run("render desert --at 0,180,100 --size 64x36 --time 0 -o night.png"), 0) << err;
  EXPECT_GT(tones("day.png").x, 70);
  EXPECT_LT(tones("night.png").x, 35);
}

TEST_F(PictureCommands, EveryPresetsTourAndViewpointsShowSomething) {
  for (const std::string_view preset : preset_names) {
    const std::string name(preset);
    ASSERT_EQ(run("tour " + name + " -o " + name + " --frames 5 --size 96x54 --quiet"), 0) << err;
    EXPECT_EQ(err, "");
    EXPECT_EQ(load(name + "/sheet.png").width, 3 * 96);
    for (int frame = 0; frame < 5; ++frame)
      EXPECT_GT(tones(name + "/frame-000" + std::to_string(frame) + ".png").y, 15) << name;
    for (const Viewpoint& viewpoint : open_world(name).viewpoints) {
      ASSERT_EQ(run("render " + name + " --size 48x27 -o a.png --viewpoint " + viewpoint.name), 0) << err;
      EXPECT_GT(tones("a.png").y, 15) << viewpoint.name;
    }
  }
}

TEST_F(PictureCommands, AShorterTourLeavesNoFrameOfALongerOne) {
  ASSERT_EQ(run("tour flat -o t --frames 3 --size 32x18"), 0) << err;
  ASSERT_EQ(run("render flat -o t/frame-0003.png --size 32x18"), 0) << err;
  ASSERT_EQ(run("tour flat -o t --frames 2 --size 32x18"), 0) << err;
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "t/frame-0001.png"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "t/frame-0002.png"));
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "t/frame-0003.png")) << "another command made it";
}

TEST_F(PictureCommands, AMapHasNorthUpEastRightAndTheSeaWhereTheGroundIsBelowIt) {
  ASSERT_EQ(run("map earthlike --bbox 150,-20,-60,60 --size 150x80 -o a.png"), 0) << err;
  const Picture map = load("a.png");
  const Ground ground = preset_body("earthlike").ground;
  int wrong = 0;
  for (int y = 0; y < 80; y += 2) {
    for (int x = 0; x < 150; x += 2) {
      const bool blue = map.rgb[map.index(x, y) + 2] > map.rgb[map.index(x, y)] + 30;
      wrong += static_cast<int>(blue != (ground.height(ground.shape().site({59.5 - y, 150.5 + x})) < 0));
    }
  }
  EXPECT_LT(wrong, 150);
  ASSERT_EQ(run("map earthlike --signal latitude --range 0,90 --size 4x90 -o latitude.png"), 0) << err;
  const Picture latitude = load("latitude.png");
  EXPECT_GT(latitude.rgb[latitude.index(0, 0) + 1], 220);
  EXPECT_LT(latitude.rgb[latitude.index(0, 45) + 1], 10);
  EXPECT_EQ(run("map earthlike --signal ore -o latitude.png"), 2);
  EXPECT_THAT(err, testing::HasSubstr("mountains"));
  ASSERT_EQ(run("map moon --center -90,0 --extent 50000 --size 64x64 -o pole.png"), 0) << err;
  EXPECT_GT(tones("pole.png").y, 5);
}

TEST_F(PictureCommands, WithNoOpenGlTheMessageSaysWhatToInstall) {
  EXPECT_EQ(shell("__EGL_VENDOR_LIBRARY_FILENAMES=none.json '" STILLPOINT_PROGRAM "' render moon --size 8x8 -o a.png"),
            1);
  EXPECT_THAT(err, HasSubstr("apt-get install"));
  EXPECT_EQ(folder.file_count(), 0);
}

TEST_F(PictureCommands, ADriverBelowOpenGl45GivesWayToSoftware) {
  ASSERT_EQ(run("render moon --size 16x9 -o usual.png --device llvmpipe"), 0) << err;
  // Mesa's softpipe has OpenGL 3.3.
  ASSERT_EQ(shell(suppress_driver_leaks() + " LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe '" STILLPOINT_PROGRAM
                                            "' render moon --size 16x9 -o a.png"),
            0)
      << err;
  EXPECT_THAT(err, testing::AllOf(HasSubstr("softpipe, OpenGL 3.3"), HasSubstr("software renderer draws instead")));
  EXPECT_EQ(load("a.png").rgb, load("usual.png").rgb);
}

TEST_F(PictureCommands, ADeviceIsChosenByItsNumberOrItsName) {
  ASSERT_EQ(run("devices | grep llvmpipe"), 0) << err;
  ASSERT_EQ(run("render moon --size 8x8 -o a.png --stats a.json --device " + out.substr(0, out.find(':'))), 0) << err;
  EXPECT_THAT(folder.read("a.json"), HasSubstr("llvmpipe"));
  EXPECT_EQ(run("render moon --size 8x8 -o b.png --device abacus"), 2);
  EXPECT_THAT(err, testing::AllOf(HasSubstr("'abacus'"), HasSubstr(": llvmpipe")));
}

TEST_F(PictureCommands, TheRayCasterAndTheBintreeTakeATourToo) {
  for (const std::string way : {"--renderer raycast", "--lod bintree --triangles 5000 --exaggerate 2"}) {
    ASSERT_EQ(run("tour earthlike --frames 3 --size 96x54 -o t " + way), 0) << err;
    for (const char* frame : {"t/frame-0000.png", "t/frame-0001.png", "t/frame-0002.png"})
      EXPECT_GT(tones(frame).y, 15) << way << frame;
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

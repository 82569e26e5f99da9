// `scan`, and the options of `render` that make it a sensor.

#include <cstring>
#include <set>

#include <nlohmann/json.hpp>
#include <png.h>

#include "app/cli/program.h"

namespace stillpoint::engine::test {
namespace {

struct SensorCommands : ProgramTest {
  SensorCommands() {
    folder.write("w.toml",
                 "format = 1\n[[body]]\nsize = 1e4\nsea_level = -1\natmosphere = false\n"
                 "layer = [{ kind = 'flatten', at = [-40, 0], radius = 20, falloff = 0, height = -5 }]\n"
                 "water = [{ at = [-40, 0], radius = 30, level = -1 }]\n"
                 "[[object]]\nat = [0, 0, 1]\nsize = [8, 36, 2]\n");
  }

  template <class Number>
  Number number_at(const std::string& name, std::ptrdiff_t offset) {
    const std::string bytes = folder.read(name);
    Number number{};
    std::memcpy(&number, &bytes.at(offset < 0 ? std::ssize(bytes) + offset : offset), sizeof number);
    return number;
  }

  std::vector<std::uint8_t> labels_of(const std::string& name) {
    png_image image{.version = PNG_IMAGE_VERSION};
    EXPECT_NE(png_image_begin_read_from_file(&image, (folder / name).c_str()), 0);
    std::vector<std::uint8_t> labels(std::size_t{image.width} * image.height);
    EXPECT_EQ(image.format, PNG_FORMAT_GRAY);
    EXPECT_NE(png_image_finish_read(&image, nullptr, labels.data(), 0, nullptr), 0);
    return labels;
  }
};

TEST_F(SensorCommands, RenderWritesLabelsIdsNormalsAndRadianceWithEitherRenderer) {
  const std::string command =
      "render w.toml --at 0,0,100 --pitch -90 --size 3x1 --fov 22.62 --sun 0,90 -o a.png "
      "--labels l.png --ids i.npy --normals n.pfm --depth d.pfm ";
  for (const std::string rest : {"--renderer gl", "--radiance r.pfm"}) {
    ASSERT_EQ(run(command + rest), 0) << err;
    EXPECT_THAT(labels_of("l.png"), testing::ElementsAre(2, 3, 1));
    EXPECT_THAT(folder.read("i.npy"), testing::HasSubstr("'shape': (1, 3), }"));
    EXPECT_EQ(number_at<std::uint64_t>("i.npy", 192 + 8), 1U);
    EXPECT_FLOAT_EQ(number_at<float>("n.pfm", -4), 1);
    EXPECT_NEAR(number_at<float>("d.pfm", -8), 98, 0.01);
    EXPECT_NEAR(number_at<float>("d.pfm", -12), 101, 0.01);
  }
  ASSERT_EQ(run(command + "--no-sea"), 0) << err;
  EXPECT_THAT(labels_of("l.png"), testing::ElementsAre(1, 3, 1));
  EXPECT_NEAR(number_at<float>("d.pfm", -12), 105, 0.01);
  EXPECT_GT(number_at<float>("r.pfm", -4), 0.01);
  EXPECT_EQ(run(command + "--renderer gl --exposure 2"), 2);
  EXPECT_THAT(err, testing::HasSubstr("--exposure is for the ray caster"));
  EXPECT_EQ(run("render w.toml -o l.png"), 2);
  EXPECT_EQ(run("render w.toml -o a.png --intrinsics 0,5,2,2"), 2);
  EXPECT_THAT(err, testing::HasSubstr("singular"));
}

TEST_F(SensorCommands, EachKindOfScatterHasItsOwnLabel) {
  int label = 4;
  for (const std::string kind : {"rock", "conifer", "broadleaf", "bush"}) {
    folder.write("w.toml",
                 "format = 1\n[[body]]\nsize = 1e4\nsurface = [{ type = 'grass', color = '#808080' }]\n"
                 "scatter = [{ kind = '" +
                     kind + "', on = 'grass', spacing = 4, size = 3 }]\n");
    ASSERT_EQ(run("render w.toml --at 0,0,20 --pitch -90 --size 16x16 -o a.png --labels l.png"), 0) << err;
    const std::vector<std::uint8_t> labels = labels_of("l.png");
    EXPECT_THAT(std::set(labels.begin(), labels.end()), testing::ElementsAre(1, label++));
  }
}

TEST_F(SensorCommands, PosesTakeQuaternionsAndTheSunAndComeBackInJson) {
  folder.write("p.csv",
               "x,y,z,qx,qy,qz,qw,sun_x,sun_y,sun_z\n3000,-2000,900,1,0,0,0,0,3,4\n1,2,30,-0.5,0.5,-0.5,0.5,,,\n");
  ASSERT_EQ(run("render moon --site -89.9,40 --poses p.csv --size 4x3 --intrinsics 5,6,1.5,1 --distortion 0.1,0,0,0 -o "
                "v.png"),
            0)
      << err;
  const auto first = nlohmann::json::parse(folder.read("v-0000.camera.json"));
  const auto second = nlohmann::json::parse(folder.read("v-0001.camera.json"));
  EXPECT_EQ(first["K"], nlohmann::json::parse("[[5, 0, 1.5], [0, 6, 1], [0, 0, 1]]"));
  EXPECT_EQ(first["distortion"][0], 0.1);
  EXPECT_NEAR(first["sun"][1], 0.6, 1e-9);
  const std::array<double, 12> down{1, 0, 0, 3000, 0, -1, 0, -2000, 0, 0, -1, 900};
  const std::array<double, 12> east{0, 0, 1, 1, -1, 0, 0, 2, 0, -1, 0, 30};
  for (int k = 0; k < 12; ++k) {
    EXPECT_NEAR(first["site_from_camera"][k / 4][k % 4], down[k], 2e-5) << k;
    EXPECT_NEAR(second["site_from_camera"][k / 4][k % 4], east[k], 2e-5) << k;
  }
  for (const auto& [text, message] : {std::pair("x,y,z,qx,qy,qz\n0,0,9,0,0,0\n", "qx, qy, qz and qw"),
                                      {"x,y,z,qx,qy,qz,qw\n0,0,9,0,0,0,2\n", "length of 2"},
                                      {"x,y,z,qx,qy,qz,qw,pitch\n0,0,9,0,0,0,1,5\n", "both a quaternion"},
                                      {"x,y,z,q0,q1,q2,q3\n0,0,9,1,0,0,0\n", "name them qx"},
                                      {"lat,lon,z\n0,0,9\n", "leave out --site"},
                                      {"x,y,z,sun_azimuth,sun_elevation\n0,0,9,10,\n", "sun_elevation"}}) {
    folder.write("p.csv", text);
    EXPECT_EQ(run("render moon --site 0,0 --poses p.csv -o v.png"), 2);
    EXPECT_THAT(err, testing::HasSubstr(message));
  }
  folder.write("p.csv", "x,y,z,yaw,pich\n0,0,-9,0,-30\n");
  ASSERT_EQ(run("render moon --site 0,0 --poses p.csv --size 4x3 --renderer raycast -o v.png"), 0) << err;
  for (const char* note : {"are not used: pich", "line 2 of the poses is on or under", "v-0001.png on are left"})
    EXPECT_THAT(err, testing::HasSubstr(note));
}

TEST_F(SensorCommands, ScanWritesTheBeamsThatReturnAsLas) {
  const std::string command = "scan w.toml --at 20,0,10 --heading 0 --beams 2x4 --elevations -26.56505118,10 -o s.las";
  ASSERT_EQ(run(command), 0) << err;
  ASSERT_EQ(number_at<std::uint64_t>("s.las", 247), 4U);
  const std::ptrdiff_t third = number_at<std::uint32_t>("s.las", 96) + 2 * number_at<std::uint16_t>("s.las", 105);
  // The third beam points west, and meets the top of the box 16 m away.
  EXPECT_NEAR(
      number_at<std::int32_t>("s.las", third) * number_at<double>("s.las", 131) + number_at<double>("s.las", 155), -16,
      1e-3);
  EXPECT_EQ(number_at<std::uint8_t>("s.las", third + 16), 65);
  EXPECT_NEAR(number_at<double>("s.las", third + 30), std::hypot(16, 8), 1e-4);
  EXPECT_EQ(number_at<std::uint64_t>("s.las", third + 50), 1U);
  EXPECT_EQ(number_at<std::uint8_t>("s.las", -58 + 16), 2);
  EXPECT_EQ(run(command), 0);
  folder.write("s.las", "LASF of a survey");
  EXPECT_EQ(run(command), 2);
  EXPECT_EQ(run("scan w.toml --lidar vlp-16 --beams 2x2 -o t.las"), 2);
}

TEST_F(SensorCommands, ScanClassifiesEveryKindOfScatter) {
  for (const auto& [kind, las_class] : {std::pair("rock", 64),
                                        {"bush", 4},
                                        {"scrub", 4},
                                        {"cactus", 4},
                                        {"conifer", 5},
                                        {"broadleaf", 5},
                                        {"palm", 5},
                                        {"acacia", 5},
                                        {"birch", 5},
                                        {"kapok", 5},
                                        {"oak", 5},
                                        {"pine", 5},
                                        {"spruce", 5}}) {
    folder.write("k.toml", std::string("format = 1\n[[body]]\nsize = 1e4\nscatter = [{ kind = '") + kind +
                               "', on = { snow = 1 } }]\nsurface = [{ type = 'snow', color = '#ffffff' }]\n");
    ASSERT_EQ(run("scan k.toml --at 0,0,1 --beams 8x256 --elevations -3,0 -o k.las"), 0) << kind << err;
    const std::string bytes = folder.read("k.las");
    const std::size_t record = number_at<std::uint16_t>("k.las", 105);
    std::set<int> classes;
    for (std::size_t at = number_at<std::uint32_t>("k.las", 96); at < bytes.size(); at += record)
      classes.insert(bytes[at + 16]);
    EXPECT_THAT(classes, testing::ElementsAre(2, las_class)) << kind;
  }
}

TEST_F(SensorCommands, BothRenderersDrawTheRockThatARayHitsThroughALongLens) {
  const std::string camera = " moon --at -89.45661295,-137.39314804,1000 --pitch -90 ";
  ASSERT_EQ(run("raycast" + camera), 0) << err;
  const auto hit = nlohmann::json::parse(out);
  ASSERT_EQ(hit["what"], "scatter");
  for (const char* renderer : {"gl", "raycast"}) {
    ASSERT_EQ(
        run("render" + camera + "--fov 0.344 --size 65x65 -o r.png --depth r.pfm --ids r.npy --renderer " + renderer),
        0)
        << err;
    constexpr std::ptrdiff_t middle = 65 * 32 + 33;
    EXPECT_NEAR(number_at<float>("r.pfm", -4 * middle), hit["distance"], 0.01) << renderer;
    EXPECT_EQ(number_at<std::uint64_t>("r.npy", -8 * middle), hit["id"]);
  }
  // A picture without depth takes its scatter from the streamer.
  ASSERT_EQ(run("render" + camera + "--fov 0.344 --size 65x65 -o r.png --stats r.json"), 0) << err;
  EXPECT_GE(nlohmann::json::parse(folder.read("r.json"))["scattered"], 1);
}

}  // namespace
}  // namespace stillpoint::engine::test

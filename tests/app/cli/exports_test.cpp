#include <set>

#include "app/cli/program.h"
#include "formats/gltf/gltf.h"
#include "support/errors.h"
#include "support/served.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

namespace fs = std::filesystem;
using Exports = ProgramTest;

TEST_F(Exports, AKilledExportResumesToTheSameBytes) {
  for (const auto& [words, output, journal, least] :
       std::vector<std::tuple<std::string, std::string, std::string, int>>{
           {"terrain moon --max-level 3", "out", "out/.stillpoint-export/journal", 9},
           {"3dtiles flat --max-level 3", "out", "out/.stillpoint-export/journal", 9},
           {"heightmap moon --center 10,20 --extent 1024 --resolution 1", "out.raw", "out.raw.unfinished-export",
            100000}}) {
    SCOPED_TRACE(words);
    ASSERT_EQ(run("export " + words + " -o whole-" + output), 0) << err;
    Process slow(folder, "'" STILLPOINT_PROGRAM "' export " + words + " --threads 1 -o " + output);
    const auto has_begun = [path = folder / journal, size = least] {
      std::error_code ignored;
      return fs::exists(path) && std::cmp_greater_equal(fs::file_size(path, ignored), size);
    };
    ASSERT_TRUE(eventually(has_begun, std::chrono::milliseconds(1)));
    slow.end(SIGKILL);
    for (const char* last : {"out/layer.json", "out/tileset.json", "out.raw"}) EXPECT_FALSE(fs::exists(folder / last));
    if (output == "out") {
      EXPECT_EQ(run("export " + words + " --error 1 -o out"), 2);
      EXPECT_THAT(err, HasSubstr("unfinished export"));
    }
    // Append half of a record, as a full disk may leave.
    if (!words.starts_with("terrain")) std::ofstream(folder / journal, std::ios::app) << "xy";
    ASSERT_EQ(run("export " + words + " -o " + output), 0) << err;
    EXPECT_EQ(err.find("Resumed") != std::string::npos, output == "out");
    EXPECT_FALSE(fs::exists(folder / journal));
    EXPECT_EQ(shell("diff -r whole-" + output + " " + output + " && rm -r whole-" + output + " " + output), 0) << out;
  }
}

TEST_F(Exports, AnExportDoesNotResumeOnceAPictureOfItsWorldHasChanged) {
  fs::copy(STILLPOINT_SOURCE "/examples/alien", folder.path());
  const std::string words = "export 3dtiles alien.toml --max-level 3 --threads 1 -o out";
  Process slow(folder, "'" STILLPOINT_PROGRAM "' " + words);
  const auto has_begun = [path = folder / "out/.stillpoint-export/journal"] {
    std::error_code ignored;
    return fs::exists(path) && fs::file_size(path, ignored) > 8;
  };
  ASSERT_TRUE(eventually(has_begun, std::chrono::milliseconds(1)));
  slow.end(SIGKILL);
  fs::last_write_time(folder / "basalt.jpg", fs::last_write_time(folder / "basalt.jpg") + std::chrono::hours(1));
  EXPECT_EQ(run(words), 2);
  EXPECT_THAT(err, HasSubstr("unfinished export"));
}

TEST_F(Exports, ForceReplacesAnExportAndLeavesOtherFiles) {
  ASSERT_EQ(run("export terrain moon --max-level 1 -o out"), 0) << err;
  fs::create_directories(folder / "out/12/3");
  const std::array mine{"out/mine.txt", "out/0/notes.txt", "out/12/1.json", "out/12/3/4.png"};
  for (const char* name : mine) folder.write(name, "mine");
  EXPECT_EQ(run("export terrain moon --max-level 0 -o out"), 2);
  EXPECT_THAT(err, HasSubstr("--force"));
  for (const std::string words : {"3dtiles moon --max-level 1", "terrain moon --max-level 0"})
    ASSERT_EQ(run("export " + words + " -o out --force"), 0) << err;
  EXPECT_FALSE(fs::exists(folder / "out/1"));
  for (const char* name : mine) EXPECT_EQ(folder.read(name), "mine");
}

TEST_F(Exports, MistakesAreReportedAndLeaveNothing) {
  const std::string square = " moon --center 1,2 --extent 5000 ";
  for (const auto& [words, message] : std::vector<std::pair<std::string, std::string>>{
           {"terrain moon -o out", "--max-level"},
           {"terrain flat --max-level 1 -o out", "only globes"},
           {"terrain moon --max-level 20 -o out", "PB"},
           {"3dtiles moon --max-level 20 -o out", "its disk has"},
           {"terrain moon --max-level 40 -o out", "--max-level"},
           {"gltf moon --resolution 1 -o a.glb", "give a region"},
           {"gltf" + square + "-o a.glb", "--resolution"},
           {"gltf" + square + "--resolution 1 -o a.glb", "4096 a side"},
           {"gltf" + square + "--resolution 0 -o a.glb", "--resolution"},
           {"heightmap" + square + "--resolution 9 -o a.jpg", ".exr"},
           {"heightmap" + square + "--resolution 1 --engine unity -o a.raw", "4097"},
           {"heightmap" + square + "--resolution 9 --engine godot -o a.png", "8 bits"},
           {"gltf earthlike --center 1,2 --extent 50000 --resolution 500 --scatter -o a.glb", "leave out --scatter"}}) {
    EXPECT_EQ(run("export " + words), 2) << words;
    EXPECT_THAT(err, HasSubstr(message)) << words;
    EXPECT_EQ(folder.file_count(), 0) << words;
  }
}

TEST_F(Exports, ModelsAreOnTheGroundAndMeetTheirNeighbors) {
  const Ground ground = preset_body("moon").ground;
  const Shape& shape = ground.shape();
  const Coordinates origin{10, 20.01};
  const glm::dvec3 middle = shape.point({shape.site(origin), ground.height(shape.site(origin))});
  std::array<std::set<std::array<float, 3>>, 2> borders;
  for (int side = 0; side < 2; ++side) {
    const std::string box = side == 0 ? "20,10,20.01,10.01" : "20.01,10,20.02,10.01";
    ASSERT_EQ(run("export gltf moon --bbox " + box + " --resolution 4 --error 1 --origin 10,20.01 -o a.glb --force"), 0)
        << err;
    const Model model = read_gltf(folder / "a.glb");
    EXPECT_LT(model.triangles(0), 80 * 80);
    for (const ModelVertex& vertex : model.parts.front().vertices) {
      // The reader turns a model's z, which is south here, to the front.
      const glm::dvec3 local = glm::dvec3(vertex.position) * glm::dvec3(-1, -1, 1);
      const Location location = shape.locate(middle + shape.body_from_local(origin) * local);
      ASSERT_NEAR(location.height, ground.height(location.site), 0.002);
      if (std::abs(local.x) < 0.001)
        borders[side].insert({std::round(vertex.position.x * 100), vertex.position.y, vertex.position.z});
    }
  }
  EXPECT_EQ(borders[0].size(), 81);
  EXPECT_EQ(borders[0], borders[1]);
}

}  // namespace
}  // namespace stillpoint::engine::test

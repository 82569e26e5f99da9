#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include "app/cli/program.h"
#include "support/topology.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Commands = ProgramTest;

TEST_F(Commands, NewWritesThePresetAndOverwritesOnlyByForce) {
  const std::string moon = with_explicit_seeds(preset_text("moon"), open_world("moon").bodies);
  ASSERT_EQ(run("new moon -o a.toml"), 0) << err;
  EXPECT_EQ(folder.read("a.toml"), moon);
  EXPECT_EQ(run("new desert -o a.toml"), 2);
  EXPECT_THAT(err, HasSubstr("--force"));
  EXPECT_EQ(folder.read("a.toml"), moon);
  ASSERT_EQ(run("new earthlike -o a.toml --seed -9 --force"), 0) << err;
  const World world = world_from(folder.read("a.toml"));
  EXPECT_EQ(world.bodies.front().ground.definition().seed, -9);
  EXPECT_EQ(world.viewpoints.size(), 1);
}

TEST_F(Commands, AnotherSeedLeavesTheViewpointsOfOtherBodiesAsTheyAre) {
  ASSERT_EQ(run("new system -o a.toml --seed 7"), 0) << err;
  const World world = world_from(folder.read("a.toml"));
  const World preset = open_world("system");
  ASSERT_EQ(world.viewpoints.size(), 4);
  EXPECT_EQ(world.viewpoints.front().body, 0);
  for (const std::string name : {"earthrise", "desert", "frost"})
    EXPECT_EQ(world.find_viewpoint(name).place.position, preset.find_viewpoint(name).place.position) << name;
}

TEST_F(Commands, InfoGivesOneHashOnEveryInstructionSet) {
  const std::string hash = fmt::format("{:016x}", open_world("flat").ground_hash());
  ASSERT_EQ(run("info flat"), 0) << err;
  EXPECT_THAT(
      out, AllOf(HasSubstr(hash), HasSubstr("height range"), HasSubstr(std::string(name_of(available_simd().back())))));
  ASSERT_EQ(run("info flat --json --simd scalar"), 0) << err;
  const auto json = nlohmann::json::parse(out);
  EXPECT_EQ(json["ground_hash"], hash);
  EXPECT_EQ(json["simd"], "scalar");
  EXPECT_EQ(json["bodies"][0]["size"], 300000);
  EXPECT_LT(json["bodies"][0]["sampled_height_range"][1], json["bodies"][0]["height_range"][1]);
}

TEST_F(Commands, TheEncodingIsTheListsOrElseTheWorldFiles) {
  const std::string start = "format = 1\n[[body]]\nradius = 1e6\n[[body.layer]]\nname = ";
  folder.write("new.toml", start + "'Höhe'");
  folder.write("old.toml", start + "'H\xF6he'");
  folder.write("p.csv", "lat,lon,name\n1,2,\xCE\xEC\xF1\xEA\n");
  ASSERT_EQ(run("height new.toml --at 1,2"), 0) << err;
  const std::string height = out;
  EXPECT_EQ(run("height old.toml --at 1,2"), 2);
  EXPECT_THAT(err, AllOf(HasSubstr("old.toml, line 5"), HasSubstr("--encoding")));
  ASSERT_EQ(run("height old.toml --at 1,2 --encoding windows-1252"), 0) << err;
  EXPECT_EQ(out, height);
  ASSERT_EQ(run("height new.toml --points p.csv --encoding windows-1251"), 0) << err;
  EXPECT_EQ(out, "lat,lon,name,height\n1,2,Омск," + height);
}

TEST_F(Commands, AnAltitudeAboveTheSeaIsNotTakenForOneAboveTheSurface) {
  folder.write("r.csv", "lat,lon,alt (m AMSL),pitch\n0,0,9000,-90\n");
  EXPECT_EQ(run("raycast flat --rays r.csv"), 2);
  EXPECT_THAT(err, HasSubstr("--above sea"));
  EXPECT_EQ(run("raycast flat --rays r.csv --above sea"), 0) << err;
}

TEST_F(Commands, HeightIsTheGroundsByEveryRoute) {
  const Ground ground = preset_body("earthlike").ground;
  const std::string height = fmt::format("{:.6f}\n", ground.height(ground.shape().site({-33.5, 151.25})));
  for (const char* at : {"-33.5,151.25", "-33.5,-208.75 --threads 1 --quiet", "'-33.5, +511.25' --body home"}) {
    ASSERT_EQ(run(std::string("height earthlike --at ") + at), 0) << err;
    EXPECT_EQ(out, height);
  }
  folder.write("p.csv", "name;lng;Latitude\r\nSydney;151,25;-33,5\r\n");
  for (const char* points : {"p.csv", "- < p.csv"}) {
    ASSERT_EQ(run(std::string("height earthlike --points ") + points), 0) << err;
    EXPECT_EQ(out, "name,lon,lat,height\nSydney,151.25,-33.5," + height);
  }
}

TEST_F(Commands, BadInputExitsWith2NamesTheCauseAndLeavesNothing) {
  folder.write("bad.toml", "format = 1\n[[body]]\nradius = nan\n");
  folder.write("bad.csv", "lat,lon\n1,2\nx,3\n");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "give a command"},
           {"fly", "fly"},
           {"info bad.toml", "bad.toml, line 3"},
           {"info missing.toml", "missing.toml"},
           {"info mars", "earthlike, moon"},
           {"info moon --body x", "choose from moon"},
           {"info moon --threads 0", "--threads"},
           {"info moon --simd mmx", "scalar"},
           {"info moon --bogus", "--bogus"},
           {"height moon", "--at"},
           {"height moon --at 95,0", "-90 to 90"},
           {"height moon --at nan,0", "finite"},
           {"height moon --at 1,2,3", "LAT,LON"},
           {"height flat --at 150001,0", "off the plane"},
           {"height moon --points bad.csv", "bad.csv, line 3"},
           {"render moon", "--output"},
           {"render moon -o a.jpg", ".png"},
           {"render moon -o no/a.png", "no/a.png"},
           {"render moon -o a.png --depth no/a.pfm", "no/a.pfm"},
           {"render moon -o a.png --size 16385x1", "16384"},
           {"render moon -o a.png --size 0x9", "--size"},
           {"render moon -o a.png --fov 180", "--fov"},
           {"render moon -o a.png --viewpoint x", "landing"},
           {"render moon -o a.png --at 0,0,1 --position 1,2,3", "exclude"},
           {"render moon -o a.png --time 1 --sun 1,2", "exclude"},
           {"render moon -o a.png --at 0,0,1 --above sea", "no sea"},
           {"render moon -o a.png --at 0,0,1e300", "out of reach"},
           {"render moon -o a.png --pixel-error 0", "--pixel-error"},
           {"render moon -o a.png --lod x", "quadtree, distance"},
           {"render moon -o a.png --poses bad.csv", "alt"},
           {"render moon -o a.png --lod bintree --triangles 7", "from 8"},
           {"render moon -o a.png --triangles 800", "--lod bintree"},
           {"render moon -o a.png --lod quadtree --exaggerate 2", "--lod bintree"},
           {"render moon -o a.png --exaggerate 900", "center"},
           {"render moon -o a.png --renderer raycast --wireframe", "has none"},
           {"mesh moon -o a.obj --level 40", "would not fit"},
           {"mesh moon -o a.obj --level 4 --at 0,0,1", "exclude"},
           {"jitter -o a.png", ".svg"},
           {"tour moon -o t --frames 0", "--frames"},
           {"tour moon -o bad.csv", "bad.csv"},
           {"map moon -o a.png --bbox 0,10,5,5", "north above south"},
           {"map moon -o a.png --center 0,0", "--extent"},
           {"mesh moon -o a.stl", ".obj or .glb"},
           {"mesh moon -o a.obj --at 0,0,1e6 --pitch 90", "sees no ground"},
       }) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_THAT(err, HasSubstr(cause)) << arguments;
    EXPECT_EQ(out, "") << arguments;
    EXPECT_EQ(folder.file_count(), 2) << arguments;
  }
}

TEST_F(Commands, HelpAndAnUnknownOptionTakePrecedenceOverABadValue) {
  EXPECT_EQ(run("info moon --threads x --help"), 0);
  EXPECT_THAT(out, HasSubstr("Describe a world"));
  EXPECT_EQ(run("info moon --threads x --bogus"), 2);
  EXPECT_THAT(err, HasSubstr("--bogus"));
}

TEST_F(Commands, AnOptionBelongsToItsOwnCommand) {
  EXPECT_EQ(run("info moon --at 1,2"), 2);
  EXPECT_THAT(err, HasSubstr("not expected"));
  EXPECT_EQ(run("raycast moon --at 1,2"), 2);
  EXPECT_THAT(err, HasSubstr("LAT,LON,ALT, as 3"));
}

TEST_F(Commands, AListOfNumbersHasExactlyItsParts) {
  for (const std::string at : {"1", "1,", ",1", "1,2,", "1,,2", "''"}) {
    EXPECT_EQ(run("height moon --at " + at), 2) << at;
    EXPECT_THAT(err, HasSubstr("LAT,LON, as 2")) << at;
  }
}

TEST_F(Commands, AFullDiskIsAFailure) {
  EXPECT_EQ(run("height moon --at 0,0 > /dev/full"), 1);
  EXPECT_EQ(run("map moon --size 64x32 -o /dev/full"), 1);
}

TEST_F(Commands, EveryHelpHasAnExampleThatRuns) {
  for (const std::string command : {"new", "info", "height", "render", "tour", "map", "mesh"}) {
    ASSERT_EQ(run(command + " --help"), 0);
    const std::size_t start =
        out.find("stillpoint " + command, out.find("Example:")) + std::string("stillpoint ").size();
    const std::string example = out.substr(start, out.find('\n', start) - start);
    const bool sized = out.find("--size") != std::string::npos;
    EXPECT_EQ(run(example + (sized ? " --size 32x18" : "")), 0) << example << err;
  }
}

std::pair<std::vector<glm::dvec3>, std::vector<std::uint32_t>> read_obj(const std::string& obj) {
  std::istringstream text(obj);
  std::vector<glm::dvec3> points;
  std::vector<std::uint32_t> indices;
  text.ignore(1000, '\n');
  glm::dvec3 numbers;
  for (char kind = 0; text >> kind >> numbers.x >> numbers.y >> numbers.z;) {
    if (kind == 'v') points.push_back(numbers);
    for (int k = 0; k < 3 && kind == 'f'; ++k) indices.push_back(static_cast<std::uint32_t>(numbers[k]) - 1);
  }
  return {points, indices};
}

TEST_F(Commands, TheWholeBodyAsObjIsClosedAndOnTheGround) {
  ASSERT_EQ(run("mesh moon --at 20,30,5000 --pitch -20 --size 160x90 --no-cull -o a.obj"), 0) << err;
  const auto [points, indices] = read_obj(folder.read("a.obj"));
  const Topology topology = topology_of(points.size(), indices);
  EXPECT_EQ(topology.euler, 2);
  EXPECT_EQ(topology.open_edges + topology.bad_edges, 0);
  const Ground ground = preset_body("moon").ground;
  for (std::size_t k = 0; k < points.size(); k += 997) {
    const Location vertex = ground.shape().locate(Position{} + points[k]);
    ASSERT_NEAR(vertex.height, ground.height(vertex.site), 1e-4);
  }
  const glm::dvec3 first = points[indices[0]];
  EXPECT_GT(glm::dot(glm::cross(points[indices[1]] - first, points[indices[2]] - first), first), 0);
}

TEST_F(Commands, ABintreeIsClosedAtALevelOrWithinABudget) {
  const Ground ground = preset_body("moon").ground;
  ASSERT_EQ(run("mesh moon --level 6 --exaggerate 20 -o a.obj"), 0) << err;
  const auto [even_points, even] = read_obj(folder.read("a.obj"));
  EXPECT_EQ(even.size(), 3U * 512);
  const Location vertex = ground.shape().locate(even_points.back());
  EXPECT_NEAR(vertex.height, 20 * ground.height(vertex.site), 0.01);

  ASSERT_EQ(run("mesh moon --at 20,30,2 --lod bintree --triangles 3000 --no-cull -o a.obj"), 0) << err;
  const auto [points, indices] = read_obj(folder.read("a.obj"));
  EXPECT_THAT(indices.size() / 3, testing::AllOf(testing::Le(3000), testing::Gt(2900)));
  const Topology topology = topology_of(points.size(), indices);
  EXPECT_EQ(topology.euler, 2);
  EXPECT_EQ(topology.open_edges + topology.bad_edges, 0);
  ASSERT_EQ(run("mesh moon --at 20,30,2 --lod bintree --triangles 3000 -o a.obj"), 0) << err;
  EXPECT_LT(read_obj(folder.read("a.obj")).second.size(), indices.size());
}

TEST_F(Commands, JitterListsEveryStrategyAtEveryDistanceAndPlotsThem) {
  ASSERT_EQ(run("jitter --json -o a.svg"), 0) << err;
  const auto all = nlohmann::json::parse(out);
  EXPECT_EQ(all["errors"].size(), 7U * 14);
  EXPECT_EQ(all["costs"].size(), 7U * 4);
  const auto& last = all["errors"].back();
  EXPECT_TRUE(last["strategy"] == "floating" && last["distance"] == 50 * astronomical_unit && last["error_px"] < 0.01)
      << last;
  EXPECT_THAT(folder.read("a.svg"),
              testing::AllOf(HasSubstr(">stepped<"), testing::Not(HasSubstr("nan")), testing::EndsWith("</svg>\n")));
}

TEST_F(Commands, AGlbIsYUpAndInTheBodysFrame) {
  ASSERT_EQ(run("mesh moon --at 90,0,50 --pitch -90 --size 64x64 --lod distance --view-distance 20 -o a.glb"), 0)
      << err;
  tinygltf::Model model;
  std::string problems;
  ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &problems, &problems, (folder / "a.glb").string()))
      << problems;
  const tinygltf::Primitive& primitive = model.meshes.at(0).primitives.at(0);
  const tinygltf::Accessor& positions = model.accessors.at(primitive.attributes.at("POSITION"));
  const Ground ground = preset_body("moon").ground;
  EXPECT_NEAR(model.nodes.at(0).translation.at(1), 1737400 + ground.height(ground.shape().site({90, 0})), 30);
  EXPECT_LT(positions.maxValues.at(0) - positions.minValues.at(0), 1000);
  EXPECT_EQ(model.accessors.at(primitive.attributes.at("COLOR_0")).count, positions.count);
}

TEST_F(Commands, TheInstalledProgramWorksByItself) {
  ASSERT_EQ(shell(STILLPOINT_INSTALL " --prefix prefix"), 0) << err;
  ASSERT_EQ(shell("prefix/bin/stillpoint render desert --size 64x36 -o a.png"), 0) << err;
  EXPECT_THAT(folder.read("a.png"), testing::StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace stillpoint::engine::test

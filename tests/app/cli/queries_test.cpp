#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/program.h"

namespace stillpoint::engine::test {
namespace {

using testing::HasSubstr;

struct QueryCommands : ProgramTest {
  QueryCommands() {
    folder.write("yard.toml", R"(format = 1
[[body]]
name = "yard"
size = 1000
gravity = 2
[[object]]
name = "=mast, tall"
size = [2, 2, 20]
at = [50, 0, 10]
[[object]]
name = "ball"
at = [0, 20, 4.5]
mass = 1
[[object]]
name = "scout"
motion = "walker"
at = [0, 40, -3]
heading = 90
velocity = [1, 0, 0])");
  }
};

TEST_F(QueryCommands, RaycastHitsWithinAMillimeterOfTheHeightThere) {
  for (const char* camera : {"--at 42.5,-60.7,400000 --heading 90 --pitch -60", "--viewpoint valley --no-scatter",
                             "--at 90,0,2 --pitch -90"}) {
    ASSERT_EQ(run(std::string("raycast earthlike ") + camera), 0) << err;
    const auto hit = nlohmann::json::parse(out);
    ASSERT_EQ(hit["what"], "ground");
    ASSERT_EQ(run(fmt::format("height earthlike --at {},{}", hit["lat"].dump(), hit["lon"].dump())), 0);
    EXPECT_NEAR(std::stod(out), hit["height"].get<double>(), 1e-3);
  }
}

TEST_F(QueryCommands, RaycastSaysWhatItHitOrThatItMissed) {
  ASSERT_EQ(run("raycast yard.toml --at 0,0,2 --heading 90 --radius 1"), 0) << err;
  const auto hit = nlohmann::json::parse(out);
  EXPECT_TRUE(hit["hit"] == true && hit["what"] == "object" && hit["name"] == "=mast, tall" && hit["normal"][0] == -1)
      << out;
  EXPECT_NEAR(hit["distance"].get<double>(), 48, 1e-6);
  ASSERT_EQ(run("raycast yard.toml --at 0,0,2 --heading 90 --max-range 48"), 0);
  EXPECT_TRUE(nlohmann::json::parse(out)["hit"] == false && nlohmann::json::parse(out)["distance"].is_null());
}

TEST_F(QueryCommands, RaycastDoesAListAsPeopleSaveIt) {
  folder.write(
      "rays.csv",
      "\xEF\xBB\xBFid;East;North;Alt (m);Heading;Pitch\r\na;0;0;2,5;90;\r\n\r\nb;0;0;3;0;-90\r\nc;0;0;3;0;10\r\n");
  ASSERT_EQ(run("raycast yard.toml --rays rays.csv"), 0) << err;
  EXPECT_EQ(
      out,
      "id,input_east,input_north,Alt "
      "(m),Heading,Pitch,hit,distance,east,north,height,normal_x,normal_y,normal_z,what,name\n"
      "a,0,0,2.5,90,,true,49.000000,49.000000000000,0.000000000000,2.500000,-1.000000,0.000000,0.000000,object,\"'="
      "mast, tall\"\n"
      "b,0,0,3,0,-90,true,3.000000,0.000000000000,0.000000000000,0.000000,0.000000,0.000000,1.000000,ground,yard\n"
      "c,0,0,3,0,10,false,,,,,,,,nothing,\n");
}

TEST_F(QueryCommands, SimulatePrintsEachObjectAtEachTime) {
  ASSERT_EQ(run("simulate yard.toml --seconds 4.5 --every 1"), 0) << err;
  EXPECT_THAT(out,
              testing::StartsWith(
                  "time,name,body,lat,lon,above_ground,x,y,z,vx,vy,vz,qx,qy,qz,qw\n0.000000,\"'=mast, tall\",yard,"));
  EXPECT_THAT(out, HasSubstr("\n1.000000,ball,yard,0.0000000000,20.0000000000,3.500000,0.000000,20.000000,3.500000,0."
                             "000000,0.000000,-2.000000,"));
  EXPECT_THAT(out, HasSubstr("\n4.500000,scout,yard,4.5000000000,40.0000000000,0.000000,"));
  EXPECT_EQ(std::ranges::count(out, '\n'), 1 + 3 * 6);
  ASSERT_EQ(run("simulate yard.toml --seconds 1 --every 1e18"), 0) << err;
  EXPECT_EQ(std::ranges::count(out, '\n'), 1 + 3 * 2);
}

TEST_F(QueryCommands, MistakesExitWith2AndPrintNoResult) {
  folder.write("short.csv", "east,north\n1,2\n");
  folder.write("bad.csv", "east,north,alt,pitch\n1,2,3,4\n1,2,3,nan\n");
  for (const auto& [arguments, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"raycast yard.toml --at 0,0,2 --pitch nan", "--pitch"},
           {"raycast yard.toml --at 0,0,2 --max-range -1", "--max-range"},
           {"raycast yard.toml --at 0,0,2 --rays short.csv", "--rays"},
           {"raycast yard.toml --rays short.csv", "no column is named 'alt'"},
           {"raycast yard.toml --rays bad.csv", "bad.csv, line 3"},
           {"simulate yard.toml", "--seconds 10"},
           {"simulate yard.toml --seconds 1e12", "--seconds"},
           {"simulate yard.toml --seconds 1 --every 0", "--every"}}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_THAT(err, HasSubstr(message));
    EXPECT_EQ(out, "");
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

#include <array>
#include <map>

#include "support/shell.h"
#include "support/topology.h"

namespace stillpoint::engine::test {
namespace {

using testing::HasSubstr;

struct Examples : ShellTest {
  int run(const std::string& command) { return shell("'" STILLPOINT_EXAMPLES "'/" + command); }
};

TEST_F(Examples, HeightsInC) {
  folder.write("pad.toml",
               "format = 1\n[[body]]\nradius = 1e6\nlayer = [{ kind = 'flatten', at = [90, 0], radius = 9, height = "
               "12.5, surface = 'sand' }]");
  ASSERT_EQ(run("heights pad.toml"), 0) << err;
  EXPECT_THAT(out, testing::AllOf(HasSubstr("90, 0: 12.500000 m, sand"), HasSubstr("the ray lands after 4982")));
  EXPECT_EQ(run("heights lost.toml"), 1);
  EXPECT_THAT(err, HasSubstr("lost.toml"));
}

TEST_F(Examples, TheWalkerMeetsItsCrateJumpsAndKeepsToTheGround) {
  ASSERT_EQ(run("walker"), 0) << err;
  EXPECT_THAT(out, testing::AllOf(HasSubstr("meets the crate"), HasSubstr("in the air"),
                                  testing::EndsWith("0.000 m above the ground, on foot\n")));
}

TEST_F(Examples, TheStreamingHostsMeshIsWatertightInItsOwnFloats) {
  ASSERT_EQ(run("streaming moon crater frame.obj"), 0) << err;
  std::istringstream file(folder.read("frame.obj"));
  std::vector<std::array<float, 3>> vertices;
  std::map<std::array<float, 3>, std::uint32_t> welded;
  std::vector<std::uint32_t> indices;
  for (char kind = 0; file >> kind;) {
    std::array<float, 3> numbers{};
    file >> numbers[0] >> numbers[1] >> numbers[2];
    if (kind == 'v') vertices.push_back(numbers);
    for (int k = 0; kind == 'f' && k < 3; ++k) {
      indices.push_back(welded.try_emplace(vertices.end()[static_cast<int>(numbers[k])], welded.size()).first->second);
    }
  }
  const Topology topology = topology_of(welded.size(), indices);
  EXPECT_GT(indices.size(), 3 * 2000 * 24);
  EXPECT_EQ(topology.open_edges, 0);
  EXPECT_EQ(topology.bad_edges, 0);
  EXPECT_EQ(topology.euler, 2);
}

TEST_F(Examples, PropsStaySteadyOverTheWholePlaneWithTheSteppedOrigin) {
  ASSERT_EQ(run("props"), 0) << err;
  EXPECT_THAT(out, testing::ContainsRegex("0\\.0[1-9][0-9] mm with the stepped origin, [1-9][0-9.]* mm with plain"));
}

TEST_F(Examples, TheCLibraryExportsItsHeadersFunctionsAndNothingElse) {
  ASSERT_EQ(shell("nm -D --defined-only -j '" STILLPOINT_C_LIBRARY "' | sort"), 0) << err;
  const std::string exported = out;
  // The functions of stillpoint_net.h and stillpoint_server.h are in a library of their own.
  ASSERT_EQ(shell("cd '" STILLPOINT_HEADERS "' && grep -ohE 'stillpoint_[a-z_]+\\(' --exclude stillpoint_net.h "
                  "--exclude stillpoint_server.h stillpoint*.h | tr -d '(' | sort -u"),
            0);
  EXPECT_EQ(exported, out);
  ASSERT_EQ(shell("ldd '" STILLPOINT_C_LIBRARY "'"), 0);
  EXPECT_THAT(out, testing::Not(testing::ContainsRegex("GL|epoxy|gdal|boost|nats")));
}

}  // namespace
}  // namespace stillpoint::engine::test

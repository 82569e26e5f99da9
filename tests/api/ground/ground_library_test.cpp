// The ground library by itself: this program links nothing else of Stillpoint.

#include <mutex>
#include <thread>

#include <stillpoint/view.h>

#include "support/errors.h"
#include "support/shell.h"

namespace stillpoint {
namespace {

using engine::test::error_of;
using testing::AllOf;
using testing::HasSubstr;

struct GroundLibrary : engine::test::ShellTest {};

TEST_F(GroundLibrary, PrintsEarthlikesHeightsAndLoadsOnlyItsOwnDependencies) {
  ASSERT_EQ(shell("'" STILLPOINT_EXAMPLES "/ground' earthlike"), 0) << err;
  EXPECT_THAT(out, AllOf(HasSubstr("46.5, 8: 907.885047 m"), HasSubstr("-33.9, 151.2: -4599.357438 m")));
  ASSERT_EQ(shell("ldd '" STILLPOINT_EXAMPLES "/ground' | grep -oE 'lib[^ /]+\\.so' | sort -u"), 0) << err;
  std::istringstream loaded(out);
  for (std::string name; loaded >> name;) {
    EXPECT_THAT(name, testing::MatchesRegex(
                          "lib(stillpoint-ground|fmt|hwy|tomlplusplus|stdc\\+\\+|gcc_s|m|c|atomic|[a-z]+san)\\.so"));
  }
}

TEST_F(GroundLibrary, OpensABodyByNameWithItsPadsAndWithoutItsObjects) {
  const std::string text = R"(format = 1
    [[body]]
    radius = 1000
    [[body]]
    name = "b"
    radius = 5000
    layer = [{ kind = "flatten", at = [10, 20], radius = 9, height = 12.5 }]
    [[object]]
    model = "lost.glb")";
  EXPECT_EQ(Ground::from_memory(text).body().radius, 1000);
  folder.write("wörld.toml", "\xEF\xBB\xBF" + text);
  const Ground second = Ground::open((folder / "wörld.toml").string(), {.body = "b"});
  EXPECT_EQ(second.height({10, 20}), 12.5);
  EXPECT_EQ(second.motion({10, 20}).frame.body, 1);
  EXPECT_THROW(Ground::from_memory(text, "w", {.body = "c"}), NotFound);
}

TEST_F(GroundLibrary, SaysWhatIsWrong) {
  EXPECT_THAT(error_of([] { Ground::open("mars"); }), HasSubstr("the presets are earthlike"));
  EXPECT_THAT(error_of([] { Ground::from_memory("format = 1\n[[body]]\nradios = 5", "a.toml"); }),
              AllOf(HasSubstr("a.toml, line 3"), HasSubstr("radius")));
  EXPECT_THAT(error_of([] { Ground::from_memory("format = 1\n# caf\xE9\n"); }), HasSubstr("line 2: the byte 0xE9"));
  const std::string real = "format = 1\n[[body]]\nradius = 6e6\nlayer = [{ kind = 'elevation', file = 'a.elev' }]";
  EXPECT_THAT(error_of([&] { Ground::from_memory(real); }), AllOf(HasSubstr("a.elev"), HasSubstr("open_elevation")));
  ElevationSource source;
  const GroundOptions options{.open_elevation = [&](const std::string& /*path*/) { return source; }};
  EXPECT_THAT(error_of([&] { Ground::from_memory(real, "w", options); }), HasSubstr("incomplete"));
  source = {"junk", [](std::int64_t) { return ""; }, [](auto, auto) { return std::size_t{0}; }};
  EXPECT_THAT(error_of([&] { Ground::from_memory(real, "w", options); }), HasSubstr("damaged in its summary"));
  EXPECT_THAT(error_of([] { std::ignore = Ground::open("flat").cast({}); }), HasSubstr("ray 0: the direction"));
}

TEST_F(GroundLibrary, AViewDrawsTheGroundOnTheApplicationsThreads) {
  const Ground ground = Ground::open("moon");
  const Motion eye = ground.motion({10, 20}, 500, {.pitch = -30});
  const Camera camera{.position = eye.position, .rotation = eye.rotation, .width = 160, .height = 90};
  std::mutex mutex;
  std::vector<std::jthread> threads;
  const auto post = [&](std::function<void()> task) {
    const std::scoped_lock lock(mutex);
    threads.emplace_back(std::move(task));
  };
  View hosted(ground, {.post_task = post});
  const ViewFrame& frame = hosted.settle(camera);
  ASSERT_GT(frame.draws.size(), 4);
  EXPECT_EQ(frame.draws.size(), View(ground).settle(camera).draws.size());

  const MeshData mesh = hosted.mesh(frame.draws.front().mesh);
  const auto axis = [&](int k) { return double{mesh.high[0][k]} + mesh.low[0][k]; };
  const Location vertex = ground.locate(Position{} + Vec3{axis(0), axis(1), axis(2)});
  EXPECT_NEAR(vertex.height, ground.height(vertex.where), 0.001);
}

}  // namespace
}  // namespace stillpoint

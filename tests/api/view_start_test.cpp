// Tests how quickly a view catches up after a spawn, a teleport and a turn.

#include <gtest/gtest.h>

#include "api/vectors.h"
#include "stillpoint/view.h"

namespace stillpoint {
namespace {

struct ViewStart : testing::Test {
  [[nodiscard]] Camera camera_at(std::string_view viewpoint, double turn = 0) const {
    const Motion motion = world.viewpoint(viewpoint);
    const Coordinates where = world.ground().locate(motion.position).where;
    const double heading = world.ground().attitude(where, motion.rotation).heading;
    return {motion.position, world.ground().rotation(where, {heading + turn, -10}), 60, 320, 180};
  }

  /// Returns the distance in meters between the vertices of a draw.
  static double spacing(const View& view, const PatchDraw& draw) {
    const std::vector<Float3> points = view.mesh(draw.mesh).positions;
    return distance({points[0][0], points[0][1], points[0][2]}, {points[1][0], points[1][1], points[1][2]});
  }

  /// Counts the frames, at 60 per second, until the ground in view is complete. Each frame's tasks finish before the
  /// next frame.
  int frames_to_detail(const Camera& camera) {
    int frames = 1;
    for (; manual.update(camera, 1.0 / 60).coarseness > 1 && frames < 1000; ++frames) {
      for (const auto& task : std::exchange(tasks, {})) task();
    }
    return frames;
  }

  World world = World::open("earthlike");
  std::vector<std::function<void()>> tasks;
  View manual{world, {.post_task = [this](std::function<void()> task) { tasks.push_back(std::move(task)); }}};
};

TEST_F(ViewStart, UpdateGoesOnFromWhatSettleBuilt) {
  View view(world);
  const ViewFrame settled = view.settle(camera_at("valley"));
  for (int k = 0; k < 3; ++k) {
    const ViewFrame& frame = view.update(camera_at("valley"), 1.0 / 60);
    EXPECT_TRUE(frame.settled && frame.added_meshes.empty() && frame.added_tiles.empty());
    EXPECT_TRUE(std::ranges::equal(frame.draws, settled.draws, {}, &PatchDraw::mesh, &PatchDraw::mesh));
  }
  EXPECT_LT(spacing(view, settled.draws.front()), 0.2);
}

TEST_F(ViewStart, AViewThatIsShortOfMemorySaysWhatErrorItAllows) {
  EXPECT_EQ(View(world, {.pixel_error = 16}).settle(camera_at("valley")).allowed_error, 16);
  EXPECT_GT(View(world, {.memory_budget = 32 << 20}).settle(camera_at("valley")).allowed_error, 3);
}

TEST_F(ViewStart, AfterAHalfTurnTheGroundIsAtMostOneLevelTooCoarse) {
  View view(world);
  view.settle(camera_at("valley"));
  const ViewFrame turned = view.update(camera_at("valley", 180), 1.0 / 60);
  EXPECT_LT(turned.coarseness, 1.8);
  View fresh(world);
  const ViewFrame& right = fresh.settle(camera_at("valley", 180));
  EXPECT_GT(turned.draws.size(), right.draws.size() / 2);
  EXPECT_LT(spacing(view, turned.draws.front()), 2.2 * spacing(fresh, right.draws.front()));
}

TEST_F(ViewStart, AColdStartAndATeleportTakeNoMoreFramesThanTheLevelsNeed) {
  // There are about 22 levels, and each must wait for its parent.
  for (const std::string_view viewpoint : {"valley", "summit"}) {
    EXPECT_LT(frames_to_detail(camera_at(viewpoint)), 50) << viewpoint;
    EXPECT_LT(spacing(manual, manual.update(camera_at(viewpoint), 0).draws.front()), 0.2) << viewpoint;
  }
}

}  // namespace
}  // namespace stillpoint

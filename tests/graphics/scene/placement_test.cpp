#include "graphics/scene/placement.h"

#include <gtest/gtest.h>

#include "graphics/scene/display.h"
#include "support/executors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

struct ObjectPlacement : testing::Test {
  ObjectId add(const glm::dvec3& offset, double radius) {
    return world.objects.add({.motion = {origin + offset}, .shape = {.radius = radius}}).id;
  }

  /// Places the objects for an eye that is `north` meters north of `origin` and looks north.
  [[nodiscard]] DrawList look(double north = 0, const ObjectId& hidden = {}) const {
    WorldTransform transform;
    transform.center_on({}, origin + glm::dvec3(0, north, 0), local_from_eye({}));
    DrawList list{.eye = transform.eye()};
    Placement().place(world, transform, hidden, list);
    return list;
  }

  World world = world_from("format = 1\n[[body]]\nsize = 4e7");
  Position origin = Position{} + glm::dvec3(1.9e7, -1.9e7, 10);
};

TEST_F(ObjectPlacement, AnObjectEntersAsItComesIntoRangeALargerOneSoonerAndLeavesAfterward) {
  add({0, 0, 0}, 0.1);
  add({0, 0, 0}, 10);
  for (const auto& [north, shown] : std::map<double, int>{{-30000, 0}, {-10000, 1}, {-300, 1}, {-100, 2}, {30000, 0}}) {
    const DrawList list = look(north);
    EXPECT_EQ(list.objects, shown) << north;
    EXPECT_EQ(list.batches.empty(), shown == 0) << north;
  }
}

TEST_F(ObjectPlacement, InstanceCoordinatesAreRelativeToTheEye) {
  const ObjectId id = add({0.001, 0.3, 0}, 0.005);
  const InstanceBatch batch = look().batches.at(0);
  EXPECT_LT(glm::distance(batch.anchor + batch.instances->at(0).offset, {0.001, 0.3, 0}), 2e-5);
  EXPECT_TRUE(look(0, id).batches.empty());
}

TEST_F(ObjectPlacement, LikeObjectsShareABatchAndFarOnesHaveFewerTriangles) {
  for (int k = 0; k < 100; ++k) add({k - 50, 500, 0}, 1);
  add({0, 3, 0}, 1);
  const DrawList list = look();
  ASSERT_EQ(list.batches.size(), 2);
  EXPECT_EQ(list.batches[0].count, 1);
  EXPECT_EQ(list.batches[1].count, 100);
  EXPECT_GT(list.batches[1].level, list.batches[0].level);
}

TEST_F(ObjectPlacement, AnObjectBehindTheEyeIsKeptOnlyForItsShadow) {
  add({0, -10, 0}, 1);
  const DrawList list = look();
  EXPECT_EQ(list.objects, 0);
  EXPECT_FALSE(list.batches.at(0).in_view);
}

TEST(ScatterInView, ScatterLoadsWithoutBlockingAndLeavesAFlattenedPad) {
  ManualExecutor executor;
  World world = world_from(
      "format = 1\n[[body]]\nsize = 4000\nsurface = [{ type = 'soil', color = '#806040' }]\nscatter = [{ kind = "
      "'rock', spacing = 5, size = [0.4, 0.5] }]");
  Display display(world, executor);
  display.transform().center_on({}, Position{} + glm::dvec3(0, 0, 2), local_from_eye({}));
  const auto settle = [&] {
    DrawList list;
    for (int frame = 0; frame < 300 && (frame < 3 || !list.settled); ++frame) {
      executor.run();
      list = display.frame({60, 160, 90}, 0.1);
    }
    EXPECT_TRUE(list.settled);
    return list.scattered;
  };
  EXPECT_EQ(display.frame({60, 160, 90}, 0.1).scattered, 0);
  EXPECT_GT(settle(), 10);
  world.flatten(0, {.path = {{{0, 0}}}, .grading = {.radius = 1500}});
  EXPECT_EQ(settle(), 0);
}

}  // namespace
}  // namespace stillpoint::engine::test

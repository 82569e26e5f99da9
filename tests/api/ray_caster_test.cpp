#include "stillpoint/ray_caster.h"

#include <cmath>

#include <gtest/gtest.h>

namespace stillpoint {
namespace {

TEST(RayCaster, IsADepthCameraThatSeesObjectsAndEditsButNotItsCarrier) {
  World world = World::from_memory("format = 1\n[[body]]\nradius = 1e6\n");
  const Coordinates where{-30, 100};
  const Camera camera{world.ground().position(where, 10), world.ground().rotation(where, {.pitch = -90}), 60, 33, 21};
  const std::size_t middle = 10 * 33 + 16;
  RayCaster caster(world);
  const ObjectId crate = world.add(
      {.motion = {.position = world.ground().position(where, 7), .rotation = world.ground().rotation(where, {})},
       .form = Form::box,
       .size = {1, 1, 1}});
  const Shot depth_only = caster.shoot(camera, {.color = false});
  EXPECT_TRUE(depth_only.color.empty());
  EXPECT_NEAR(depth_only.depth.at(middle), 2.5, 1e-3);
  EXPECT_NEAR(depth_only.depth.front(), 10, 1e-2);

  world.flatten({.path = {{where, 2.0}}, .radius = 50, .falloff = 5});
  const Vec3 up = world.ground().rotation(where, {}) * Vec3{0, 0, 1};
  const Shot day = caster.shoot(camera, {.samples = 2, .sun = up, .unseen = crate});
  EXPECT_NEAR(day.depth.at(middle), 8, 1e-2);
  EXPECT_GT(day.color.at(3 * middle),
            caster.shoot(camera, {.sun = Vec3{-up.x, -up.y, -up.z}}).color.at(3 * middle) + 30);
  EXPECT_THROW((void)caster.shoot(camera, {.samples = 5}), Error);
  EXPECT_THROW((void)caster.shoot(camera, {.sun = Vec3{}}), Error);
}

}  // namespace
}  // namespace stillpoint

#include "stillpoint/bintree.h"

#include <gtest/gtest.h>

#include "api/vectors.h"
#include "support/topology.h"

namespace stillpoint {
namespace {

Vec3 vec(const Float3& value) { return {value[0], value[1], value[2]}; }

TEST(Bintree, GivesOneClosedMeshInTheHostsSceneAndFollowsEdits) {
  World world = World::from_memory("format = 1\n[[body]]\nshape = 'wgs84'\n");
  const Coordinates where{45, 8};
  const Camera camera{.position = world.ground().position(where, 10),
                      .rotation = world.ground().rotation(where, {.pitch = -90}),
                      .scene = world.ground().rotation(where, {})};
  Bintree bintree(
      world,
      {.axes = {HostAxes::Layout::y_up_left_handed, 100}, .clockwise = true, .triangles = 4000, .max_splits = 50});
  EXPECT_FALSE(bintree.update(camera).settled);
  for (const double height : {0.0, 4.0}) {
    if (height > 0) world.flatten({.path = {{where, height}}, .radius = 60, .falloff = 20});
    const BintreeFrame& frame = bintree.settle(camera);
    EXPECT_TRUE(frame.settled);
    EXPECT_NEAR(static_cast<double>(frame.indices.size()), 3 * 3950, 3 * 50);
    EXPECT_EQ(engine::test::topology_of(frame.positions.size(), frame.indices).euler, 2);
    ASSERT_GT(frame.triangles_in_view, 1000U);
    for (std::size_t k = 0; k < 3 * frame.triangles_in_view; k += 3) {
      const auto corner = [&](std::size_t n) { return vec(frame.positions[frame.indices[k + n]]); };
      ASSERT_NEAR(corner(0).y, 100 * (height - 10), 0.1);
      ASSERT_GT(cross(minus(corner(1), corner(0)), minus(corner(2), corner(0))).y, 0);
      ASSERT_LT(distance(vec(frame.normals[frame.indices[k]]), {0, 1, 0}), 0.01);
    }
    EXPECT_EQ(bintree.update(camera).splits, 0);
  }
  EXPECT_THROW(Bintree(world, {.triangles = 7}), Error);
  EXPECT_THROW(Bintree(world, {.body = 1}), Error);
}

TEST(Bintree, FollowsOnlyTheEditsOfItsOwnBody) {
  World world =
      World::from_memory("format = 1\n[[body]]\nname = 'a'\nsize = 1000\n[[body]]\nname = 'b'\nsize = 1000\n");
  const Camera camera{.position = world.ground(1).position({}, 10),
                      .rotation = world.ground(1).rotation({}, {.pitch = -90})};
  Bintree bintree(world, {.body = 1, .triangles = 500});
  const std::vector<Float3> before = bintree.settle(camera).positions;
  world.flatten({.path = {{{}, 4}}, .radius = 60, .falloff = 20, .body = 0});
  EXPECT_EQ(bintree.settle(camera).positions, before);
  world.flatten({.path = {{{}, 2}}, .radius = 60, .falloff = 20, .body = 1});
  EXPECT_NE(bintree.settle(camera).positions, before);
  EXPECT_EQ(world.ground(0).height({}), 4);
  EXPECT_EQ(world.ground(1).height({}), 2);
}

}  // namespace
}  // namespace stillpoint

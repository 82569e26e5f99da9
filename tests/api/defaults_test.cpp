// Tests the defaults of the fields that a caller does not set, in C++ and in C.

#include <cstring>

#include <gtest/gtest.h>

#include "api/vectors.h"
#include "stillpoint/stillpoint.h"
#include "stillpoint/world.h"

namespace stillpoint {
namespace {

constexpr std::string_view plane = "format = 1\n[[body]]\nsize = 1000\n";
/// A triangle from (0, 0, 0) to (2, 0, 0) and (0, 4, 0), with y up.
constexpr const char* triangle = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
  "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAgEAAAAAA"}]})";

auto shape_of(const Object& object) {
  return std::tuple(object.mobility, object.mass, object.form, object.radius, object.height, object.size,
                    object.model_origin, object.motion.position);
}

TEST(Defaults, AnObjectIsTheSameFromTheLibraryAsFromAWorldFile) {
  const std::vector<std::pair<std::string, Object>> twins{
      {"", {}},
      {"mass = 3", {.mass = 3}},
      {"radius = 2", {.radius = 2}},
      {"size = [1, 2, 3]", {.size = {1, 2, 3}}},
      {"mass = 3\nsize = [1, 1, 1]", {.mass = 3, .size = {1, 1, 1}}},
      {"shape = 'box'", {.form = Form::box}},
      {"height = 1.8", {.height = 1.8}},
      {"shape = 'capsule'\nradius = 0.5", {.form = Form::capsule, .radius = 0.5}},
      {"motion = 'walker'", {.mobility = Mobility::walker}},
      {"motion = 'flyer'", {.mobility = Mobility::flyer}},
      {"model = 't.gltf'", {.model = "t.gltf"}},
      {"model = 't.gltf'\nradius = 0.5", {.radius = 0.5, .model = "t.gltf"}}};
  const WorldOptions options{.read_file = [](const std::string&) { return triangle; }};
  for (auto [keys, object] : twins) {
    World world = World::from_memory(std::string(plane) + "[[object]]\nat = [1, 2, 30]\n" + keys, "w.toml", options);
    const Object from_file = world.object(world.objects().front());
    object.motion = world.ground().motion({1, 2}, 30);
    EXPECT_EQ(shape_of(world.object(world.add(object))), shape_of(from_file)) << keys;
    EXPECT_EQ(shape_of(world.object(world.add(from_file))), shape_of(from_file)) << "a copy of " << keys;
  }
  EXPECT_THROW(World::from_memory(plane).add({.mobility = Mobility::fixed, .mass = 1}), Error);
}

TEST(Defaults, TheMotionOfAPlaceIsUprightInItsOwnBodysFrame) {
  World world = World::open("system");
  const int moon = world.find_body("moon");
  const Ground ground = world.ground(moon);
  const Motion motion = ground.motion({-30, 100}, 2, {.heading = 90});
  EXPECT_EQ(motion.frame, Frame{moon});
  EXPECT_EQ(motion.position, ground.position({-30, 100}, 2));
  EXPECT_LT(distance(motion.rotation * Vec3{0, 0, 1}, ground.position({-30, 100}, 3) - motion.position), 1e-4);
  EXPECT_NEAR(ground.attitude({-30, 100}, motion.rotation).heading, 90, 1e-9);
  world.flatten({.path = {{{0, 0}}}, .radius = 5, .body = moon});
  EXPECT_EQ(world.ground(moon).motion({0, 0}).frame, Frame{moon});
}

struct ZeroedStructs : testing::Test {
  ZeroedStructs() { stillpoint_world_from_memory(plane.data(), plane.size(), nullptr, nullptr, &world); }
  ~ZeroedStructs() override { stillpoint_world_close(world); }

  [[nodiscard]] stillpoint_hit cast(const stillpoint_ray& ray) const {
    stillpoint_hit hit{sizeof hit};
    EXPECT_EQ(stillpoint_cast(world, &ray, 1, &hit), STILLPOINT_OK) << stillpoint_last_error();
    return hit;
  }

  stillpoint_world* world = nullptr;
  static constexpr stillpoint_position above{0, 0, 10 * 65536};
};

TEST_F(ZeroedStructs, ARayHitsTheGroundAndObjectsUnlessItWasInitializedNotTo) {
  stillpoint_ray ray{.size = sizeof ray, .origin = above, .direction = {0, 0, -1}};
  EXPECT_NEAR(cast(ray).distance, 10, 1e-3);

  stillpoint_object box{.size = sizeof box, .box_size = {2, 2, 2}};
  ASSERT_EQ(stillpoint_motion_at(world, 0, {0, 0}, 1, STILLPOINT_ABOVE_GROUND, {}, &box.motion), STILLPOINT_OK);
  stillpoint_id id{};
  ASSERT_EQ(stillpoint_add_object(world, &box, &id), STILLPOINT_OK) << stillpoint_last_error();
  ray.range = 100;
  EXPECT_NEAR(cast(ray).distance, 8, 1e-3);

  stillpoint_ray_init(&ray, sizeof ray);
  ray.origin = above;
  ray.direction = {0, 0, -1};
  ray.objects = false;
  EXPECT_NEAR(cast(ray).distance, 10, 1e-3);
  ray.range = 0;
  EXPECT_EQ(cast(ray).what, STILLPOINT_HIT_NOTHING);
}

TEST_F(ZeroedStructs, AnObjectWithAMassFallsAndHasFriction) {
  stillpoint_object object{.size = sizeof object, .motion = {.position = above}, .mass = 2};
  stillpoint_id id{};
  ASSERT_EQ(stillpoint_add_object(world, &object, &id), STILLPOINT_OK) << stillpoint_last_error();
  stillpoint_get_object(world, id, &object);
  EXPECT_EQ(std::tuple(object.mobility, object.radius, object.friction), std::tuple(STILLPOINT_DYNAMIC, 0.5, 0.7));
}

}  // namespace
}  // namespace stillpoint

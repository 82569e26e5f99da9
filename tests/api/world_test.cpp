#include "stillpoint/world.h"

#include <atomic>
#include <thread>

#include "api/vectors.h"
#include "support/errors.h"

namespace stillpoint {
namespace {

using engine::test::error_of;
using testing::HasSubstr;

constexpr const char* hills =
    "format = 1\n[[body]]\nname = 'home'\nradius = 1e6\nlayer = [{ wavelength = 300, amplitude = 40 }]\n";

TEST(World, OpensFromAPresetFromMemoryAndThroughTheHostsFiles) {
  EXPECT_EQ(World::open("moon").body().sea_level, std::nullopt);
  const WorldOptions options{.read_file = [](const std::string& path) {
    return path == "pak/home.toml" ? std::optional<std::string>(hills) : std::nullopt;
  }};
  EXPECT_EQ(World::open("pak/home.toml", options).ground().hash(), World::from_memory(hills).ground().hash());
  EXPECT_TRUE(World::open("flat", options).body().flat);
  EXPECT_THAT(error_of([&] { World::open("pak/lost.toml", options); }), HasSubstr("'pak/lost.toml' is no world file"));
  EXPECT_THAT(error_of([] { World::from_memory("format = 1\nbodies = 1", "mine.toml"); }),
              HasSubstr("mine.toml, line 2"));
  EXPECT_THROW(std::ignore = World::from_memory(hills).find_body("mars"), NotFound);
}

TEST(World, AnEditIsSeenByHeightsRaysMeshesAndPhysicsButNotByAnOlderGround) {
  World world = World::from_memory(hills);
  const Coordinates where{12, 34};
  const Ground before = world.ground();
  const double natural = before.height(where);
  const ObjectId ball = world.add(
      {.motion = {.position = before.position(where, 1)}, .mobility = Mobility::dynamic, .mass = 1, .tag = 7});
  const EditId edit =
      world.flatten({.path = {{where, 100}}, .radius = 30, .falloff = 10, .surface = SurfaceType::snow});
  world.advance(3);

  const Ground ground = world.ground();
  EXPECT_EQ(before.height(where), natural);
  EXPECT_EQ(ground.height(where), 100);
  EXPECT_EQ(ground.surface(where).type, SurfaceType::snow);
  EXPECT_LT(distance(ground.normal(where, 5), ground.rotation(where) * Vec3{0, 0, 1}), 1e-9);
  EXPECT_LT(ground.collision_mesh(Square{where, 20}, 5).error, 0.001);
  EXPECT_NEAR(ground.locate(world.state(ball).motion.position).height, 100.5, 0.001);
  Ray ray{ground.position(where, 900), ground.rotation(where) * Vec3{0, 0, -5}};
  EXPECT_EQ(world.cast(ray).tag, 7);
  ray.objects = false;
  EXPECT_NEAR(world.cast(ray).distance, 900, 1e-4);
  world.undo(edit);
  EXPECT_EQ(world.ground().hash(), before.hash());
  EXPECT_THROW(world.undo(edit), NotFound);
}

TEST(World, MeshesOfNeighboringBoundsMeet) {
  const Ground ground = World::from_memory(hills).ground();
  const CollisionMesh west = ground.collision_mesh(Bounds{179.99, 5, 180, 5.01}, 20);
  const CollisionMesh east = ground.collision_mesh(Bounds{-180, 5, -179.99, 5.01}, 20);
  const auto vertex = [](const CollisionMesh& mesh, int column, int row) {
    const float* at = &mesh.vertices[3 * (row * mesh.columns + column)];
    return mesh.origin + mesh.rotation * Vec3{at[0], at[1], at[2]};
  };
  ASSERT_EQ(west.rows, 10);
  for (int row = 0; row < west.rows; ++row)
    EXPECT_LT(distance(vertex(west, west.columns - 1, row) - vertex(east, 0, row), {}), 5e-5);
}

TEST(World, AttitudesAndRotationsAgree) {
  const Ground ground = World::from_memory(hills).ground();
  EXPECT_LT(distance(ground.rotation({0, 0}, {.heading = 90}) * Vec3{0, 1, 0}, {0, 1, 0}), 1e-15);
  EXPECT_LT(distance(ground.rotation({0, 0}, {.roll = 90}) * Vec3{1, 0, 0}, {-1, 0, 0}), 1e-15);
  for (const Attitude& attitude : {Attitude{300, -20, 170}, Attitude{0, 89, -5}, Attitude{40, -90, 0}}) {
    const Attitude back = ground.attitude({90, 7}, ground.rotation({90, 7}, attitude));
    EXPECT_LT(distance({back.heading, back.pitch, back.roll}, {attitude.heading, attitude.pitch, attitude.roll}), 1e-6);
  }
}

TEST(World, KeepsTheHostsDataAndFindsObjects) {
  World world = World::from_memory(std::string(hills) + "[[object]]\nname = 'mast'\nposition = [0, 0, 2e6]");
  const Position top = Position{} + Vec3{0, 0, 2e6};
  const std::string bytes("a\0b", 3);
  const ObjectId id = world.add({.motion = {.position = top + Vec3{3, 4, 0}, .angular_velocity = {0, 0, 90}},
                                 .mobility = Mobility::kinematic,
                                 .name = "vane",
                                 .data = bytes});
  world.advance(1);
  EXPECT_LT(distance(world.state(id).motion.rotation * Vec3{1, 0, 0}, {0, 1, 0}), 1e-9);
  EXPECT_EQ(world.object(id).data, bytes);
  EXPECT_EQ(world.nearest(top, 1).at(0).id, world.find_object("mast"));
  EXPECT_EQ(world.within(top, 5).at(1).distance, 5);
  EXPECT_EQ(world.within(top, 4.6).size(), 2);
  EXPECT_EQ(world.within(top, 4.4).size(), 1);
  EXPECT_FALSE(world.line_of_sight({top + Vec3{-3, -4, 0}, top + Vec3{3, 4, 0}}));
  EXPECT_NEAR(world.convert({.position = Position{} + Vec3{1e6, 0, 0}}, {0, false}).velocity.y, 72.722, 1e-3);
  world.remove(id);
  EXPECT_FALSE(world.contains(id));
  EXPECT_THROW(world.set_data(id, ""), NotFound);
}

TEST(World, IsSafeFromManyThreadsWhileItIsEditedAndStepped) {
  World world = World::from_memory(hills);
  const Coordinates where{1, 2};
  world.flatten({.path = {{where, 0}}, .radius = 50});
  const ObjectId walker =
      world.add({.motion = {.position = world.ground().position({1.001, 2})}, .mobility = Mobility::walker});
  const Ray ray{world.ground().position(where, 1000, Above::datum), world.ground().rotation(where) * Vec3{0, 0, -1}};
  std::atomic<bool> done = false;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (double last = 0; !done;) {
        // The pad only rises, by whole meters.
        const double height = world.cast(ray).location.height;
        ASSERT_TRUE(height >= last && height == std::round(height) && world.ground().height(where) >= height);
        last = height;
        ASSERT_GE(world.within(world.state(walker).motion.position, 500).size(), 1);
      }
    });
  }
  for (int height = 1; height <= 100; ++height) {
    world.flatten({.path = {{where, height}}, .radius = 50});
    const ObjectId passing =
        world.add({.motion = {.position = ray.origin + Vec3{9, 9, 9}}, .mobility = Mobility::dynamic, .mass = 1});
    world.advance(1.0 / 60);
    world.remove(passing);
  }
  done = true;
  EXPECT_NEAR(world.ground().locate(world.state(walker).motion.position).height, 100, 0.001);
}

TEST(World, ListsTheSameScatterThatRaysAndObjectsHit) {
  World world = World::from_memory(std::string(hills) + "scatter = [{ kind = 'rock', spacing = 30, size = 4 }]");
  const Ground ground = world.ground();
  const std::vector<ScatterInstance> rocks = ground.scatter({12, 34}, 200);
  ASSERT_GT(rocks.size(), 30);
  const Location place = ground.locate(rocks.front().position);
  EXPECT_NEAR(place.height, ground.height(place.where), 1e-3);

  Ray ray{ground.position(place.where, 20), ground.rotation(place.where, {0, -90}) * Vec3{0, 1, 0}};
  EXPECT_EQ(world.cast(ray).what, Hit::What::scatter);
  EXPECT_LT(world.cast(ray).distance, 19.5);
  ray.scatter = false;
  EXPECT_NEAR(world.cast(ray).distance, 20, 1e-3);
  world.add({.motion = {.position = ground.position(place.where, 5)}, .mobility = Mobility::dynamic, .mass = 1});
  EXPECT_TRUE(world.advance(2).at(0).scatter);

  world.flatten({.path = {{{12, 34}}}, .radius = 250});
  EXPECT_TRUE(world.ground().scatter({12, 34}, 200).empty());
  EXPECT_THAT(error_of([&] { std::ignore = ground.scatter({12, 34}, 1e6); }), HasSubstr("4194304"));
}

TEST(World, TheClockMovesTheSunAndAModelComesThroughTheHostsFiles) {
  const WorldOptions options{.read_file = [](const std::string& path) {
    return path == "pak/home.toml" ? std::optional<std::string>(hills) : std::nullopt;
  }};
  World world = World::open("pak/home.toml", options);
  EXPECT_NEAR(world.sun().x, 1, 1e-9);
  world.set_time(43200);
  EXPECT_EQ(world.time(), 43200);
  EXPECT_NEAR(world.sun().x, -1, 1e-9);
  EXPECT_THAT(error_of([&] { world.add({.model = "rover.glb"}); }), HasSubstr("pak/rover.glb"));
}

}  // namespace
}  // namespace stillpoint

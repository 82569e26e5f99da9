// Copies of a world, and calls that a host abandons.

#include <sys/wait.h>
#include <unistd.h>

#include "stillpoint/interrupt.h"
#include "stillpoint/ray_caster.h"
#include "stillpoint/site.h"
#include "stillpoint/stillpoint.h"
#include "support/errors.h"

namespace stillpoint {
namespace {

TEST(Checkpoint, GivesASeparateWorldThatGoesOnInTheSameWay) {
  World world = World::from_memory(
      "format = 1\n[[body]]\npreset = 'moon'\n"
      "layer = [{ kind = 'flatten', at = [1, 1], radius = 9 }, { kind = 'flatten', at = [2, 2], radius = 9 }]\n"
      "[[object]]\nname = 'gone'\n[[object]]\nname = 'kept'\nat = [3, 3, 9]",
      "w.toml", {.step_rate = 100});
  world.undo(1);
  world.flatten({.path = {{{5, 5}}, {{5.01, 5}, 80}}, .radius = 3, .surface = SurfaceType::snow, .color = {{1, 0, 0}}});
  world.undo(world.flatten({.path = {{{6, 6}}}, .radius = 3}));
  world.remove(world.find_object("gone"));
  const Ground ground = world.ground();
  const ObjectId rocket = world.add({.motion = ground.motion({5, 5}, 500, {10, 20, 30}),
                                     .mass = 7,
                                     .size = {1, 2, 3},
                                     .tag = 9,
                                     .data = std::string("\0\xff", 2)});
  world.set_thrust(rocket, {{0, 0, 20}, {0.1, 0, 0}, true});
  const ObjectId lift = world.add({.motion = ground.motion({7, 7}, 5), .mobility = Mobility::kinematic});
  world.move_to(lift, ground.position({7, 7}, 15), ground.rotation({7, 7}), 2);
  world.advance(1);

  World copy = World::restore(world.checkpoint());
  EXPECT_EQ(copy.ground().hash(), ground.hash());
  EXPECT_EQ(copy.ground().surface({5, 5}).type, SurfaceType::snow);
  EXPECT_EQ(copy.objects(), world.objects());
  EXPECT_EQ(copy.object(rocket).data, world.object(rocket).data);
  EXPECT_EQ(copy.checkpoint(), world.checkpoint());
  copy.advance(3.005);
  EXPECT_EQ(world.time(), 1);
  world.advance(3.005);
  EXPECT_EQ(copy.time(), world.time());
  for (const ObjectId id : {rocket, lift}) {
    const Vec3 apart = copy.state(id).motion.position - world.state(id).motion.position;
    EXPECT_LT(std::hypot(apart.x, apart.y, apart.z), 1e-4);
  }
  EXPECT_EQ(copy.add({}), world.add({}));
  EXPECT_EQ(copy.flatten({.path = {{{8, 8}}}, .radius = 3}), 5U);
  copy.undo(2);
}

TEST(Checkpoint, DamageIsRefused) {
  const std::string bytes = World::open("flat").checkpoint();
  for (std::size_t at = 0; at < bytes.size(); at += at < 40 ? 1 : 97) {
    std::string changed = bytes;
    changed[at] ^= 4;
    EXPECT_THROW(World::restore(changed), Error) << at;
    EXPECT_THROW(World::restore(bytes.substr(0, at)), Error) << at;
  }
}

TEST(Checkpoint, WorksFromC) {
  stillpoint_world* world = nullptr;
  const std::string bytes = World::open("moon").checkpoint();
  ASSERT_EQ(stillpoint_world_restore(bytes.data(), bytes.size(), nullptr, &world), STILLPOINT_OK);
  std::string again;
  const auto keep = [](void* user, const void* data, std::size_t length) {
    static_cast<std::string*>(user)->assign(static_cast<const char*>(data), length);
  };
  EXPECT_EQ(stillpoint_world_checkpoint(world, keep, &again), STILLPOINT_OK);
  EXPECT_EQ(again, bytes);
  stillpoint_world_close(world);
}

TEST(Interrupts, AbandonLongCallsAndLeaveTheWorldUsable) {
  struct Stop {};
  for (const int threads : {1, 2}) {
    World world = World::open("moon", {.queries = {.threads = threads}});
    const Site site(world, {39.32849, -5.58806});
    world.add({.motion = site.motion(Pose::at({0, 0, 5})), .mass = 1});
    for (const std::function<void()>& call : std::vector<std::function<void()>>{
             [&] { world.advance(3600); }, [&] { std::ignore = site.map({{800, 800}, 0.1}); },
             [&] { std::ignore = site.boulders(100, 0.1); }, [&] { std::ignore = site.scatter(5000); },
             [&] { std::ignore = world.ground().collision_mesh(Square{{1, 2}, 200}, 0.1); },
             [&] { std::ignore = site.render(Pinhole::with_fov(60, 4000, 4000), Pose::of_camera({0, 0, 9})); }}) {
      int checks = 0;
      const InterruptScope scope([&] {
        if (++checks == 3) throw Stop();
      });
      EXPECT_THROW(call(), Stop);
    }
    EXPECT_NEAR(world.time(), 3.0 / 60, 1e-5);
    EXPECT_FALSE(world.advance(5).empty());
  }
}

TEST(RayCaster, WorksAndEndsInAForkedChild) {
  const World world = World::open("moon");
  const Camera camera{world.ground().position({1, 2}, 10), world.ground().rotation({1, 2}, {.pitch = -90}), 60, 100,
                      100};
  auto caster = std::make_unique<RayCaster>(world, RayCasterOptions{2});
  const Shot before = caster->shoot(camera, {.color = false});
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    const bool same = caster->shoot(camera, {.color = false}).depth == before.depth;
    caster.reset();
    _exit(same ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace stillpoint

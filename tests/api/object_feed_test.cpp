#include <map>
#include <random>

#include <gtest/gtest.h>
#include <stillpoint/object_feed.h>

namespace stillpoint {
namespace {

/// What a host would keep of an object.
using Mirrored = std::tuple<Position, double, double, std::string, double>;

Mirrored mirrored(const World& world, ObjectId id) {
  const Object object = world.object(id);
  return {object.motion.position, object.motion.rotation.x, object.motion.rotation.z, object.data, object.mass};
}

TEST(ObjectFeed, KeepsAMirrorEqualToTheWorldThroughRandomChanges) {
  World world = World::from_memory("format = 1\n[[body]]\nsize = 1000\n[[object]]\nat = [50, 50, 0]");
  const Ground ground = world.ground();
  ObjectFeed feed(world);
  std::map<ObjectId, Mirrored> mirror;
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the test is repeatable.
  const auto somewhere = [&] { return ground.motion({static_cast<double>(random() % 40), 0}, 2); };
  for (int round = 0; round < 150; ++round) {
    for (auto left = random() % 4; left > 0; --left) {
      const ObjectId fresh = world.add({.motion = somewhere(), .mass = 1});
      const std::vector<ObjectId> all = world.objects();
      const ObjectId id = all[1 + random() % (all.size() - 1)];
      Motion spinning = world.state(id).motion;
      spinning.angular_velocity = {0, 0, 90};
      const std::array<std::function<void()>, 7> actions{[&] { world.remove(id); },
                                                         [&] { world.remove(fresh); },
                                                         [&] { world.set_data(id, std::to_string(round)); },
                                                         [&] { world.set_motion(id, spinning); },
                                                         [&] { world.set_mass(id, 2.0 + round); },
                                                         [&] { world.change(id, {.mass = 500.0 + round}); },
                                                         [&] { world.set_motion(id, somewhere()); }};
      actions.at(random() % actions.size())();
    }
    if (round % 3 != 0) world.advance(0.05);

    const ObjectChanges changes = feed.poll();
    for (const ObjectId id : changes.removed) ASSERT_EQ(mirror.erase(id), 1U);
    for (const ObjectId id : changes.added) ASSERT_TRUE(mirror.emplace(id, mirrored(world, id)).second);
    for (const ObjectId id : changes.changed) mirror.at(id) = mirrored(world, id);
    for (const ObjectId id : changes.moved) {
      const Mirrored now = mirrored(world, id);
      mirror.at(id) = {std::get<0>(now), std::get<1>(now), std::get<2>(now), std::get<3>(mirror.at(id)),
                       std::get<4>(mirror.at(id))};
    }
    ASSERT_EQ(mirror.size(), world.objects().size());
    for (const auto& [id, kept] : mirror) ASSERT_TRUE(kept == mirrored(world, id)) << "round " << round;
  }
}

TEST(ObjectFeed, SaysNothingOfObjectsAtRestAndServesSeveralReaders) {
  World world = World::from_memory("format = 1\n[[body]]\nsize = 1000");
  const ObjectId ball = world.add({.motion = world.ground().motion({0, 0}, 1), .mass = 1});
  ObjectFeed feed(world);
  EXPECT_EQ(ObjectFeed(world).poll().added, std::vector{ball});
  world.advance(20);
  EXPECT_EQ(feed.poll().added, std::vector{ball});
  world.advance(1);
  EXPECT_TRUE(feed.poll().moved.empty());
  world.apply_impulse(ball, {{0, 0, 5}});
  world.advance(0.1);
  EXPECT_EQ(feed.poll().moved, std::vector{ball});
}

}  // namespace
}  // namespace stillpoint

#include <set>

#include "support/errors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

const std::string start = "format = 1\n[[body]]\nradius = 1e6\n";

TEST(Objects, NearestAndWithinMatchBruteForceThroughAddsMovesAndRemovals) {
  World world = world_from(start);
  Objects& objects = world.objects;
  Random random(1);
  const auto somewhere = [&] {
    const double scale = std::pow(10, random.between(-2, 13.9));
    const glm::dvec3 cluster(random.bits() % 2 == 0 ? 0 : 1e6, 0, 0);
    return Position{} +
           (cluster + glm::dvec3(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)) * (scale / 2));
  };
  for (int round = 0; round < 3000; ++round) {
    objects.add({.motion = {somewhere()}, .shape = {.radius = std::pow(10, random.between(-2, 4))}});
    const ObjectId id = std::next(objects.all().begin(), static_cast<int>(random.bits() % objects.all().size()))->first;
    if (round % 4 == 0) objects.move(objects.at(id), {}, somewhere());
    if (round % 4 == 1) objects.move(objects.at(id), {}, objects.at(id).motion.position + glm::dvec3(0.3));
    if (round % 4 == 2 || (round > 2000 && round % 4 == 3)) objects.remove(id);
    if (round % 20 != 0) continue;

    const Position center = somewhere();
    const double radius = std::pow(10, random.between(-1, 13));
    std::vector<Objects::Neighbor> all;
    std::set<ObjectId> reaching;
    for (const auto& [key, object] : objects.all()) {
      const double distance = glm::length(object.motion.position - center);
      if (distance <= radius) all.push_back({distance, key});
      if (distance <= radius + object.shape.radius) reaching.insert(key);
    }
    std::sort(all.begin(), all.end());
    ASSERT_EQ(objects.nearest(world.ephemeris(), {}, center, radius, SIZE_MAX), all);
    all.resize(std::min<std::size_t>(all.size(), 5));
    ASSERT_EQ(objects.nearest(world.ephemeris(), {}, center, radius, 5), all);
    objects.for_each_overlapping({}, center, radius,
                                 [&](const ObjectId& found) { ASSERT_EQ(reaching.erase(found), 1); });
    ASSERT_TRUE(reaching.empty());
  }
}

TEST(Objects, NeverIssueTheNumberOfARestoredJointAgain) {
  Objects objects;
  objects.add({.id = {1, 2}, .joints = {{.number = 9}}});
  EXPECT_EQ(objects.take_number(), 10);
}

TEST(Objects, AreFoundAcrossFrames) {
  World world = world_from(start + "day = 400");
  world.time = world_time(100);
  const ObjectId id = world.objects.add({.frame = {0, false}, .motion = {Position{} + glm::dvec3(0, 2e6, 3)}}).id;
  const auto found = world.objects.nearest(world.ephemeris(), {}, Position{} + glm::dvec3(2e6, 0, 0), 10, 9);
  EXPECT_THAT(found, testing::ElementsAre(Objects::Neighbor{3, id}));
}

TEST(Objects, IdsAreNeverReusedAndOnlyAFilesOwnAreSharedBetweenWorlds) {
  World first = world_from(start + "[[object]]");
  World second = world_from(start + "[[object]]");
  EXPECT_EQ(first.objects.all().begin()->first, second.objects.all().begin()->first);
  const ObjectId old = first.objects.add({}).id;
  first.objects.remove(old);
  EXPECT_NE(first.objects.add({}).id, old);
  EXPECT_NE(second.objects.add({}).id, old);
  EXPECT_THROW(first.objects.remove(old), NotFound);
  EXPECT_EQ(second.objects.find(old), nullptr);
}

TEST(Objects, ComeFromTheFileInLocalAxes) {
  const World world =
      world_from(start +
                 "[[object]]\nname = 'cart'\nsize = [1, 4, 2]\nat = [0, 90, 10]\nheading = 90\nmass = 3\n"
                 "velocity = [1, 2, 3]\ndata = \"two\\nlines\"\n[[object]]\nmotion = 'walker'\nheading = 90\nvelocity "
                 "= [2, 0, 0]");
  const Object& cart = world.objects.all().begin()->second;
  EXPECT_EQ(cart.mobility, Mobility::dynamic);
  EXPECT_EQ(cart.data, "two\nlines");
  EXPECT_EQ(cart.motion.position - Position{}, glm::dvec3(0, 1e6 + 10, 0));
  EXPECT_EQ(cart.motion.velocity, glm::dvec3(-1, 3, 2));
  EXPECT_NEAR(cart.signed_distance({-5, 0, 0}).distance, 3, 1e-12);
  EXPECT_NEAR(cart.signed_distance({0, 5, 0}).distance, 4, 1e-12);
  EXPECT_NEAR(cart.signed_distance({0, 5, 0}).distance, 4.0, 1e-12);
  const Object& walker = world.objects.all().rbegin()->second;
  EXPECT_EQ(walker.name, "object2");
  EXPECT_LT(glm::distance(walker.control.velocity, {0, 2, 0}), 1e-12);
}

TEST(Objects, MistakesInTheFileNameTheirLineAndTheFix) {
  for (const auto& [keys, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"mas = 1", "line 5: unknown key 'mas' in object: did you mean 'mass'"},
           {"mass = -1", "line 5: 'mass' is -1"},
           {"radius = nan", "line 5: 'radius' is nan"},
           {"shape = 'box'\nradius = 1", "line 6: 'radius' is for a sphere"},
           {"size = [1, 2]", "line 5: 'size' has 2 entries"},
           {"velocity = [1, 0, 0]", "line 4: a fixed object has no velocity: give it a mass"},
           {"motion = 'kinematic'\nmass = 1", "line 4: a kinematic object has no mass"},
           {"max_slope = 30", "line 5: 'max_slope' is for a walker"},
           {"shape = 'capsule'\nheight = 0.1", "line 4: the capsule's height, with its two round ends, is 0.1"},
           {"body = 'mars'", "line 5: the world has no body 'mars'"}}) {
    EXPECT_THAT(error_of([&text = keys] { world_from(start + "[[object]]\n" + text); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

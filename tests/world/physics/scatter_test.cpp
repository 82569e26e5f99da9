#include "ground/scatter/scatter_search.h"
#include "world/physics/scene.h"

namespace stillpoint::engine::test {
namespace {

/// A level plain with widely spaced scatter, and one instance close to its center.
struct LoneInstance {
  explicit LoneInstance(const std::string& rule)
      : scene(
            "size = 9000\nsurface = [{ color = '#507030', type = 'soil' }]\nscatter = [{ on = 'soil', spacing = 200, "
            "clumping = 0, " +
            rule + " }]"),
        instance(scatter_around(scene.body().ground, {}, 400).front()) {}

  [[nodiscard]] Coordinates south_of_it(double meters) const {
    return {instance.site.at.x, instance.site.at.y - meters};
  }
  [[nodiscard]] double distance_to(const glm::dvec3& point) const {
    const glm::dvec3 own = (point - instance.site.at) * instance.rotation(scene.shape());
    double least = HUGE_VAL;
    for (const ScatterSolid& limb : instance.solids())
      least = std::min(least, limb.solid.gap(own - limb.center).distance);
    return least;
  }

  Scene scene;
  ScatterInstance instance;
};

TEST(ScatterColliders, AWalkerNeverPassesIntoATrunkOrABoulder) {
  for (const char* rule : {"kind = 'broadleaf', size = 20", "kind = 'rock', size = 7"}) {
    LoneInstance lone(rule);
    const ObjectId id = lone.scene.add(lone.south_of_it(12), 0, walker(3));
    double least = HUGE_VAL;
    lone.scene.run(
        6, [&] { least = std::min(least, lone.distance_to(lone.scene.point(id) + glm::dvec3(0, 0, 0.9)) - 0.3); });
    EXPECT_NEAR(least, 0.1, 0.13) << rule;
  }
}

TEST(ScatterColliders, ABallOfAnySpeedBouncesOffABoulderAndTheContactSaysSo) {
  for (const double speed : {20.0, 3000.0}) {
    LoneInstance lone("kind = 'rock', size = 9");
    const ObjectId id = lone.scene.add(lone.south_of_it(speed < 100 ? 7 : 70), 0.9, ball(0.2, {0, speed, 0}));
    bool touched = false;
    lone.scene.run(0.4, [&] {
      ASSERT_GT(lone.distance_to(lone.scene.point(id)), 0.17);
      for (const ContactEvent& event : lone.scene.simulation.events()) touched |= event.second.is_scatter();
    });
    EXPECT_TRUE(touched) << speed;
    EXPECT_LT(lone.scene.at(id).motion.velocity.y, 0.8 * speed);
  }
}

TEST(ScatterColliders, ABoxComesToRestOnABoulder) {
  LoneInstance lone("kind = 'rock', size = 14");
  const ObjectId id = lone.scene.add(lone.south_of_it(0), 6, box(glm::dvec3(0.5), Mobility::dynamic));
  lone.scene.run(5, [] {});
  EXPECT_TRUE(lone.scene.simulation.is_asleep(id));
  EXPECT_NEAR(lone.distance_to(lone.scene.point(id)), 0.25, 0.03);
}

}  // namespace
}  // namespace stillpoint::engine::test

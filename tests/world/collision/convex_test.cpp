#include <gmock/gmock.h>

#include "base/random.h"
#include "base/space/attitude.h"
#include "base/space/trigonometry.h"
#include "support/errors.h"
#include "support/worlds.h"
#include "world/collision/convex_pair.h"

namespace stillpoint::engine::test {
namespace {

glm::dvec3 random_vector(Random& random, double size) {
  return {random.between(-size, size), random.between(-size, size), random.between(-size, size)};
}

glm::dmat3 random_axes(Random& random) {
  return local_from_object({random.between(0, 360), random.between(-90, 90), random.between(0, 360)});
}

TEST(Polyhedron, TheHullOfALatticeOfPointsIsItsBoxHoweverItIsTurned) {
  Random random(1);
  for (const int side : {2, 4, 9}) {
    const glm::dmat3 axes = random_axes(random);
    const int count = side * side * side;
    std::vector<glm::dvec3> points(count);
    for (int k = 0; k < count; ++k)
      points[k] = axes * (glm::dvec3(k % side, k / side % side, k / side / side) / (side - 1.0) * glm::dvec3(1, 2, 3));
    const Polyhedron hull(points);
    EXPECT_EQ(hull.faces.size(), 6) << side;
    EXPECT_NEAR(hull.volume, 6, 1e-5);
    EXPECT_LT(glm::distance(hull.centroid, axes * glm::dvec3(0.5, 1, 1.5)), 1e-5);
    EXPECT_NEAR(glm::dot(axes[0], hull.unit_inertia * axes[0]), 13.0 / 12, 1e-5);
    EXPECT_NEAR(hull.gap(axes * glm::dvec3(3.5, 5, 0)).distance, 5, 1e-5);
  }
}

TEST(Polyhedron, AHullOfManyPointsKeepsMostOfItsVolumeAndAFlatOneIsRefused) {
  Random random(2);
  std::vector<glm::dvec3> points(3000);
  for (glm::dvec3& point : points) point = glm::normalize(random_vector(random, 1));
  const Polyhedron ball(points);
  EXPECT_EQ(ball.vertices.size(), Polyhedron::max_vertices);
  EXPECT_NEAR(ball.volume, 0.92 * 4 / 3 * pi, 0.08 * 4 / 3 * pi);
  for (glm::dvec3& point : points) point.z = point.x / 2;
  EXPECT_THAT(error_of([&] { return Polyhedron(points); }), HasSubstr("one plane"));
}

TEST(ConvexPair, NoDirectionSeparatesTwoPiecesMuchBetterThanTheOneFound) {
  Random random(3);
  std::vector<glm::dvec3> points(20);
  for (glm::dvec3& point : points) point = random_vector(random, 0.8);
  const Polyhedron hull(points);
  const std::array pieces{Convex::of(RoundedBox{{}, 0.4}),
                          Convex::of(RoundedBox{{0, 0, 0.5}, 0.2}),
                          Convex::of(RoundedBox{{0.3, 0.5, 0.7}}),
                          Convex{Convex::Kind::cylinder, {0.4, 0.4, 0.6}},
                          Convex::of(hull),
                          Convex::of(Triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})};
  for (int trial = 0; trial < 600; ++trial) {
    const Convex first = pieces[trial % 5].placed(random_axes(random), random_vector(random, 1));
    const Convex second = pieces[trial / 5 % 6].placed(random_axes(random), {});
    const ClosestPoints closest = closest_points(first, second);
    ASSERT_NEAR(separation_along(first, second, closest.normal), closest.separation, 1e-3) << trial;
    for (int k = 0; k < 300; ++k)
      ASSERT_LT(separation_along(first, second, glm::normalize(random_vector(random, 1))), closest.separation + 0.02)
          << trial;
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

#include <gtest/gtest.h>

#include "ground/lod/frustum.h"
#include "ground/lod/horizon.h"
#include "ground/lod/skyline.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

Position random_point(const Shape& shape, const Cell& cell, const Range& heights, Random& random) {
  // The point is often on the cell's rim, where a box is tightest.
  const auto fraction = [&] { return glm::clamp(random.between(-0.3, 1.3), 0.0, 1.0); };
  const glm::dvec3 at{fraction(), fraction(), fraction()};
  return shape.position({shape.site(cell.face, cell.face_point(at.x, at.y)), heights.low + heights.span() * at.z});
}

TEST(Box, ContainsAllOfItsCell) {
  Random random(1);
  for (const Shape& shape : {Shape::wgs84(), Shape::sphere(100), Shape::plane(4e7)}) {
    for (int k = 0; k < 1000; ++k) {
      const Cell cell = shape.cell(shape.site(random_coordinates(shape, random)), k % 2 == 0 ? k % 5 : k % 25);
      const double low = random.between(-0.5, 1) * std::min(shape.radius(), 1e4);
      const Range heights{low, low + std::pow(10, random.between(-3, 4))};
      const Box box = Box::around(shape, cell, heights);
      for (int n = 0; n < 40; ++n)
        ASSERT_EQ(box.distance_to(random_point(shape, cell, heights, random)), 0.0) << cell.level;
    }
  }
}

TEST(Horizon, HidesOnlyWhatNoSightLineReaches) {
  const Shape shape = Shape::wgs84();
  constexpr double lowest = -11000;
  Random random(2);
  int hidden = 0;
  for (int k = 0; k < 4000; ++k) {
    const Coordinates where{std::array{0.0, 90.0, random.between(-90, 90)}[k % 3], random.between(-180, 180)};
    const Position eye = shape.position({shape.site(where), lowest + std::pow(10, random.between(0, 7))});
    const glm::dvec3 away = shape.body_from_local(where) * local_direction(random.between(0, 360), 0);
    const Cell cell = shape.cell(shape.moved(shape.site(where), away * std::pow(10, random.between(4, 7))), 3 + k % 12);
    const Range heights{lowest, random.between(lowest, 9000)};
    if (!Horizon(shape, lowest, eye).hides(Box::around(shape, cell, heights), heights.high)) continue;
    ++hidden;
    const glm::dvec3 line = random_point(shape, cell, {heights.high, heights.high}, random) - eye;
    double deepest = HUGE_VAL;
    for (int step = 0; step < 200; ++step)
      deepest = std::min(deepest, shape.locate(eye + line * (step / 200.0)).height);
    ASSERT_LT(deepest, lowest);
  }
  EXPECT_GT(hidden, 500);
}

TEST(Horizon, KeepsAPeakBeyondTheEyesOwnHorizon) {
  const Shape shape = Shape::sphere(6371000);
  const Horizon horizon(shape, 0, shape.position({shape.site({0, 0}), 2}));
  const auto hides = [&](double lon) {
    return horizon.hides(Box::around(shape, shape.cell(shape.site({0, lon}), 12), {0, 8000}), 8000);
  };
  EXPECT_FALSE(hides(2.7));
  EXPECT_TRUE(hides(8));
  EXPECT_EQ(horizon_distance(6371000, -400), 0.0);
}

TEST(Frustum, ExcludesJustWhatIsOutsideThePicture) {
  const Frustum frustum(Eye{.lens = {90, 200, 100}});
  const auto excludes = [&](const glm::dvec3& at) {
    return frustum.excludes({Position{} + at, glm::dmat3(1.0), glm::dvec3(1.0)});
  };
  EXPECT_FALSE(excludes({202, 0, -100}));
  EXPECT_TRUE(excludes({204, 0, -100}));
  EXPECT_FALSE(excludes({0, -101, -100}));
  EXPECT_TRUE(excludes({0, -103, -100}));
  EXPECT_FALSE(excludes({0, 0, 0.5}));
  EXPECT_TRUE(excludes({0, 0, 2}));
}

TEST(Skyline, HidesWhatIsBehindARidgeAndNotWhatRisesOverIt) {
  const Body body = body_from(
      "size = 1e5\nlayer = [{ amplitude = 0, input = 'distance', curve = [[500, 0], [1000, 200], [1500, 0]] }]");
  const Shape& shape = body.ground.shape();
  const Skyline skyline(body.ground, eye_at(body, {0, 0}, 2, {}));
  const auto hides = [&](double north, double top) {
    return skyline.hides(Box::around(shape, shape.cell({{0, north, 0}}, 10), {0, top}));
  };
  EXPECT_TRUE(hides(5000, 500));
  EXPECT_FALSE(hides(5000, 1100));
  EXPECT_FALSE(hides(300, 1));
}

}  // namespace
}  // namespace stillpoint::engine::test

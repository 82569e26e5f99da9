#include "base/space/position.h"

#include <cmath>

#include "base/space/attitude.h"
#include "base/space/frame.h"
#include "support/errors.h"

namespace stillpoint::engine::test {
namespace {

template <class T>
concept Addable = requires(T a) { a + a; };
static_assert(!Addable<Position>);

TEST(Position, HasOnePrecisionEverywhere) {
  for (const double distance : {0.0, 6.4e6, 7.5e12, -1.4e14}) {
    const Position distant = Position{} + glm::dvec3(distance);
    EXPECT_EQ((distant + glm::dvec3(0x1p-16, -0.25, 3.0)) - distant, glm::dvec3(0x1p-16, -0.25, 3.0));
  }
}

TEST(Position, RoundsToNearestAlikeOnBothSides) {
  EXPECT_EQ(Position{} + glm::dvec3(0.49, 0.51, -0.51) * 0x1p-16, (Position{0, 1, -1}));
}

TEST(Position, OverflowIsAnErrorAndNeverAWrap) {
  const Position edge = Position{} + glm::dvec3(1.4e14, 0, 0);
  EXPECT_THROW(edge + glm::dvec3(1e13, 0, 0), Error);
  EXPECT_THROW(edge - (Position{} + glm::dvec3(-1.4e14, 0, 0)), Error);
  EXPECT_THROW(Position{} + glm::dvec3(0, 1e300, 0), Error);
  EXPECT_THROW(Position{} + glm::dvec3(0, 0, NAN), Error);
}

TEST(Position, TheOverflowCheckIsExactAtTheLimits) {
  EXPECT_FALSE(subtraction_overflows(-1, INT64_MAX));
  EXPECT_TRUE(subtraction_overflows(-2, INT64_MAX));
  EXPECT_FALSE(subtraction_overflows(-1, INT64_MIN));
  EXPECT_TRUE(subtraction_overflows(0, INT64_MIN));
}

TEST(MovingPoint, SlowMotionNeitherRoundsAwayNorDrifts) {
  for (const double speed : {1e-3, 1e-5}) {
    for (const double distance : {0.0, 6.4e6, 7.5e12}) {
      const glm::dvec3 velocity = glm::normalize(glm::dvec3(1, -2, 3)) * speed;
      const Position start = Position{} + glm::dvec3(distance);
      MovingPoint point(start);
      for (int frame = 0; frame < 3600; ++frame) point.move(velocity / 60.0);
      EXPECT_LT(glm::distance(point.position() - start, velocity * 60.0), 0x1p-16);
    }
  }
}

TEST(BodyFrame, SpinsEastwardAndIsExactFarOut) {
  const BodyFrame frame{Position{} + glm::dvec3(7.5e12, 0, 0), world_time(86400)};
  const Position house = Position{} + glm::dvec3(6371000.001, 0, 5);
  const auto to_parent = [&](WorldTime time) { return frame.to_parent(frame.to_inertial({house}, time), time); };
  EXPECT_EQ(relative_to(frame.origin, to_parent(world_time(21600)).position), (Position{0, house.x, house.z}));
  const WorldTime late = world_time(86400.0 * 1e6 + 12345.678);
  EXPECT_LT(glm::length(frame.to_spinning(frame.from_parent(to_parent(late), late), late).position - house), 3e-5);
  EXPECT_THROW(world_time(INFINITY), Error);
}

TEST(Attitude, FollowsTheConventions) {
  EXPECT_EQ(local_from_eye({.heading = 90}) * glm::dvec3(0, 0, -1), glm::dvec3(1, 0, 0));
  EXPECT_EQ(local_from_eye({.pitch = -90}) * glm::dvec3(0, 0, -1), glm::dvec3(0, 0, -1));
  EXPECT_EQ(local_from_eye({.pitch = -90}) * glm::dvec3(0, 1, 0), glm::dvec3(0, 1, 0));
  EXPECT_EQ(local_from_eye({.roll = 90}) * glm::dvec3(1, 0, 0), glm::dvec3(0, 0, -1));
}

}  // namespace
}  // namespace stillpoint::engine::test

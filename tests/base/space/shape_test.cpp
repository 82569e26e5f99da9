#include "base/space/shape.h"

#include <cmath>

#include "base/random.h"
#include "base/space/region.h"
#include "base/space/trigonometry.h"
#include "support/errors.h"

namespace stillpoint::engine::test {
namespace {

TEST(Trigonometry, AgreesWithTheCLibrary) {
  Random random(1);
  for (int k = 0; k < 10000; ++k) {
    const double degrees = random.between(-179.999, 180);
    const SinCos ours = sin_cos(degrees);
    ASSERT_NEAR(ours.sin, std::sin(degrees * radians_per_degree), 1e-15);
    ASSERT_NEAR(ours.cos, std::cos(degrees * radians_per_degree), 1e-15);
    ASSERT_NEAR(atan2_degrees(3 * ours.sin, 3 * ours.cos), degrees, 1e-13);
  }
}

TEST(Trigonometry, WholeTurnsChangeNoBit) {
  for (const double degrees : {0.0, 45.0, -45.0, 135.0, 180.0, 10.25, -170.5}) {
    for (const double turns : {-2.0, -1.0, 1.0, 1e9}) {
      EXPECT_EQ(sin_cos(degrees + 360 * turns).sin, sin_cos(degrees).sin);
      EXPECT_EQ(sin_cos(degrees + 360 * turns).cos, sin_cos(degrees).cos);
    }
  }
}

TEST(Trigonometry, QuarterTurnsOnlySwapAndNegate) {
  // The reduced angle is above -45 and at most 45, so the ground has always had these bits on either side of a tie.
  for (const double rest : {45.0, 45.0 - 0x1p-44, -45.0 + 0x1p-44, 0.0, 10.25}) {
    const SinCos first = sin_cos(rest);
    const std::array<SinCos, 4> turned{
        {first, {first.cos, -first.sin}, {-first.sin, -first.cos}, {-first.cos, first.sin}}};
    for (int quarter = -3; quarter <= 3; ++quarter) {
      const SinCos found = sin_cos(rest + 90.0 * quarter);
      using Bits = std::array<std::uint64_t, 2>;
      EXPECT_EQ(std::bit_cast<Bits>(found), std::bit_cast<Bits>(turned.at((quarter + 4) % 4)))
          << rest << " " << quarter;
    }
  }
}

TEST(Shape, Wgs84HasItsKnownPoints) {
  const Shape earth = Shape::wgs84();
  const auto point = [&](double lat, double lon, double height) {
    return earth.position({earth.site({lat, lon}), height}) - Position{};
  };
  EXPECT_LT(glm::distance(point(0, 90, 10), {0, 6378147, 0}), 1e-4);
  EXPECT_LT(glm::distance(point(-90, 33, 0), {0, 0, -6356752.314245}), 1e-4);
  EXPECT_LT(glm::distance(point(45, 0, 0), {4517590.878849, 0, 4487348.408866}), 1e-4);
}

TEST(Shape, LocatingUndoesPlacingFromTrenchesToTheMoonAndAtThePoles) {
  Random random(2);
  for (const Shape& shape : {Shape::wgs84(), Shape::sphere(1737400), Shape::sphere(1e8)}) {
    for (int k = 0; k < 3000; ++k) {
      const double near_pole = 90 - std::pow(10, random.between(-14, 0));
      const double lat = std::array{random.between(-90, 90), near_pole, -near_pole, 90.0, 0.0}[k % 5];
      const Location placed{shape.site({lat, random.between(-180, 180)}), std::pow(10, random.between(0, 8.6)) - 32000};
      const Location found = shape.locate(shape.position(placed));
      ASSERT_NEAR(found.height, placed.height, 2e-5);
      ASSERT_LT(glm::distance(found.site.at, placed.site.at), 2e-5);
    }
    EXPECT_TRUE(std::isfinite(shape.locate(Position{}).height + shape.locate(Position{9, 9, 0}).site.at.z));
  }
}

TEST(Shape, BadPlacesAreRefused) {
  EXPECT_THAT(error_of([] { return Shape::wgs84().site({151.2, -33.9}); }), HasSubstr("latitude comes before"));
  EXPECT_THAT(error_of([] { return Shape::wgs84().site({0, NAN}); }), HasSubstr("finite"));
  EXPECT_THAT(error_of([] { return Shape::plane(1000).site({0, 501}); }), HasSubstr("off the plane"));
}

TEST(Shape, MovesByTrueMetersInEveryDirection) {
  const Shape earth = Shape::wgs84();
  for (const double lat : {0.0, 45.0, -80.0, 90.0}) {
    for (const glm::dvec3 step : {glm::dvec3(1000, 0, 0), glm::dvec3(0, 1000, 0), glm::dvec3(-600, 800, 0)}) {
      const Site from = earth.site({lat, 20});
      const glm::dmat3 axes = earth.body_from_local({lat, 20});
      const glm::dvec3 went = (earth.position({earth.moved(from, axes * step)}) - earth.position({from})) * axes;
      EXPECT_LT(glm::distance(glm::dvec2(went), glm::dvec2(step)), 0.002);
    }
  }
}

TEST(Region, ASquareContainsItsOwnPointsAloneHoweverLargeItIs) {
  const Shape globe = Shape::sphere(100);
  for (const double extent : {1.0, 100.0, 200.0, 300.0}) {
    const Region square = Region::square(globe, {20, 30}, extent);
    for (const double east : {-0.01, 0.01, 0.5, 0.99, 1.01}) {
      for (const double north : {0.01, 0.5})
        EXPECT_EQ(square.contains(square.site(east, north)), east > 0 && east < 1) << extent << ' ' << east;
    }
  }
}

TEST(Region, CrossesTheAntimeridianAndCoversAPole) {
  const Shape globe = Shape::sphere(6371000);
  const Coordinates middle = globe.coordinates(Region::box(globe, 170, -10, -160, 20).site(0.5, 0.5));
  EXPECT_NEAR(middle.lat, 5, 1e-9);
  EXPECT_NEAR(middle.lon, -175, 1e-9);
  const Region cap = Region::square(globe, {90, 0}, 2000);
  EXPECT_NEAR(glm::distance(cap.site(0, 0.5).at, cap.site(1, 0.5).at), 2000, 1e-3);
  EXPECT_THROW(Region::box(globe, 0, 10, 5, 10), Error);
  EXPECT_THROW(Region::square(globe, {0, 0}, -1), Error);
}

}  // namespace
}  // namespace stillpoint::engine::test

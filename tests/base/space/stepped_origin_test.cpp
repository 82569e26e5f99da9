#include "base/space/stepped_origin.h"

#include <gtest/gtest.h>

#include "base/random.h"
#include "base/space/centimeters.h"
#include "support/errors.h"

namespace stillpoint::engine::test {
namespace {

Position at(double x, double y = 0, double z = 0) { return Position{} + glm::dvec3(x, y, z); }

TEST(SteppedOrigin, MovesInWholeStepsAndKeepsTheCameraNear) {
  SteppedOrigin origin({});
  Random random(1);
  Position camera = at(-50 * astronomical_unit, 3e9, 0);
  for (int frame = 0; frame < 5000; ++frame) {
    camera = camera + glm::dvec3(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)) *
                          std::pow(10, random.between(0, 4));
    const Position before = origin.position();
    const bool shifted = origin.follow(camera);
    ASSERT_EQ(shifted, origin.position() != before);
    for (const std::int64_t units : {origin.position().x, origin.position().y, origin.position().z})
      ASSERT_EQ(units % (1000 * 65536), 0);
    ASSERT_TRUE(glm::all(glm::lessThanEqual(glm::abs(camera - origin.position()), glm::dvec3(750))));
    ASSERT_EQ(origin.culled(camera), camera - origin.position());
    ASSERT_FALSE(origin.follow(camera));
  }
}

TEST(SteppedOrigin, PacingOverABorderShiftsItOnce) {
  SteppedOrigin origin({});
  int shifts = 0;
  for (int lap = 0; lap < 20; ++lap) shifts += origin.follow(at(lap % 2 == 0 ? 260 : 751)) ? 1 : 0;
  EXPECT_EQ(shifts, 1);
  EXPECT_EQ(origin.position(), at(1000));
}

TEST(SteppedOrigin, WhatIsOutOfRangeIsCulledOrClampedAndNeverWraps) {
  SteppedOrigin origin({.range = 5000, .margin = 300});
  origin.follow(at(-1e14));
  const auto from_origin = [&](double x) { return origin.position() + glm::dvec3(x, 7, 0); };
  EXPECT_EQ(origin.culled(from_origin(6050)), glm::dvec3(6050, 7, 0));
  EXPECT_FALSE(origin.culled(from_origin(6050.01)));
  EXPECT_EQ(origin.clamped(from_origin(-9000)), glm::dvec3(-6050, 7, 0));
  // This position's offset from the origin does not fit in 64 bits.
  const Position farthest{INT64_MAX, INT64_MIN, 0};
  EXPECT_FALSE(origin.culled(farthest));
  EXPECT_EQ(origin.clamped(farthest), glm::dvec3(6050, -6050, 0));
  EXPECT_THAT(error_of([] { SteppedOrigin({.margin = 160, .largest_object = 160}); }), HasSubstr("larger margin"));
  EXPECT_THAT(error_of([] { SteppedOrigin({.step = 0}); }), HasSubstr("the step"));
}

TEST(Centimeters, SurviveARoundTripAndAreRefusedPast32Bits) {
  const Position zero = at(30 * astronomical_unit, -5.123, 0);
  Random random(2);
  for (int round = 0; round < 2000; ++round) {
    const Centimeters with_sign{INT32_MIN, INT32_MAX, static_cast<std::int32_t>(random.bits())};
    const Centimeters without{0, UINT32_MAX, static_cast<std::uint32_t>(random.bits())};
    ASSERT_EQ(to_centimeters(from_centimeters(with_sign, zero), zero, true), with_sign);
    ASSERT_EQ(to_centimeters(from_centimeters(without, zero), zero, false), without);
  }
  EXPECT_EQ(to_centimeters(at(1.234, -1.236, 0.004), {}, true), (Centimeters{123, -124, 0}));
  EXPECT_THAT(error_of([] { to_centimeters(at(0, 21474836.48), {}, true); }),
              AllOf(HasSubstr("y is"), HasSubstr("32-bit")));
  EXPECT_THAT(error_of([] { to_centimeters(at(-0.01), {}, false); }), HasSubstr("unsigned"));
  EXPECT_THAT(error_of([] { to_centimeters(at(0, 0, 42949672.96), {}, false); }), HasSubstr("42949672.95"));
}

}  // namespace
}  // namespace stillpoint::engine::test

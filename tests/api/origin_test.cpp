#include "stillpoint/origin.h"

#include <gtest/gtest.h>

#include "api/vectors.h"
#include "stillpoint/stepped_origin.h"

namespace stillpoint {
namespace {

using Layout = HostAxes::Layout;

TEST(FloatingOrigin, GivesEachHostItsOwnAxesUnitsAndRotations) {
  const Quat facing_right{0, 0, -1, 1};
  struct Host {
    Layout layout;
    Vec3 point;  ///< 1 to the right, 2 forward and 3 up.
    Vec3 forward;
    Vec3 right;
  };
  for (const Host& host : {Host{Layout::z_up_right_handed, {100, 200, 300}, {0, 1, 0}, {1, 0, 0}},
                           Host{Layout::y_up_right_handed, {100, 300, -200}, {0, 0, -1}, {1, 0, 0}},
                           Host{Layout::y_up_left_handed, {100, 300, 200}, {0, 0, 1}, {1, 0, 0}},
                           Host{Layout::z_up_left_handed, {200, 100, 300}, {1, 0, 0}, {0, 1, 0}}}) {
    FloatingOrigin origin({host.layout, 100});
    EXPECT_EQ(origin.to_host(Position{} + Vec3{1, 2, 3}), host.point);
    EXPECT_LT(distance(origin.rotation_to_host(facing_right) * host.forward, host.right), 1e-15);

    const Quat scene{0.3, -0.5, 0.1, 0.8};
    const Position far = Position{} + Vec3{7.5e12, -1e13, 5};
    origin.center_on(far, scene);
    EXPECT_LT(distance(origin.from_host(host.point) - far, scene * Vec3{1, 2, 3}), 2e-5);
    EXPECT_LT(distance(origin.vector_to_host(scene * Vec3{1, 2, 3}), host.point), 1e-12);
    EXPECT_LT(distance(origin.rotation_to_host(scene) * host.point, host.point), 1e-12);
    EXPECT_LT(distance(origin.rotation_from_host({}) * Vec3{1, 2, 3}, scene * Vec3{1, 2, 3}), 1e-12);
  }
}

TEST(FloatingOrigin, TinyStepsAddUpAt50Au) {
  FloatingOrigin origin;
  const Position far = Position{} + Vec3{7.5e12, 0, 0};
  origin.center_on(far);
  for (int step = 0; step < 100000; ++step) origin.move({1e-6, 0, -2e-6});
  EXPECT_LT(distance(origin.to_host(far), {-0.1, 0, 0.2}), 2e-5);
  EXPECT_THROW(origin.move({NAN, 0, 0}), Error);
  EXPECT_THROW(FloatingOrigin({.units_per_meter = 0}), Error);
}

TEST(SteppedOrigin, AShiftIsTheOffsetOfTheHostsScene) {
  SteppedOrigin origin({.axes = {HostAxes::Layout::y_up_right_handed, 100}});
  const Position prop = from_centimeters({123456, -200, 7});
  EXPECT_FALSE(origin.follow(Position{} + Vec3{700, 0, 0}));
  const Vec3 before = origin.to_host_clamped(prop);
  const OriginShift shift = origin.follow(Position{} + Vec3{800, -2100, 0}).value_or(OriginShift{});
  EXPECT_EQ(shift.to - shift.from, (Vec3{1000, -2000, 0}));
  EXPECT_EQ(shift.scene, (Vec3{-100000, 0, -200000}));
  EXPECT_EQ(minus(origin.to_host_clamped(prop), before), shift.scene);
  EXPECT_EQ(to_centimeters(origin.from_host(origin.to_host_clamped(prop))), (Centimeters{123456, -200, 7}));
  EXPECT_FALSE(origin.to_host(Position{} + Vec3{0, 0, 3e4}));
  EXPECT_THROW(to_unsigned_centimeters(prop), Error);
}

}  // namespace
}  // namespace stillpoint

#include "api/physics/lab.h"

namespace stillpoint::test {
namespace {

/// A fixed post 50 m up, to hang things from.
struct Rig : Lab {
  Rig() : Lab(plane), post(world.add({.motion = at({0, 0, 50}), .radius = 0.05})) {}

  ObjectId hang(const Vec3& offset, double mass, Joint joint, double radius = 0.05) {
    joint.first = post;
    joint.second = world.add({.motion = at(Vec3{0, 0, 50} + offset), .mass = mass, .radius = radius});
    last = world.add_joint(joint);
    return joint.second;
  }
  [[nodiscard]] double position() const { return world.joint_state(last).position; }

  /// Returns the mean time between the upward zero crossings of `value()`.
  double period_of(double seconds, const auto& value) {
    std::vector<double> crossings;
    double before = value();
    run(seconds, [&] {
      const double now = value();
      if (before < 0 && now >= 0) crossings.push_back(world.time() - step * now / (now - before));
      before = now;
    });
    return crossings.size() < 2 ? 0
                                : (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1);
  }

  ObjectId post;
  JointId last;
};

TEST(Joints, APendulumHasItsPeriodAndKeepsItsSwing) {
  for (const JointKind kind : {JointKind::hinge, JointKind::ball, JointKind::spring}) {
    for (const double degrees : {5.0, 60.0}) {
      Rig rig;
      const double angle = degrees * pi / 180;
      const ObjectId bob =
          rig.hang({0, 2 * std::sin(angle), -2 * std::cos(angle)}, 3,
                   {.kind = kind, .max = kind == JointKind::spring ? std::optional(2.0) : std::nullopt});
      const double period = 4 * std::sqrt(2 / g) * std::comp_ellint_1(std::sin(angle / 2));
      EXPECT_NEAR(rig.period_of(30, [&] { return rig.point(bob).y; }), period, 0.002 * period)
          << degrees << " " << static_cast<int>(kind);
      double swing = 0;
      rig.run(3, [&] { swing = std::max(swing, rig.point(bob).y); });
      EXPECT_NEAR(swing, 2 * std::sin(angle), 0.04 * std::sin(angle)) << degrees << " " << static_cast<int>(kind);
      EXPECT_NEAR(length(rig.point(bob) - Vec3{0, 0, 50}), 2, 0.002);
    }
  }
}

TEST(Joints, ASpringHasItsPeriodAndItsStretchHoweverStiffItIs) {
  Rig soft;
  soft.hang({0, 0, -1}, 2, {.kind = JointKind::spring, .stiffness = 50});
  EXPECT_NEAR(soft.period_of(20, [&] { return soft.position() - 1 - 2 * g / 50; }), 2 * pi * std::sqrt(2.0 / 50),
              0.002);
  for (const double stiffness : {200.0, 2e4, 2e8}) {
    Rig rig;
    rig.hang({0, 0, -1}, 2, {.kind = JointKind::spring, .stiffness = stiffness, .damping = 20});
    rig.world.advance(5);
    EXPECT_NEAR(rig.position(), 1 + 2 * g / stiffness, 1e-3);
    EXPECT_NEAR(rig.world.joint_state(rig.last).force, 2 * g, 0.1);
  }
}

TEST(Joints, HingesSlidersAndBallsStopAtTheirLimits) {
  Rig rig;
  const ObjectId arm = rig.hang({0, 2, 0}, 5, {.kind = JointKind::hinge, .min = -30, .max = 10});
  rig.run(3, [&] { ASSERT_GT(rig.position(), -30.2); });
  EXPECT_THAT(rig.point(arm), IsNear(Vec3{0, std::sqrt(3), 49}, 0.005));
  const ObjectId carriage = rig.hang({5, 0, 0}, 5, {.kind = JointKind::slider, .axis = {0, 3, -4}, .max = 5});
  rig.world.advance(1);
  EXPECT_NEAR(rig.position(), 0.4 * g, 0.1);
  rig.world.advance(3);
  EXPECT_THAT(rig.point(carriage), IsNear(Vec3{5, 3, 46}, 0.005));
  const ObjectId stick = rig.hang({-2, 0, 0}, 5, {.kind = JointKind::ball, .axis = {-1, 0, 0}, .max = 30});
  rig.world.advance(3);
  EXPECT_THAT(rig.point(stick), IsNear(Vec3{-std::sqrt(3), 0, 49}, 0.005));
}

TEST(Joints, AMotorTurnsAsFarAsItsTorqueAllowsAndAServoGoesToItsTarget) {
  Rig rig;
  rig.hang({0, 0, -1}, 10, {.kind = JointKind::hinge, .motor_force = 200, .motor_speed = 120});
  rig.world.advance(10);
  EXPECT_NEAR(rig.position(), 1200, 10);
  rig.world.set_motor(rig.last, 500, 1000, 0);
  rig.world.advance(6);
  EXPECT_NEAR(rig.position(), 0, 0.01);
  // Half of the torque that the level arm needs holds it at 30 degrees.
  rig.world.set_motor(rig.last, 10, 5 * g);
  rig.world.advance(10);
  EXPECT_NEAR(rig.position(), 30, 3.5);
}

TEST(Joints, AJointReportsItsLoadAndBreaksAboveItsStrength) {
  Rig rig;
  const ObjectId beam = rig.hang({0, 3, 0}, 10, {.break_force = 150, .break_torque = 1000}, 0.5);
  rig.world.advance(3);
  EXPECT_THAT(rig.point(beam), IsNear(Vec3{0, 3, 50}, 0.001));
  EXPECT_NEAR(rig.world.joint_state(rig.last).force, 10 * g, 0.1);
  EXPECT_NEAR(rig.world.joint_state(rig.last).torque, 30 * g, 0.5);
  rig.world.set_mass(beam, 16);
  rig.world.advance(1);
  EXPECT_THAT(rig.world.broken_joints(), testing::ElementsAre(rig.last));
  EXPECT_TRUE(rig.world.joints().empty());
  EXPECT_LT(rig.point(beam).z, 46);
  EXPECT_THROW(std::ignore = rig.world.joint(rig.last), NotFound);
}

TEST(Joints, AChainOfLightLinksHoldsAHeavyLoadWithoutStretching) {
  Rig rig;
  ObjectId above = rig.post;
  for (int k = 1; k <= 20; ++k) {
    const ObjectId link = rig.world.add(
        {.motion = at({0, 0, 50 - 0.5 * k}, {0, 0.1 * k, 0}), .mass = k < 20 ? 1.0 : 200.0, .radius = 0.2});
    rig.world.add_joint({.kind = JointKind::ball, .first = above, .second = link, .anchor = {0, 0, -0.25}});
    above = link;
  }
  rig.run(10, [&] { ASSERT_NEAR(length(rig.point(above) - Vec3{0, 0, 49.75}), 9.75, 0.05); });
}

TEST(Joints, JoinedObjectsKeepTheirMomentumAndGoWithEitherObject) {
  Lab lab(plane + "gravity = 0");
  const ObjectId tug = lab.world.add({.motion = at({0, 0, 50}), .mass = 100, .size = {1, 2, 1}});
  const ObjectId barge = lab.world.add({.motion = at({0, 1.5, 50}), .mass = 300, .size = {2, 2, 1}});
  lab.world.add_joint({.first = tug, .second = barge});
  lab.world.set_thrust(tug, {{0, 800, 0}});
  lab.world.advance(5);
  EXPECT_THAT(lab.point(tug), IsNear(Vec3{0, 25, 50}, 0.001));
  EXPECT_THAT(lab.point(barge), IsNear(Vec3{0, 26.5, 50}, 0.001));
  lab.world.remove(tug);
  EXPECT_TRUE(lab.world.joints().empty());
  lab.world.advance(1);
  EXPECT_NEAR(lab.velocity(barge).y, 10, 1e-3);
}

TEST(Joints, AWinchLiftsAndItsRopeGoesSlackOnceTheLoadHasLanded) {
  Lab lab(plane);
  const ObjectId hook = lab.world.add({.motion = at({0, 0, 10})});
  const ObjectId crate = lab.world.add({.motion = at({0, 0, 0.5}), .mass = 100, .size = {1, 1, 1}});
  const JointId rope = lab.world.add_joint(
      {.kind = JointKind::spring, .first = hook, .second = crate, .motor_force = 15000, .motor_speed = -1});
  lab.world.advance(3);
  EXPECT_NEAR(lab.point(crate).z, 3.5, 0.05);
  lab.world.set_motor(rope, 1, 15000);
  lab.world.advance(6);
  EXPECT_NEAR(lab.point(crate).z, 0.5, 0.005);
  EXPECT_EQ(lab.world.joint_state(rope).force, 0);
}

TEST(Joints, ATeleportTakesJoinedObjectsAlongOrIsUndoneGently) {
  Lab lab(plane);
  const auto add_box = [&](const Vec3& point, double mass) {
    return lab.world.add({.motion = at(point), .mass = mass, .size = {1, 1, 1}});
  };
  const ObjectId truck = add_box({0, 0, 0.5}, 100);
  const ObjectId trailer = add_box({0, -2, 0.5}, 100);
  lab.world.add_joint({.kind = JointKind::ball, .first = truck, .second = trailer, .anchor = {0, -1, 0}});
  lab.world.set_motion(truck, {.position = Position{} + Vec3{100, 0, 0.5}, .rotation = {0, 0, 1, 0}});
  lab.world.advance(1);
  EXPECT_THAT(lab.point(trailer), IsNear(Vec3{100, 2, 0.5}, 0.01));

  const ObjectId door = add_box({2, 0, 5}, 10);
  lab.world.add_joint({.first = add_box({0, 0, 5}, 0), .second = door});
  lab.world.set_motion(door, at({12, 0, 5}));
  lab.run(7, [&] { ASSERT_LT(length(lab.velocity(door)), 3); });
  EXPECT_THAT(lab.point(door), IsNear(Vec3{2, 0, 5}, 0.01));
}

TEST(Joints, AMotorThatHasReachedItsLimitSleeps) {
  Lab lab(plane);
  const ObjectId post = lab.world.add({.motion = at({0, 0, 2})});
  const ObjectId gate = lab.world.add({.motion = at({2, 0, 2}), .mass = 30, .size = {2, 0.1, 1}});
  lab.world.add_joint({.kind = JointKind::hinge,
                       .first = post,
                       .second = gate,
                       .axis = {0, 0, 1},
                       .max = 90,
                       .motor_force = 200,
                       .motor_speed = 20});
  lab.world.advance(8);
  EXPECT_THAT(lab.point(gate), IsNear(Vec3{0, 2, 2}, 0.01));
  EXPECT_TRUE(lab.world.state(gate).asleep);
}

TEST(Joints, BadOnesAreRefused) {
  Rig rig;
  const ObjectId ball = rig.world.add({.motion = at({0, 0, 49}), .mass = 1});
  const auto refusal = [&](const Joint& joint) { return refusal_of([&] { rig.world.add_joint(joint); }); };
  EXPECT_THAT(refusal({.first = ball, .second = ball}), HasSubstr("two different"));
  EXPECT_THAT(refusal({.first = rig.post, .second = rig.world.add({})}), HasSubstr("give one a mass"));
  EXPECT_THAT(refusal({.kind = JointKind::hinge, .first = rig.post, .second = ball, .axis = {}}), HasSubstr("axis"));
  EXPECT_THAT(refusal({.kind = JointKind::hinge, .first = rig.post, .second = ball, .min = 5, .max = 1}),
              HasSubstr("swap"));
  EXPECT_THAT(refusal({.first = rig.post, .second = ball, .motor_force = 1}), HasSubstr("no motor"));
  EXPECT_THAT(refusal({.kind = JointKind::spring, .first = rig.post, .second = ball, .stiffness = NAN}),
              HasSubstr("stiffness is nan"));
  EXPECT_TRUE(rig.world.joints().empty());
}

TEST(Attachments, CannotMakeAWorldThatIsNotRestored) {
  Lab lab(earth);
  const Ground ground = lab.world.ground();
  const ObjectId ship = lab.world.add({.motion = ground.motion({0, 0}, 9), .mobility = Mobility::kinematic});
  const ObjectId lift = lab.world.add({.motion = ground.motion({0, 0}, 12), .mobility = Mobility::kinematic});
  lab.world.move_to(lift, ground.position({0, 0}, 50), {}, 5);
  lab.world.set_parent(lift, ship);
  EXPECT_THAT(refusal_of([&] { lab.world.set_motion(lift, ground.motion({0, 180}, 9)); }), HasSubstr("the parent"));
  EXPECT_EQ(World::restore(lab.world.checkpoint()).object(lift).parent, ship);
}

TEST(Attachments, ANewObjectIsNotNestedPastTheLimit) {
  Lab lab(plane);
  ObjectId last;
  const auto add = [&] {
    last = lab.world.add({.motion = at({0, 0, 5}), .mobility = Mobility::kinematic, .parent = last});
  };
  for (int k = 0; k < 33; ++k) add();
  EXPECT_THAT(refusal_of(add), HasSubstr("32 deep"));
}

TEST(Attachments, ATeleportTakesAlongWhatIsJoinedToOne) {
  Lab lab(plane);
  const ObjectId truck = lab.world.add({.motion = at({0, 0, 9}), .mass = 100});
  const ObjectId hitch = lab.world.add({.motion = at({0, -2, 9}), .mobility = Mobility::kinematic, .parent = truck});
  const ObjectId trailer = lab.world.add({.motion = at({0, -5, 9}), .mass = 100});
  lab.world.add_joint({.kind = JointKind::ball, .first = hitch, .second = trailer});
  lab.world.set_motion(truck, at({1000, 0, 9}));
  EXPECT_THAT(lab.point(trailer), IsNear(Vec3{1000, -5, 9}, 1e-3));
  lab.world.set_motion(trailer, at({0, 0, 9}));
  EXPECT_THAT(lab.point(truck), IsNear(Vec3{0, 5, 9}, 1e-3));
}

}  // namespace
}  // namespace stillpoint::test

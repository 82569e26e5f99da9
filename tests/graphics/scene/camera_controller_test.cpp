#include "graphics/scene/camera_controller.h"

#include <gtest/gtest.h>

#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

using Mode = CameraController::Mode;

struct Pilot {
  explicit Pilot(World own) : world(std::move(own)) {}

  void start(const Coordinates& where, double altitude, const Attitude& attitude) {
    controller.go_to({.place = world.bodies.front().place(where, altitude), .attitude = attitude});
  }
  void hold(const CameraInput& input, double seconds, double frame = 1.0 / 30) {
    for (int k = 0; k < std::lround(seconds / frame); ++k) {
      controller.steer(input, frame);
      simulation.advance(frame);
      controller.follow(frame);
    }
  }
  [[nodiscard]] Position position() const { return transform.eye().position; }

  World world;
  Simulation simulation{world};
  WorldTransform transform;
  CameraController controller{world, simulation, transform};
};

World globe() { return world_from("format = 1\n[[body]]\nradius = 6371000"); }
const CameraInput forward{.move = {0, 1, 0}};

TEST(CameraController, SpeedFollowsAltitudeAndLevelFlightFollowsTheCurve) {
  Pilot pilot(globe());
  for (const double altitude : {10.0, 1e3, 1e5}) {
    pilot.start({10, 20}, altitude, {90});
    pilot.hold(forward, 10);
    const CameraController::Status status = pilot.controller.status();
    EXPECT_NEAR(status.speed, 0.8 * altitude, 0.02 * altitude);
    EXPECT_NEAR(status.altitude, altitude, 0.01 * altitude);
    EXPECT_GT(status.viewpoint.place.where.lon, 20);
  }
}

TEST(CameraController, NoDiveGoesThroughTheGround) {
  Pilot pilot(open_world("moon"));
  for (const double frame : {1.0 / 60, 0.25}) {
    pilot.start({10, 20}, 2e7, {0, -90});
    for (int k = 0; k < 60; ++k) {
      pilot.hold({.move = {0, 1, 0}, .zoom = 1, .sprint = true}, frame, frame);
      ASSERT_GT(pilot.controller.status().altitude, 0.29);
    }
    EXPECT_LT(pilot.controller.status().altitude, 1);
  }
}

TEST(CameraController, TheCameraFliesFromAMoonToItsPlanetAndWalksThere) {
  Pilot pilot(open_world("system"));
  pilot.controller.go_to(pilot.world.find_viewpoint("earthrise"));
  ASSERT_EQ(pilot.controller.status().viewpoint.body, 1);
  pilot.hold({.move = {0, 0, 1}, .sprint = true}, 4);
  for (int k = 0; k < 60 && pilot.controller.status().altitude > 3; ++k) {
    pilot.controller.face(0);
    pilot.hold({.move = {0, 1, 0}, .sprint = true}, 0.3);
  }
  EXPECT_EQ(pilot.transform.frame(), Frame(0, true));
  ASSERT_LT(pilot.controller.status().altitude, 3);
  pilot.controller.set_mode(Mode::walk);
  const Position start = pilot.position();
  pilot.hold(forward, 3);
  EXPECT_EQ(pilot.controller.mode(), Mode::walk);
  EXPECT_GT(glm::length(pilot.position() - start), 2);
}

TEST(CameraController, WalkingBeginsOnTheGroundAndFollowsIt) {
  Pilot pilot(
      world_from("format = 1\n[[body]]\nradius = 1e6\nlayer = [{ wavelength = 60, amplitude = 8, octaves = 2 }]"));
  pilot.start({1, 2}, 5000, {40, -80});
  EXPECT_TRUE(pilot.controller.set_mode(Mode::walk));
  const Position start = pilot.position();
  for (int k = 0; k < 40; ++k) {
    pilot.hold(forward, 0.5);
    ASSERT_NEAR(pilot.controller.status().altitude, CameraController::eye_height, 0.06);
  }
  EXPECT_NEAR(glm::length(pilot.position() - start), 32, 3);
  EXPECT_NEAR(pilot.controller.status().viewpoint.attitude.heading, 40, 0.1);
  pilot.hold({.jump = true}, 0.4);
  EXPECT_GT(pilot.controller.status().altitude, CameraController::eye_height + 0.5);
  pilot.controller.set_mode(Mode::fly);
  EXPECT_TRUE(pilot.world.objects.all().empty());
}

TEST(CameraController, OrbitingKeepsItsPivotInTheMiddle) {
  Pilot pilot(globe());
  const Position ahead = pilot.world.bodies.front().place({0, 100 / 111194.93}, 0).position;
  for (const auto& [altitude, pitch, pivot] : {std::tuple(100.0, -45.0, ahead), std::tuple(2e7, -90.0, Position{})}) {
    pilot.start({0, 0}, altitude, {90, pitch});
    pilot.controller.set_mode(Mode::orbit);
    const Position start = pilot.position();
    const double distance = glm::length(start - pivot);
    pilot.hold({.look = {2, -0.5}}, 1);
    EXPECT_GT(glm::length(pilot.position() - start), 0.4 * distance);
    EXPECT_LT(glm::distance(pilot.transform.apply(pivot), {0, 0, -distance}), 1e-4 * distance);
    pilot.hold({.zoom = 0.2}, 1);
    EXPECT_LT(-pilot.transform.apply(pivot).z, 0.6 * distance);
  }
}

TEST(CameraController, TheCameraMovesIndependentlyOfObjectsAndViewpoints) {
  Pilot pilot(open_world("flat"));
  const Body& body = pilot.world.bodies.front();
  const ObjectId post = pilot.simulation.add({.motion = {body.place({0, 9}, 1).position}});
  const ObjectId ball =
      pilot.simulation.add({.motion = {body.place({0, 5}, 50).position}, .mobility = Mobility::dynamic, .mass = 1});
  const Position viewpoint = pilot.world.viewpoints.front().place.position;
  pilot.start({0, 0}, 20, {});
  const Position start = pilot.position();
  pilot.hold({}, 1);
  EXPECT_LT(body.altitude(pilot.world.objects.at(ball).motion.position), 47);
  EXPECT_EQ(pilot.position(), start);
  pilot.hold(forward, 1);
  EXPECT_NE(pilot.position(), start);
  EXPECT_EQ(pilot.world.objects.at(post).motion.position, body.place({0, 9}, 1).position);
  EXPECT_EQ(pilot.world.viewpoints.front().place.position, viewpoint);
}

TEST(CameraController, LookingStopsShortOfTheVerticalAndTheHorizonComesLevel) {
  Pilot pilot(globe());
  pilot.start({0, 0}, 10, {30, 0, 40});
  pilot.hold({}, 6);
  EXPECT_NEAR(pilot.controller.status().viewpoint.attitude.roll, 0, 0.1);
  pilot.hold({.look = {0, 10}}, 1);
  EXPECT_NEAR(pilot.controller.status().viewpoint.attitude.pitch, 89, 0.1);
}

}  // namespace
}  // namespace stillpoint::engine::test

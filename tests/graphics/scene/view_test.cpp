#include <gtest/gtest.h>

#include "graphics/scene/camera_controller.h"
#include "graphics/scene/default_sun.h"
#include "graphics/scene/display.h"
#include "graphics/scene/framing.h"
#include "graphics/scene/tour.h"
#include "ground/drawing/aerial_lut.h"
#include "support/executors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

TEST(WorldTransform, AViewpointComesToTheOriginAndTheWorldMovesTheOtherWay) {
  const Shape shape = Shape::plane(1000);
  for (const double distance : {0.0, 6.4e6, 7.5e12}) {
    const Position origin = Position{} + glm::dvec3(distance);
    const Position ahead = origin + glm::dvec3(5, 0, 0);
    WorldTransform transform;
    transform.center_on(shape, {.place = {origin}, .attitude = {.heading = 90}});
    EXPECT_EQ(transform.apply(origin), glm::dvec3(0));
    EXPECT_EQ(transform.apply(ahead), glm::dvec3(0, 0, -5));
    for (int frame = 0; frame < 3600; ++frame) transform.move(glm::dvec3(0.6, 0, -0.8) * (0.001 / 60));
    EXPECT_LT(glm::distance(transform.apply(ahead), {-0.036, 0, -4.952}), 2e-5);
  }
}

TEST(Display, MovingTheEyeTouchesNoVertex) {
  ManualExecutor executor;
  const World world = open_world("moon");
  const Body& body = world.bodies.front();
  Display display(world, executor);
  display.transform().center_on(body.ground.shape(), {.place = body.place({0, 0}, 1e7), .attitude = {.pitch = -90}});
  const DrawList before = display.frame({}, 0.1);
  display.transform().move({0, 0, -1000});
  const DrawList after = display.frame({}, 0.1);
  EXPECT_NEAR((after.eye.position - before.eye.position).x, -1000, 1e-4);
  EXPECT_EQ(after.terrain.patches.front().mesh, before.terrain.patches.front().mesh);
}

TEST(Display, EveryBodyInViewIsAGlobeOrAPointLight) {
  ThreadPool pool;
  World world = open_world("system");
  Simulation simulation(world);
  Display display(world, pool);
  CameraController controller(world, simulation, display.transform());
  controller.go_to(world.find_viewpoint("earthrise"));
  controller.face(0);
  const DrawList nearer = display.still({60, 160, 90});
  EXPECT_EQ(nearer.body.shape.radius(), world.bodies[1].ground.shape().radius());
  ASSERT_EQ(nearer.distant_bodies.size(), 1);
  EXPECT_NEAR(glm::length(nearer.distant_bodies[0].eye.position - Position{}), 3.84e8, 3e6);

  controller.face(3);
  const DrawList farther = display.still({1, 160, 90});
  EXPECT_TRUE(farther.distant_bodies.empty());
  const std::vector<PointLight> point_lights = farther.background.value_or(Background()).point_lights;
  ASSERT_EQ(point_lights.size(), 1);
  EXPECT_LT(glm::distance(glm::dvec3(point_lights[0].direction), -farther.eye.body_from_eye[2]), 1e-6);
}

TEST(Daylight, TheSunRisesInTheEastAndIsUpWhereNoTimeIsGiven) {
  for (const Body& body : {body_from("radius = 1e6"), body_from("size = 1e6")}) {
    const Shape& shape = body.ground.shape();
    const auto local_sun = [&](double hours) {
      return Ephemeris{{&body, 1}, world_time(3600 * hours)}.sun({}, {}) * shape.body_from_local({0, 0});
    };
    EXPECT_EQ(local_sun(-6), glm::dvec3(1, 0, 0));
    EXPECT_EQ(local_sun(0), glm::dvec3(0, 0, 1));
    EXPECT_EQ(local_sun(12), glm::dvec3(0, 0, -1));
    EXPECT_GT(glm::dot(viewpoint_sun(shape, {.place = body.place({-90, 170}, 2)}), shape.up(shape.site({-90, 170}))),
              0.4);
  }
}

TEST(Tour, FiveStopsAreTheFiveAltitudes) {
  const World world = open_world("earthlike");
  const std::vector<TourStop> stops = plan_tour(world.bodies.front(), world.viewpoints.front(), 5);
  const std::array expected{2e7, 4e5, 1e4, 500.0, 2.0};
  for (int k = 0; k < 5; ++k) EXPECT_NEAR(stops[k].altitude, expected[k], 1e-3);
  EXPECT_EQ(stops.back().viewpoint.place.position, world.viewpoints.front().place.position);
}

TEST(Tour, EveryStopIsAboveTheGroundOnAnyBody) {
  for (const Body& body : {preset_body("flat"), preset_body("moon"), body_from("radius = 100\nlayer = [{}]"),
                           body_from("size = 100\nsea_level = 5"), body_from("radius = 1e8")}) {
    for (const TourStop& stop : plan_tour(body, scenic_viewpoint(body), 40)) {
      ASSERT_GT(body.altitude(stop.viewpoint.place.position), 0.45 * stop.altitude);
      ASSERT_TRUE(std::isfinite(stop.viewpoint.attitude.heading + stop.viewpoint.fov));
    }
  }
}

TEST(Framing, AScenicViewpointIsOnDryLand) {
  for (const int seed : {10, 11}) {
    const Body body = world_from(reseeded_preset("earthlike", seed)).bodies.front();
    EXPECT_GT(body.ground.height(body.ground.shape().site(scenic_viewpoint(body).place.where)), 1);
  }
}

TEST(Sky, ClearAirDimsTheSunAsItsColumnSaysAndScattersItBlue) {
  const AtmosphereModel atmosphere({.appearance = {.atmosphere = Atmosphere{.haze = 0, .ozone = 0}}});
  const AtmosphereLuts light(atmosphere);
  EXPECT_NEAR(light.transmittance.at(0, 1).b, std::exp(-29e-6 * 8000), 0.003);
  EXPECT_GT(light.transmittance.at(0, 0.02F).r, 20 * light.transmittance.at(0, 0.02F).b);
  EXPECT_EQ(light.transmittance.at(0, -0.2F), glm::vec3(0));

  const AerialLut tables(light, 2, 0.5);
  EXPECT_NEAR(tables.optical_depth.back().b, 29e-6 * 8000, 0.003);
  // Single scattering by a thin column, 60 degrees from the sun; further scattering adds to it.
  const double single = 5.6e-6 * 8000 * 3 / 16 * 1.25;
  EXPECT_NEAR(tables.radiance.back().r, 1.2 * single, 0.25 * single);
  EXPECT_GT(tables.radiance.back().b, 3 * tables.radiance.back().r);
}

}  // namespace
}  // namespace stillpoint::engine::test

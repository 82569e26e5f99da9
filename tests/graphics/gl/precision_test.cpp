// Jitter and depth, through the real shaders.

#include "graphics/gl/scenes.h"
#include "support/full_run.h"

namespace stillpoint::engine::test {
namespace {

using Precision = RenderTest;

/// Makes a flat patch from a corner and two sides. It faces along the cross product of the sides.
DrawnPatch sheet(const Position& corner, const glm::dvec3& along, const glm::dvec3& across, const std::string& color) {
  const Ground ground = body_from("size = 100\nsurface = [{ type = 'soil', color = '" + color + "' }]").ground;
  PatchMesh mesh = build_patch_mesh(ground, {});
  const auto tile = std::make_shared<const PatchTile>(build_patch_tile(ground, mesh));
  for (int j = 0; j < mesh_side; ++j) {
    for (int i = 0; i < mesh_side; ++i)
      mesh.vertices[j * mesh_side + i] = corner + (along * (1.0 * i) + across * (1.0 * j)) / 32.0;
  }
  return {.mesh = std::make_shared<const PatchMesh>(mesh), .tile = tile, .coarser_tile = tile};
}

DrawList scene(const Eye& eye, std::vector<DrawnPatch> patches) {
  return {.body = {.shape = Shape::plane(100)},
          .eye = eye,
          .sun = {0.6, 0, 0.8},
          .terrain = {.patches = std::move(patches)}};
}

/// Returns the largest error, in pixels, in the picture of a level floor that is `below` meters under the eye. The
/// floor is seen at a slant, so a pixel's depth tells which point of the floor it shows.
double worst_shift(const DepthPicture& depth, const Eye& eye, double below) {
  double worst = 0.0;
  for (int y = 0; y < depth.height; ++y) {
    for (int x = 0; x < depth.width; ++x) {
      const auto exact = [&](double dx, double dy) { return -below / ray_through(eye, x + 0.5 + dx, y + 0.5 + dy).z; };
      const double per_pixel = std::hypot(exact(0.5, 0) - exact(-0.5, 0), exact(0, 0.5) - exact(0, -0.5));
      worst = std::max(worst, std::abs(depth.at(x, y) - exact(0, 0)) / per_pixel);
    }
  }
  return worst;
}

TEST_F(Precision, ATexturedSceneIsSteadyAtAnyDistanceFromTheOrigin) {
  const Lens lens{30, 640, 360};
  std::vector<double> near_changes;
  for (const double distance : {0.0, 6.4e6, 7.5e12}) {
    const Position base = Position{} + glm::dvec3(distance, -distance, 0);
    const DrawnPatch floor = sheet(base + glm::dvec3(-4, -4, 0), {8, 0, 0}, {0, 8, 0}, "#908070");
    Picture last(1, 1);
    for (int step = 0; step < 5; ++step) {
      const Eye eye{base + (glm::dvec3(0, 0, 1) + glm::dvec3(0.0006, -0.0007, 0.0004) * (1.0 * step)),
                    local_from_eye({25, -50, 10}), lens};
      const DrawList list = scene(eye, {floor});
      EXPECT_LT(worst_shift(renderer.depth(list), eye, (eye.position - base).z), 0.01) << distance;
      // A smeared or jumping texture would change by less, or by more, than it does at the origin.
      const Picture picture = renderer.picture(list);
      if (step > 0 && distance == 0.0) near_changes.push_back(difference(picture, last));
      if (step > 0) {
        EXPECT_NEAR(difference(picture, last), near_changes[step - 1], 0.1 * near_changes[step - 1]) << distance;
      }
      last = picture;
    }
  }
  EXPECT_GT(near_changes.front(), 1.0);
}

TEST_F(Precision, AFortyThousandKilometerPlaneIsAsSteadyInItsCornerAsAtItsCenter) {
  const Body body = body_from("size = 4e7");
  for (const double place : {0.0, 2e7 - 10}) {
    for (int step = 0; step < 3; ++step) {
      const Eye eye = eye_at(body, {place + 0.001 * step, place}, 1 + 0.001 * step, {225, -50, 10}, {30, 640, 360});
      EXPECT_LT(worst_shift(renderer.depth(still(body, eye)), eye, (eye.position - Position{}).z), 0.01) << place;
    }
  }
}

TEST_F(Precision, OneFrameHoldsAHugeTriangleUnderfootAndTwoPlanesAMeterApartFarAway) {
  const Eye eye{Position{} + glm::dvec3(0, 0, 1), local_from_eye({}), {60, 200, 120}};
  const DrawnPatch floor = sheet(Position{} + glm::dvec3(-1.63e6, -1.67e6, 0), {3.2e6, 0, 0}, {0, 3.2e6, 0}, "#00c000");
  const auto wall = [](double north, const std::string& color) {
    return sheet(Position{} + glm::dvec3(-2e5, north, -1e4), {4e5, 0, 0}, {0, 0, 1e5}, color);
  };
  const DrawnPatch nearer = wall(1e5, "#c00000");
  const DrawnPatch farther = wall(1e5 + 1, "#0000c0");
  for (const DrawList& list : {scene(eye, {floor, nearer, farther}), scene(eye, {farther, nearer, floor})}) {
    const DepthPicture depth = renderer.depth(list);
    const Picture picture = renderer.picture(list, {.samples = 1});
    for (int y = 0; y < 120; ++y) {
      for (int x = 0; x < 200; ++x) {
        const glm::ivec3 color = color_at(picture, x, y);
        const double exact = y < 60 ? 1e5 : -1 / ray_through(eye, x + 0.5, y + 0.5).z;
        ASSERT_NEAR(depth.at(x, y), exact, y < 60 ? 0.1 : 0.03 * exact) << x << " " << y;
        ASSERT_GT(y < 60 ? color.r : color.g, 2 * color.b) << x << " " << y;
      }
    }
  }
}

TEST_F(Precision, StraightDownFromTwoMetersTheDepthIsTwoMeters) {
  Random random(1);
  for (const Body& body : {preset_body("moon"), preset_body("desert"), sample_body("every kind")}) {
    std::vector<Coordinates> places{{90, 0}, {-90, 0}, {0, 180}, {35.264389682754654, 45}};
    for (int k = 0; k < case_count(1, 8); ++k) places.push_back(random_coordinates(body.ground.shape(), random));
    for (const Coordinates& where : places) {
      const DepthPicture depth = renderer.depth(still(body, eye_at(body, where, 2, {0, -90}, {60, 33, 33})));
      EXPECT_NEAR(depth.at(16, 16), 2, 0.02) << where.lat << "," << where.lon;
    }
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

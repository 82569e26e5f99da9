#include "support/ray_caster.h"

#include <gtest/gtest.h>

#include "graphics/scene/display.h"
#include "ground/query/ray_cast.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

DrawList list_of(const World& world, ThreadPool& pool, const Eye& eye, const glm::dvec3& sun) {
  Display display(world, pool, {.rule = LodOptions::Rule::implicit});
  display.transform().center_on({0, true}, eye.position, eye.body_from_eye);
  DrawList list = display.still(eye.lens);
  list.sun = glm::normalize(sun);
  return list;
}

int brightness(const Picture& picture, int x, int y) { return picture.rgb[picture.index(x, y) + 1]; }

TEST(RayCaster, DepthIsThatOfAPlaneASphereAndABox) {
  ThreadPool pool;
  for (const std::string shape : {"size = 1000000", "radius = 5000", "shape = \"wgs84\""}) {
    const World world =
        world_from("format = 1\n[[body]]\n" + shape + "\n[[object]]\nsize = [4, 4, 4]\nat = [0, 0, 10]\n");
    const Ground& ground = world.bodies[0].ground;
    const Eye eye = eye_at(world.bodies[0], {0, 0}, 30, {0, -90, 0}, {140, 101, 51});
    const DepthPicture depth = cast_depth(pool, list_of(world, pool, eye, {1, 0, 1}));
    EXPECT_NEAR(depth.at(50, 25), 18.0, 0.1) << shape;
    for (int x = 0; x < 45; ++x) {
      const glm::dvec3 aim(glm::dvec2(x - 50, 22) / eye.lens.focal_length(), -1);
      const Position point = eye.position + eye.body_from_eye * aim * double{depth.at(x, 3)};
      EXPECT_NEAR(ground.shape().locate(point).height, 0.0, 0.01) << shape;
    }
    const Eye up = eye_at(world.bodies[0], {0, 0}, 30, {0, 60, 0});
    EXPECT_EQ(std::ranges::min(cast_depth(pool, list_of(world, pool, up, {1, 0, 1})).meters), HUGE_VALF);
  }
}

TEST(RayCaster, AnEyeOnTheBankOfAWideRoadSeesTheTrueGround) {
  ThreadPool pool;
  const Body body = body_from(
      "radius = 1e6\nlayer = [{ kind = 'flatten', path = [[0, -1, 500], [0, 1, 900]], width = 4000, falloff = 3000 }]");
  const Eye eye = eye_at(body, {0.25, 0}, 20, {170, -10, 0}, {40, 32, 18});
  const DepthPicture depth = cast_depth(pool, {.eye = eye, .ground = body.ground});
  const Shape& shape = body.ground.shape();
  for (int x = 0; x < 32; ++x) {
    const glm::dvec3 aim(glm::dvec2(x - 15.5, 4.5) / eye.lens.focal_length(), -1);
    const Location hit = shape.locate(eye.position + eye.body_from_eye * aim * double{depth.at(x, 4)});
    EXPECT_NEAR(hit.height, body.ground.height(hit.site), 1.0) << x;
  }
}

TEST(RayCaster, RaysDoNotStepOverTheWallsOfATowerOrAPit) {
  ThreadPool pool;
  const Body body = body_from(
      "size = 100000\nlayer = [{ kind = 'flatten', at = [0, 0], radius = 40, falloff = 1, height = 300 },"
      "{ kind = 'flatten', at = [5000, 0], radius = 40, falloff = 1, height = -300 }]");
  const Eye aloft = eye_at(body, {0, -1000}, 200, {0, 0, 0});
  const DepthPicture tower = cast_depth(pool, {.eye = aloft, .ground = body.ground});
  const double pixels = aloft.lens.focal_length() / 1000;
  for (int y = 46 - static_cast<int>(100 * pixels); y < 55; ++y) {
    for (int x = 81 - static_cast<int>(36 * pixels); x < 79 + static_cast<int>(36 * pixels); ++x)
      EXPECT_NEAR(tower.at(x, y), 975, 30) << x << ", " << y;
  }
  const DepthPicture pit = cast_depth(pool, {.eye = eye_at(body, {5000, 0}, 150, {0, 30, 0}), .ground = body.ground});
  EXPECT_LT(std::ranges::max(pit.meters), 75);
}

TEST(RayCaster, EveryHitIsWithinAPixelOfTheExactGround) {
  ThreadPool pool;
  Random random(1);
  for (const std::string_view name : sample_names) {
    const Body body = sample_body(name);
    std::vector<double> errors;
    for (int round = 0; round < 5; ++round) {
      const Eye eye = random_eye(body, random);
      const CameraImage image =
          RayCaster().render(pool, {.eye = eye, .ground = body.ground}, {}, {.depth = true, .labels = true});
      const DepthPicture& depth = image.depth;
      for (int k = 0; k < 160 * 90; k += 29) {
        if (image.what[k] != What::ground) continue;
        const glm::ivec2 pixel(k % 160, k / 160);
        const glm::dvec3 aim(glm::dvec2(pixel.x - 79.5, 44.5 - pixel.y) / eye.lens.focal_length(), -1);
        const Location place =
            body.ground.shape().locate(eye.position + eye.body_from_eye * aim * double{depth.meters[k]});
        errors.push_back(std::abs(place.height - body.ground.height(place.site)) / depth.meters[k] *
                         eye.lens.focal_length());
      }
    }
    ASSERT_GT(errors.size(), 500U) << name;
    std::ranges::sort(errors);
    EXPECT_LT(errors[errors.size() * 99 / 100], 1.0) << name;
  }
}

TEST(RayCaster, DepthAmongTerracesIsThatOfExactRays) {
  ThreadPool pool;
  const Body body = body_from(
      "radius = 500000\nlayer = [{ wavelength = 800, amplitude = 300, terrace = { step = 20, cliff = 0.05, strength = "
      "1 } }]");
  for (const double altitude : {5.0, 300.0}) {
    const Eye eye = eye_at(body, {3, 4}, altitude, {70, -25, 0}, {60, 80, 60});
    const DepthPicture depth = cast_depth(pool, {.eye = eye, .ground = body.ground});
    int agreed = 0;
    for (int k = 0; k < 80 * 60; k += 3) {
      const glm::dvec3 aim((glm::dvec2(k % 80, -(k / 80)) + glm::dvec2(-39.5, 29.5)) / eye.lens.focal_length(), -1);
      const Ray ray{eye.position - Position{}, eye.body_from_eye * glm::normalize(aim)};
      std::optional<GroundHit> hit;
      cast_rays(body.ground, {&ray, 1}, {&hit, 1});
      const double exact = hit ? hit->distance / glm::length(aim) : HUGE_VAL;
      agreed += exact == depth.meters[k] || std::abs(exact - depth.meters[k]) < exact / eye.lens.focal_length() ? 1 : 0;
    }
    // The rest are at the edge of a step, where one pixel covers two terraces.
    EXPECT_GT(agreed, 0.95 * 1600) << altitude;
  }
}

TEST(RayCaster, GroundAndObjectsThrowShadowsAndThreadsChangeNothing) {
  // A mesa 20 m high and a ball, under a sun that is 45 degrees up in the west.
  const World world = world_from(R"(format = 1
[[body]]
size = 4000
layer = [{ kind = "flatten", at = [-30, 0], radius = 10, falloff = 2, height = 20 }]
[[object]]
radius = 4
at = [20, 0, 15]
)");
  ThreadPool pool(3);
  ThreadPool alone(1);
  const Eye eye = eye_at(world.bodies[0], {0, 0}, 400, {0, -90, 0}, {10, 240, 120});
  const DrawList list = list_of(world, pool, eye, {-1, 0, 1});
  const Picture shaded = cast_picture(pool, list, {.samples = 1});
  const Picture plain = cast_picture(pool, list, {.samples = 1, .shadows = false});
  const auto column = [&](double east) { return 120 + static_cast<int>(east / 400 * eye.lens.focal_length()); };
  for (const double east : {-10.0, 35.0})
    EXPECT_LT(brightness(shaded, column(east), 60), 0.7 * brightness(plain, column(east), 60)) << east;
  for (const double east : {-55.0, 8.0, 50.0})
    EXPECT_EQ(brightness(shaded, column(east), 60), brightness(plain, column(east), 60)) << east;
  EXPECT_EQ(cast_picture(alone, list, {.samples = 1}).rgb, shaded.rgb);
  const Picture smooth = cast_picture(pool, list, {.samples = 3});
  EXPECT_NEAR(brightness(smooth, column(35), 60), brightness(shaded, column(35), 60), 2);
}

}  // namespace
}  // namespace stillpoint::engine::test

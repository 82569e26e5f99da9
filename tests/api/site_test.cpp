// A site's frame and ground, and the sun over it.

#include "stillpoint/site.h"

#include <numbers>

#include "stillpoint/scatter_model.h"
#include "support/errors.h"

namespace stillpoint::engine::test {
namespace {

using stillpoint::Site;

constexpr double degree = std::numbers::pi / 180;

stillpoint::World world_with(const std::string& body) {
  return stillpoint::World::from_memory("format = 1\n[[body]]\n" + body);
}

TEST(Site, ASmoothGlobeCurvesDownFromItsPlane) {
  const Site site(world_with("radius = 10000\ngravity = 2\nday = 0"), {-89.9, 30});
  const std::vector<double> heights = site.heights(SiteGrid{{-9000, 0}, 3000, 4, 2});
  for (int k = 0; k < 8; ++k) {
    const double across = std::hypot(-9000 + 3000 * (k % 4), k < 4 ? 0 : 3000);
    EXPECT_NEAR(heights[k], std::sqrt(1e8 - across * across) - 1e4, 1e-3) << k;
  }
  EXPECT_THAT(error_of([&] { return site.height(10001, 0); }), HasSubstr("not over the ground"));
  EXPECT_THAT(error_of([&] { return site.height(NAN, 0); }), HasSubstr("not over the ground"));
  EXPECT_THAT(error_of([&] { return site.heights(SiteGrid{{}, 1, 100000, 100000}); }), HasSubstr("rows"));
  const Vec3 gravity = site.gravity({10000, 0, -10000});
  EXPECT_NEAR(gravity.x, -2, 1e-9);
  EXPECT_NEAR(std::hypot(gravity.y, gravity.z), 0, 1e-9);
}

TEST(Site, ItsHeightsAndConversionsAgreeWithTheGround) {
  for (const auto& [name, where] :
       {std::pair("moon", Coordinates{-90, 0}), {"earthlike", {42.49, -60.72}}, {"flat", {500, -300}}}) {
    const stillpoint::World world = stillpoint::World::open(name);
    const Site site(world, where);
    EXPECT_NEAR(site.height(0, 0), 0, 1e-4);
    EXPECT_EQ(site.origin().height, world.ground().height(where));
    std::vector<Vec3> points;
    points.reserve(200);
    for (int k = 0; k < 200; ++k)
      points.push_back({17.0 * k - 1000, 800 - 9.0 * k, site.height(17.0 * k - 1000, 800 - 9.0 * k)});
    const std::vector<stillpoint::Location> locations = site.locations(points);
    const std::vector<Vec3> back = site.points(locations);
    for (std::size_t k = 0; k < points.size(); ++k) {
      EXPECT_NEAR(locations[k].height, world.ground().height(locations[k].where), 1e-3) << name << k;
      EXPECT_LT(std::hypot(back[k].x - points[k].x, back[k].y - points[k].y, back[k].z - points[k].z), 1e-6);
    }
    const Pose pose = Pose::of_camera({1, 2, 3}, {40, -20, 10});
    EXPECT_THAT(site.pose(site.motion(pose)).matrix, testing::Pointwise(testing::DoubleNear(2e-5), pose.matrix));
    EXPECT_NEAR(world.ground().attitude(where, site.motion().rotation).pitch, 0, 1e-6);
  }
}

TEST(Site, TheHorizonAndTheSunlightBehindARidgeAreThoseOfItsGeometry) {
  // The top's eastern edge is 100 m high and 100 m east of the middle.
  const Site site(world_with("size = 1e5\nlayer = [{ kind = 'flatten', path = [[0, -3000, 100], [0, 3000, 100]], width "
                             "= 200, falloff = 0 }]"),
                  {2000, 0});
  const std::vector<double> horizon = site.horizon({0, 0, 2}, std::array{270.0, 300.0, 90.0}, {.spread = 2e-4});
  EXPECT_NEAR(horizon[0], std::atan(98.0 / 1900) / degree, 0.012);
  EXPECT_NEAR(horizon[1], std::atan(98.0 / 1900 * std::cos(30 * degree)) / degree, 0.012);
  EXPECT_NEAR(horizon[2], 0, 0.012);

  // The edge cuts the disc at these shares of its radius above its center.
  std::vector<Vec3> points;
  for (const double cut : {1.1, 0.5, 0.0, -0.5, -1.1})
    points.push_back({100 / std::tan(2 * degree + cut * 0.0047) - 1900, 0, 0});
  EXPECT_THAT(site.sunlight(points, {.sun = Vec3{-std::cos(2 * degree), 0, std::sin(2 * degree)}}),
              testing::Pointwise(testing::DoubleNear(0.01), std::array{0.0, 0.1955, 0.5, 0.8045, 1.0}));
}

TEST(Site, APointOnTheGroundHasAHorizonThatAgreesWithItsSunlight) {
  const Site site(stillpoint::World::open("moon"), {39.32849, -5.58806});
  const double east = site.horizon({}, std::array{90.0})[0];
  ASSERT_LT(east, 45);
  const auto light = [&](double elevation) {
    return site.sunlight(std::array{Vec3{}},
                         {.sun = Vec3{std::cos(elevation * degree), 0, std::sin(elevation * degree)}})[0];
  };
  EXPECT_EQ(std::pair(light(east - 1), light(east + 1)), std::pair(0.0, 1.0));
}

TEST(Site, ItsSunIsTheWorlds) {
  stillpoint::World world = stillpoint::World::open("moon");
  const Site site(world, {10, 20});
  for (const double time : {0.0, 1.3e6}) {
    world.set_time(time);
    const Vec3 sun = site.motion().rotation * site.sun();
    EXPECT_NEAR(std::hypot(sun.x - world.sun().x, sun.y - world.sun().y, sun.z - world.sun().z), 0, 1e-4);
    EXPECT_EQ(site.sunlight(std::array{Vec3{0, 0, 50}})[0], site.sun().z > 0 ? 1 : 0);
  }
}

TEST(ScatterModel, ItsHullIsClosedAndConvexAndHoldsItsParts) {
  for (int k = 0; k < 16; ++k) {
    const ScatterModel model = scatter_model(static_cast<ScatterKind>(k / 4), k % 4);
    EXPECT_EQ(model.hull_indices.size() / 3, 2 * (model.hull_positions.size() / 3) - 4);
    for (std::size_t first = 0; first < model.hull_indices.size(); first += 3) {
      const auto at = [&](int corner, int axis) {
        return double{model.hull_positions[3 * model.hull_indices[first + corner] + axis]};
      };
      const auto edge = [&](int corner, int axis) { return at(corner, axis % 3) - at(0, axis % 3); };
      const auto normal = [&](int axis) {
        return edge(1, axis + 1) * edge(2, axis + 2) - edge(1, axis + 2) * edge(2, axis + 1);
      };
      const std::array outward{normal(0), normal(1), normal(2)};
      double farthest = 0;
      for (const stillpoint::ModelPart& part : model.parts) {
        for (std::size_t n = 0; n < part.positions.size(); n += 3) {
          double along = 0;
          for (int axis = 0; axis < 3; ++axis) along += (part.positions[n + axis] - at(0, axis)) * outward[axis];
          farthest = std::max(farthest, along);
        }
      }
      ASSERT_LT(farthest, 1e-4) << k;
    }
  }
  EXPECT_EQ(scatter_model(ScatterKind::conifer, 0).parts[0].texture.size(), 256U * 256 * 4);
  EXPECT_THAT(error_of([] { return scatter_model(ScatterKind::rock, 4); }), HasSubstr("variant"));
}

}  // namespace
}  // namespace stillpoint::engine::test

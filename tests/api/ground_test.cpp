// A `Ground` that is opened by itself agrees with the `World` of the same file.

#include <random>

#include <fmt/format.h>

#include "stillpoint/world.h"
#include "support/shell.h"

namespace stillpoint {
namespace {

TEST(OpenedGround, IsTheWorldsGroundOnEveryBody) {
  const World world = World::open("system");
  for (int body = 0; body < world.body_count(); ++body) {
    const Ground ground = Ground::open("system", {.body = world.body(body).name});
    EXPECT_EQ(ground.hash(), world.ground(body).hash());
    EXPECT_EQ(ground.height({12.3, -45.6}), world.ground(body).height({12.3, -45.6}));
  }
}

TEST(OpenedGround, ItsRaysEndWhereTheWorldsDo) {
  const World world = World::open("earthlike");
  const Ground ground = Ground::open("earthlike");
  std::mt19937 random(3);
  const auto within = [&](double limit) { return std::uniform_real_distribution(-limit, limit)(random); };
  std::vector<GroundRay> rays;
  for (int k = 0; k < 300; ++k) {
    const Motion eye = ground.motion({within(90), within(180)}, 90 + within(100), {within(180), within(50) - 40});
    rays.push_back({eye.position, eye.rotation * Vec3{0, 2, 0}, 1000, k % 2 == 0});
  }
  std::vector<GroundHit> hits(rays.size());
  ground.cast(rays, hits);
  std::array<int, 3> seen{};
  for (std::size_t k = 0; k < rays.size(); ++k) {
    const Hit hit = world.cast({.origin = rays[k].origin,
                                .direction = rays[k].direction,
                                .range = 1000,
                                .sea = rays[k].sea,
                                .scatter = false});
    ++seen.at(static_cast<std::size_t>(hit.what));
    EXPECT_EQ(bool{hits[k]}, bool{hit});
    EXPECT_EQ(hits[k].sea, hit.what == Hit::What::sea);
    EXPECT_EQ(hits[k].distance, hit.distance);
    EXPECT_EQ(hits[k].position, hit.position);
    EXPECT_EQ(hits[k].normal, hit.normal);
    EXPECT_EQ(hits[k].location.height, hit.location.height);
  }
  EXPECT_THAT(seen, testing::Each(testing::Gt(20)));
}

struct RealElevation : engine::test::ShellTest {};

TEST_F(RealElevation, IsTheSameFromTheDiskAndThroughTheExamplesSource) {
  const World world = World::open(STILLPOINT_RELEASED "/world.toml");
  const Coordinates place{46.00103, 8.02242};
  const double height = world.ground().height(place);
  EXPECT_NEAR(height, 511.327207, 1e-6);
  EXPECT_EQ(Ground::open(STILLPOINT_RELEASED "/world.toml").height(place), height);
  ASSERT_EQ(shell(fmt::format("'" STILLPOINT_EXAMPLES "/real_heights' '" STILLPOINT_RELEASED "/world.toml' {} {}",
                              place.lat, place.lon)),
            0)
      << err;
  EXPECT_EQ(out, fmt::format("{:.6f} m\n", height));
}

}  // namespace
}  // namespace stillpoint

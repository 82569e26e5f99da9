#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include <gtest/gtest.h>

#include "ground/query/sampler.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

/// The spacing of SRTM, three arc seconds of latitude, in meters.
constexpr double sample_spacing = 92.6;

/// Returns the median and the 90th percentile of the slopes, in degrees.
glm::dvec2 slopes_of(const std::vector<double>& heights, int columns) {
  std::vector<double> slopes;
  for (std::size_t k = columns; k + columns < heights.size(); ++k) {
    const double rise = std::hypot(heights[k + 1] - heights[k - 1], heights[k + columns] - heights[k - columns]);
    if ((k + 1) % columns > 1 && std::isfinite(rise)) slopes.push_back(atan2_degrees(rise, 2 * sample_spacing));
  }
  std::sort(slopes.begin(), slopes.end());
  return {slopes[slopes.size() / 2], slopes[slopes.size() * 9 / 10]};
}

/// Returns the same statistics for a square of 50 km around a place.
glm::dvec2 slopes_around(const Ground& ground, const Coordinates& center) {
  constexpr int side = 540;
  const Shape& shape = ground.shape();
  const glm::dmat3 axes = shape.body_from_local(center);
  std::vector<Site> sites;
  for (int y = -side / 2; y < side / 2; ++y) {
    for (int x = -side / 2; x < side / 2; ++x)
      sites.push_back(shape.moved(shape.site(center), axes * glm::dvec3(x, y, 0) * sample_spacing));
  }
  std::vector<double> heights(sites.size());
  Sampler(ground).heights(sites, heights);
  return slopes_of(heights, side);
}

glm::dvec2 mountain_slopes() {
  const World world = open_world("earthlike");
  return slopes_around(world.bodies.front().ground, world.find_viewpoint("valley").place.where);
}

TEST(Realism, MountainsAreSteepButShortOfCliffs) {
  const glm::dvec2 slopes = mountain_slopes();
  EXPECT_NEAR(slopes.x, 22, 10);
  EXPECT_NEAR(slopes.y, 40, 10);
}

TEST(Realism, MountainsAreAtLeastAsSteepAsSrtmsCrystalMountains) {
  const char* folder = std::getenv("STILLPOINT_TEST_DATA");
  std::ifstream file(std::string(folder != nullptr ? folder : "") + "/elevation/N00E010.hgt", std::ios::binary);
  if (!file) GTEST_SKIP() << "set STILLPOINT_TEST_DATA to a folder with the SRTM tile elevation/N00E010.hgt";
  constexpr int side = 1201;
  std::vector<double> heights(std::size_t{side} * side);
  for (double& height : heights) {
    const int high = file.get();
    const auto value = static_cast<std::int16_t>(high << 8 | file.get());
    height = value == INT16_MIN ? std::nan("") : value;
  }
  const glm::dvec2 real = slopes_of(heights, side);
  EXPECT_NEAR(real.x, 6.8, 0.2);
  EXPECT_GT(mountain_slopes().x, real.x);
  EXPECT_GT(mountain_slopes().y, real.y);
}

TEST(Realism, EarthlikeHasOceansShelvesPlainsAndEveryKindOfSurface) {
  const Ground ground = preset_body("earthlike").ground;
  const std::vector<Site> sites = spread_sites(ground.shape(), 30);
  std::map<std::string_view, double> shares;
  for (const Site& site : sites) {
    const double height = ground.height(site);
    const double share = 1.0 / static_cast<double>(sites.size());
    shares[height > 0 ? "land" : height > -200 ? "shelf" : "ocean"] += share;
    if (height <= 0) continue;
    shares[ground.definition().materials->at(static_cast<int>(ground.surface(site).type)).name] += share;
    if (glm::dot(ground.normal(site, 200), ground.shape().up(site)) > 0.999) shares["plain"] += share;
  }
  EXPECT_NEAR(shares["land"], 0.35, 0.1);
  EXPECT_GT(shares["shelf"], 0.03);
  EXPECT_GT(shares["plain"], 0.1);
  for (const auto& material : *ground.definition().materials) EXPECT_GT(shares[material.name], 0.002) << material.name;
}

}  // namespace
}  // namespace stillpoint::engine::test

// The rivers and lakes of a drainage layer.

#include "support/rivers.h"

#include <map>
#include <set>

#include <gtest/gtest.h>

#include "ground/drainage/valleys.h"
#include "ground/layers/program.h"
#include "support/errors.h"

namespace stillpoint::engine::test {
namespace {

using drainage::Address;

/// Walks down the reaches of a ground, and asks the ground itself for the water on each.
class RiverWalker {
 public:
  explicit RiverWalker(const Ground& ground)
      : ground_(ground), network_(*ground.program().drainage), valleys_(ground.program().drainage, ground.simd()) {}

  /// Returns a random node with a river, or nothing if the site that it tries has none.
  std::optional<Address> try_start(Random& random) {
    const drainage::Lattice::Point point = network_.lattice().locate(even_site(ground_.shape(), random));
    const glm::ivec2 at = network_.lattice().to_level(network_.river_level(), point.at);
    const Address address = owner({point.face, {at.x, at.y}});
    const drainage::Node& node = valleys_.nodes().at(network_.river_level(), address);
    return node.flow.is_wet() && has_reach(node, network_.sea()) ? std::optional(address) : std::nullopt;
  }

  /// Returns the kind of water in which the river ends. It checks each reach that no earlier walk has.
  WaterKind follow(Address address) {
    std::vector<Address> path;
    std::vector<Site> sites;
    for (;;) {
      const drainage::Node node = valleys_.nodes().at(network_.river_level(), address);
      const glm::vec2 offset = node.drains() ? valleys_.reach(address).point(address.at.a & 63) : glm::vec2(0.0F);
      const glm::dvec2 at =
          glm::dvec2(address.at.a, address.at.b) + drainage::oblique(offset / drainage::reach_spacing);
      sites.push_back(network_.lattice().site(network_.river_level(), address.face, at, 14));
      if (!has_reach(node, network_.sea()) || ends_.contains(address)) break;
      path.push_back(address);
      if (path.size() > 100000) return WaterKind::none;
      address = owner({address.face, address.at + drainage::step(node.out)});
    }
    std::vector<Water> waters(sites.size());
    ground_.waters(sites, waters);
    for (std::size_t k = 1; k < waters.size(); ++k) {
      const Coordinates where = ground_.shape().coordinates(sites[k - 1]);
      EXPECT_TRUE(waters[k - 1].is_wet()) << where.lat << "," << where.lon;
      EXPECT_LE(waters[k].level, waters[k - 1].level + 1e-3) << std::setprecision(10) << where.lat << "," << where.lon;
    }
    const WaterKind end = ends_.contains(address)                               ? ends_[address]
                          : waters.back().level == ground_.sea_at(sites.back()) ? WaterKind::sea
                                                                                : waters.back().kind;
    for (const Address& passed : path) ends_[passed] = end;
    return end;
  }

 private:
  [[nodiscard]] Address owner(const Address& address) const {
    return network_.lattice().owner(network_.river_level(), address).address;
  }

  const Ground& ground_;
  const drainage::Network& network_;
  drainage::Valleys valleys_;
  std::map<Address, WaterKind> ends_;
};

TEST(Rivers, AThousandRunDownToTheSea) {
  RiverWalker walker(terra());
  Random random(1);
  for (int found = 0; found < 1000 && !HasFailure();) {
    const std::optional<Address> start = walker.try_start(random);
    if (!start) continue;
    ++found;
    EXPECT_EQ(walker.follow(*start), WaterKind::sea);
  }
}

TEST(Rivers, EndInLakesOnAGlobeWithNoSea) {
  const Ground ground =
      body_from("radius = 2e5\nlayer = [{ wavelength = 2e5, amplitude = 900, octaves = 3 }, { kind = 'drainage' }]")
          .ground;
  RiverWalker walker(ground);
  Random random(2);
  for (int found = 0; found < 200 && !HasFailure();) {
    const std::optional<Address> start = walker.try_start(random);
    if (!start) continue;
    ++found;
    EXPECT_EQ(walker.follow(*start), WaterKind::lake);
  }
}

TEST(Rivers, WhatDriftsWithTheCurrentStaysAfloatAndNeverRises) {
  const Ground& ground = terra();
  Random random(3);
  std::vector<Site> sites(1000);
  for (Site& site : sites) site = random_river(ground, random);
  double worst = 0.0;
  for (Site site : sites) {
    double lowest = HUGE_VAL;
    for (int step = 0; step < 800; ++step) {
      const Water water = ground.water(site);
      const Coordinates where = ground.shape().coordinates(site);
      ASSERT_TRUE(water.is_wet()) << std::setprecision(10) << where.lat << "," << where.lon;
      if (water.kind == WaterKind::sea) break;
      ASSERT_GT(glm::length(water.flow), 0.0F) << std::setprecision(10) << where.lat << "," << where.lon;
      // Beside a steep stretch of a wide river, the water by the bank is a few millimeters lower than in the middle.
      ASSERT_LE(water.level, lowest + 0.01) << std::setprecision(10) << where.lat << "," << where.lon;
      worst = std::max(worst, water.level - lowest);
      lowest = std::min(lowest, water.level);
      site = ground.shape().moved(site, glm::normalize(glm::dvec3(water.flow)) * 0.5);
    }
  }
  RecordProperty("largest_rise", fmt::format("{}", worst));
}

TEST(Rivers, AreListedAsTheGroundHasThem) {
  const Ground& ground = terra();
  Random random(4);
  std::vector<RiverLine> all;
  for (int square = 0; square < 12; ++square) {
    const Region region =
        Region::square(ground.shape(), ground.shape().coordinates(random_river(ground, random)), 20000);
    const std::vector<RiverLine> rivers = rivers_in(ground, region, 0.0);
    std::map<std::array<double, 3>, const RiverLine*> starts;
    for (const RiverLine& river : rivers)
      starts[{river.points[0].site.at.x, river.points[0].site.at.y, river.points[0].site.at.z}] = &river;
    for (const RiverLine& river : rivers) {
      EXPECT_TRUE(std::ranges::is_sorted(river.points, std::greater(), &Location::height));
      for (const auto& [site, level] : river.points) {
        const Water water = ground.water(site);
        const Coordinates where = ground.shape().coordinates(site);
        ASSERT_TRUE(water.is_wet()) << std::setprecision(10) << where.lat << "," << where.lon;
        EXPECT_NEAR(water.level, level, 1e-3) << std::setprecision(10) << where.lat << "," << where.lon;
      }
      const auto& [end, level] = river.points.back();
      const auto next = starts.find({end.at.x, end.at.y, end.at.z});
      if (next == starts.end()) {
        EXPECT_TRUE(level == 0.0 || !region.contains(end));
      } else {
        EXPECT_GE(next->second->catchment, river.catchment);
        EXPECT_GE(next->second->width, river.width);
      }
    }
    const auto is_large = [](const RiverLine& river) { return river.catchment >= 1e8; };
    EXPECT_TRUE(std::ranges::all_of(rivers_in(ground, region, 1e8), is_large));
    EXPECT_EQ(rivers_in(ground, region, 1e8).empty(), std::ranges::none_of(rivers, is_large));
  }
  EXPECT_THAT(error_of([&] { rivers_in(ground, Region::whole(ground.shape()), 0.0); }),
              HasSubstr("leave out small rivers"));
}

TEST(Lakes, AreLevelAndOfManySizes) {
  const Ground& ground = terra();
  Random random(5);
  std::set<int> sizes;
  for (int found = 0; found < 300;) {
    const Site site = even_site(ground.shape(), random);
    const Water water = ground.water(site);
    if (water.kind != WaterKind::lake) continue;
    ++found;
    const glm::dvec3 way = glm::normalize(site_near(ground.shape(), site, 1.0, random).at - site.at);
    // A lake ends at its shore, or where a river leaves it or comes down to it.
    double distance = 0.0;
    for (;; distance += 2.0 + distance / 500) {
      const Water there = ground.water(ground.shape().moved(site, way * distance));
      if (there.kind != WaterKind::lake) break;
      const Coordinates where = ground.shape().coordinates(ground.shape().moved(site, way * distance));
      ASSERT_NEAR(there.level, water.level, 1e-3) << std::setprecision(10) << where.lat << "," << where.lon;
    }
    sizes.insert(static_cast<int>(std::log10(distance + 1.0)));
  }
  EXPECT_THAT(sizes, testing::IsSupersetOf({2, 3, 4}));
}

}  // namespace
}  // namespace stillpoint::engine::test

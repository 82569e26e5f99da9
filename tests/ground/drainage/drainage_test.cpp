// The ground of a drainage layer: that it drains, that it has no seam, and that its bounds hold.

#include <numeric>
#include <queue>

#include <gtest/gtest.h>

#include "ground/drainage/valleys.h"
#include "ground/layers/segment_bounds.h"
#include "ground/mesh/patch.h"
#include "support/errors.h"
#include "support/full_run.h"
#include "support/pyramids.h"
#include "support/rivers.h"

namespace stillpoint::engine::test {
namespace {

/// What a square of 108 km shows at 90 m.
struct SquareSurvey {
  double dry_share = 0.0;
  double pit_share = 0.0;  ///< The share of the dry land that lies in closed pits over 10 m deep.
  double median_slope = 0.0;

  /// Pits are filled from the square's edge and the sea, as in Barnes and others, "Priority-Flood".
  SquareSurvey(const Ground& ground, const Site& middle) {
    constexpr int side = 1201;
    const Region region = Region::square(ground.shape(), ground.shape().coordinates(middle), 108000.0);
    std::vector<Site> sites(std::size_t{side} * side);
    for (int k = 0; k < side * side; ++k) sites[k] = region.site(k % side / 1200.0, (k - k % side) / (side * 1200.0));
    std::vector<Water> waters(sites.size());
    ground.waters(sites, waters);

    std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> queue;
    std::vector<bool> seen(sites.size());
    for (int k = 0; k < side * side; ++k) {
      seen[k] = waters[k].kind == WaterKind::sea || k < side || k >= side * (side - 1) || k % side % (side - 1) == 0;
      if (seen[k]) queue.emplace(waters[k].ground, k);
    }
    std::vector<float> slopes;
    int pits = 0;
    for (; !queue.empty();) {
      const auto [level, k] = queue.top();
      queue.pop();
      if (!waters[k].is_wet() && k < side * (side - 1) && k % side < side - 1) {
        pits += level > waters[k].ground + 10.0 ? 1 : 0;
        slopes.push_back(
            std::hypot(waters[k + 1].ground - waters[k].ground, waters[k + side].ground - waters[k].ground) / 90);
      }
      for (const int step : {-side - 1, -side, -side + 1, -1, 1, side - 1, side, side + 1}) {
        if (k + step < 0 || k + step >= side * side || seen[k + step]) continue;
        seen[k + step] = true;
        queue.emplace(std::max<float>(level, waters[k + step].ground), k + step);
      }
    }
    std::ranges::nth_element(slopes, slopes.begin() + std::ssize(slopes) / 2);
    dry_share = static_cast<double>(slopes.size()) / (side * side);
    pit_share = pits / static_cast<double>(slopes.size());
    median_slope = atan2_degrees(slopes[slopes.size() / 2], 1.0);
  }
};

Ground reseeded_terra(int seed) { return world_from(reseeded_preset("terra", seed)).bodies.front().ground; }

/// Returns a site on land around which the ground rises and falls by over 1,500 m within 10 km.
Site random_mountains(const Ground& ground, Random& random) {
  for (;;) {
    const Site site = random_land(ground, random);
    std::vector<Site> around(12);
    for (Site& other : around) other = site_near(ground.shape(), site, random.between(0, 10000), random);
    const auto [low, high] = std::ranges::minmax(ground.heights(around));
    if (low > 0.0 && high - low > 1500.0) return site;
  }
}

class TerraSeeds : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Drainage, TerraSeeds, testing::Values(0, 1, 2));

// Seed 0 stands for the preset's own.
TEST_P(TerraSeeds, LandHasNoPitsAndMountainsAreSteep) {
  const Ground ground = GetParam() == 0 ? terra() : reseeded_terra(GetParam());
  Random random(GetParam());
  for (int square = 0; square < case_count(3, 10); ++square) {
    const Site site = square < 2 ? random_mountains(ground, random) : random_land(ground, random);
    const SquareSurvey survey(ground, site);
    const Coordinates where = ground.shape().coordinates(site);
    SCOPED_TRACE(fmt::format("at {}, {}", where.lat, where.lon));
    EXPECT_LT(survey.pit_share, 0.02);
    EXPECT_GT(survey.median_slope, square < 2 ? 15.0 : 0.0);
    RecordProperty(fmt::format("square_{}", square),
                   fmt::format("{:.3f}% in pits, {:.1f} degrees", 100 * survey.pit_share, survey.median_slope));
  }
}

TEST(Drainage, TheSurveyFindsThePitsOfPlainNoise) {
  const Ground ground = body_from("radius = 6e6\nlayer = [{ wavelength = 9000, amplitude = 900 }]").ground;
  EXPECT_GT(SquareSurvey(ground, ground.shape().site({1, 2})).pit_share, 0.1);
}

std::vector<Ground> drained_grounds() {
  std::vector<Ground> grounds{terra()};
  for (const auto& [shape, size] : {std::pair("radius = 100", 200.0),
                                    {"radius = 30000", 6e4},
                                    {"radius = 1e8", 2e7},
                                    {"size = 100", 100.0},
                                    {"size = 200000", 2e5}})
    grounds.push_back(body_from(drained_keys(shape, size)).ground);
  return grounds;
}

TEST(Drainage, GivesTheSameBitsInAnyOrder) {
  for (const Ground& ground : drained_grounds()) {
    Random random(1);
    std::vector<Site> sites;
    for (int place = 0; place < 40; ++place) {
      const Site middle = random_land(ground, random);
      for (int k = 0; k < 100; ++k)
        sites.push_back(
            site_near(ground.shape(), middle, random.between(0, 3000) * ground.program().drainage->unit(), random));
    }
    const std::vector<double> heights = ground.heights(sites);
    // A new ground starts with empty caches.
    const Ground again(ground.definition(), Simd::scalar);
    for (std::size_t k = 0; k < sites.size(); ++k) {
      const std::size_t index = k * 1999 % sites.size();
      ASSERT_EQ(again.height(sites[index]), heights[index]) << ground.shape().radius();
    }
  }
}

/// Returns the largest step in the ground between two sites, which it finds by halving the larger change.
double largest_step(const Ground& ground, Site from, Site to, double (*value)(const Water&)) {
  const auto at = [&](const Site& site) { return value(ground.water(site)); };
  for (int halving = 0; halving < 30; ++halving) {
    const Site middle = ground.shape().locate((from.at + to.at) / 2.0).site;
    const Site& sphere_middle =
        ground.shape().flat() ? middle : Site{glm::normalize(from.at + to.at) * ground.shape().radius()};
    (std::abs(at(sphere_middle) - at(from)) > std::abs(at(sphere_middle) - at(to)) ? to : from) = sphere_middle;
  }
  return std::abs(at(from) - at(to));
}

double ground_of(const Water& water) { return water.ground; }
double surface_of(const Water& water) { return water.surface(); }

TEST(Drainage, HasNoStepAtTheEdgesAndCornersOfItsCharts) {
  const std::string layers =
      "layer = [{ wavelength = 1e5, amplitude = 300, octaves = 2, offset = 2500 }, { kind = 'drainage' },"
      "{ kind = 'erosion', wavelength = 200, amplitude = 10, octaves = 3 }]";
  for (int seed = 0; seed < 3; ++seed) {
    const Ground ground = body_from(fmt::format("radius = 1e5\nseed = {}\n{}", seed, layers)).ground;
    const drainage::Lattice& lattice = ground.program().drainage->lattice();
    const int side = static_cast<int>(std::sqrt(lattice.size() / 10.0)) - 1;
    Random random(seed);
    for (int round = 0; round < 1500; ++round) {
      // Two sites in three are within a few reaches of a corner.
      const double along =
          round % 3 == 0 ? random.between(0, side) : random.between(0, 1200) * random.between(0, 1) / lattice.spacing();
      const Site site =
          lattice.site(0, round % 20, round % 2 == 0 ? glm::dvec2(along, 0.0) : glm::dvec2(side - along, along));
      ASSERT_LT(lattice.locate(site).inset, 1e-9);
      const Site from = site_near(ground.shape(), site, 0.01, random);
      EXPECT_LT(largest_step(ground, from, {2.0 * site.at - from.at}, ground_of), 1e-3) << along * lattice.spacing();
    }
  }
}

TEST(Drainage, NoWatersEdgeHangsInTheAir) {
  for (const Ground& ground : drained_grounds()) {
    const double unit = ground.program().drainage->unit();
    // The finest octaves of the layer of detail are rounded to 0.07 mm, however small the body is.
    const double tolerance = std::max(1e-3 * unit, 7e-5);
    Random random(2);
    for (int round = 0; round < 300; ++round) {
      // Every third walk starts in a lake, if one is near.
      Site wet = random_river(ground, random, 4000.0 * unit);
      for (int tries = 0; round % 3 == 0 && tries < 300; ++tries) {
        const Site site = site_near(ground.shape(), wet, random.between(0, 5000) * unit, random);
        if (ground.water(site).kind == WaterKind::lake) std::tie(wet, tries) = std::pair(site, 300);
      }
      Site dry = site_near(ground.shape(), wet, random.between(20, 600) * unit, random);
      EXPECT_LT(largest_step(ground, wet, dry, ground_of), tolerance);
      EXPECT_LT(largest_step(ground, wet, dry, surface_of), tolerance);
      if (ground.water(dry).is_wet()) continue;
      for (int halving = 0; halving < 26; ++halving) {
        const Site middle = ground.shape().moved(wet, (dry.at - wet.at) / 2.0);
        (ground.water(middle).is_wet() ? wet : dry) = middle;
      }
      EXPECT_LT(ground.water(wet).depth(), tolerance);
    }
  }
}

TEST(Drainage, StaysWithinItsBoundsBetweenSamples) {
  for (const Ground& ground : drained_grounds()) {
    const Shape& shape = ground.shape();
    const double unit = ground.program().drainage->unit();
    Sampler sampler(ground);
    Random random(3);
    double worst = 0.0;
    std::string place;
    for (int round = 0; round < 100; ++round) {
      const bool in_mountains = &ground.program() == &terra().program() && round % 4 == 1;
      const Site middle = in_mountains     ? random_mountains(ground, random)
                          : round % 2 == 0 ? random_river(ground, random, 4000.0 * unit)
                                           : random_land(ground, random);
      for (int line = 0; line < 100; ++line) {
        const double length = 0.1 * std::pow(std::min(1e6, shape.radius() / unit), random.between(0, 1)) * unit;
        const Site start = site_near(shape, middle, 500.0 * unit * std::pow(random.between(0, 1), 3), random);
        const glm::dvec3 way = site_near(shape, start, length, random).at - start.at;
        std::vector<Site> sites(15);
        for (int k = 0; k < 15; ++k)
          sites[k] = shape.moved(start, (way - shape.up(start) * glm::dot(way, shape.up(start))) * (k / 14.0));
        std::vector<double> heights(sites.size());
        std::vector<float> readings;
        sampler.read(sites, heights, readings);
        sampler.segment_bounds().add(
            ground.program(), std::array<const float*, 2>{readings.data(), &readings[14 * ground.program().readings]},
            {shape.point({sites[7], 0}), length / 2}, length / 2);
        const double margin = sampler.margins()[0] + 1e-3 * std::sqrt(unit);
        for (int k = 0; k < 15; ++k) {
          ASSERT_TRUE(heights[k] >= ground.height_bounds().low && heights[k] <= ground.height_bounds().high);
          const double share = std::abs(heights[k] - glm::mix(heights[0], heights[14], k / 14.0)) / margin;
          if (share <= worst) continue;
          worst = share;
          place = fmt::format("over {} m at {}, {}", length / unit, shape.coordinates(sites[7]).lat,
                              shape.coordinates(sites[7]).lon);
        }
      }
    }
    EXPECT_LE(worst, 1.0) << place << " on a radius of " << shape.radius();
    RecordProperty(fmt::format("worst_{}_{}", shape.flat(), shape.radius()), fmt::format("{:.2f} {}", worst, place));
  }
}

TEST(Drainage, PatchesHoldTheirGround) {
  const Ground& ground = terra();
  Random random(4);
  for (int round = 0; round < 60; ++round) {
    const Site site = round % 2 == 0 ? random_mountains(ground, random) : random_river(ground, random);
    const Cell cell = ground.shape().cell(site, round / 3);
    const PatchTile tile = build_patch_tile(ground, build_patch_mesh(ground, cell));
    for (int probe = 0; probe < 400; ++probe) {
      const glm::dvec2 at{random.between(0, 1), random.between(0, 1)};
      const Range& bounds = tile.bounds[(at.x < 0.5 ? 0 : 1) + (at.y < 0.5 ? 0 : 2)];
      const double height = ground.height(ground.shape().site(cell.face, cell.face_point(at.x, at.y)));
      ASSERT_TRUE(height >= bounds.low && height <= bounds.high) << "level " << cell.level;
    }
  }
}

TEST(Drainage, CoarseGridsHaveTheMeanHeightOfTheGround) {
  Random random(5);
  const Site middle = random_mountains(terra(), random);
  std::vector<Site> sites(4000);
  for (Site& site : sites) site = site_near(terra().shape(), middle, 1e5 * std::sqrt(random.between(0, 1)), random);
  const auto mean = [](const std::vector<double>& heights) {
    return std::reduce(heights.begin(), heights.end()) / std::ssize(heights);
  };
  for (const double spacing : {300.0, 3000.0, 30000.0})
    EXPECT_NEAR(mean(Sampler(terra()).coarse_heights(sites, spacing)), mean(terra().heights(sites)),
                0.1 * mean(terra().heights(sites)))
        << spacing;
}

TEST(Drainage, EarlierLayersSteerIt) {
  const auto body_with = [](const std::string& keys) {
    return body_from(
               "size = 2e5\nsea_level = 0\nlayer = [{ name = 'one', field = true, amplitude = 0, offset = 1 },"
               "{ amplitude = 0, offset = 900, input = { distance = -0.01 } }, { kind = 'drainage', " +
               keys + " }]")
        .ground;
  };
  const auto count_rivers = [](const Ground& ground) {
    return rivers_in(ground, Region::square(ground.shape(), {0, 0}, 5e4), 0.0).size();
  };
  const Ground plain = body_with("relief = { one = 0.05 }, rain = { one = 0.1 }");
  const Ground range = body_with("relief = 'one', rain = 'one'");
  const Ground desert = body_with("relief = 'one', rain = 'one', runoff = 0");
  EXPECT_LT(plain.sampled_range(30).high, 1000.0);
  EXPECT_GT(range.sampled_range(30).high, 1.5 * plain.sampled_range(30).high);
  EXPECT_EQ(plain.water(plain.shape().site({99000, 99000})).kind, WaterKind::sea);
  EXPECT_GT(count_rivers(range), 3 * count_rivers(plain));
  EXPECT_GT(count_rivers(plain), 0U);
  EXPECT_EQ(count_rivers(desert), 0U);
  EXPECT_EQ(body_with("relief = 1, rain = 1").height(plain.shape().site({9, 9})),
            range.height(plain.shape().site({9, 9})));
  EXPECT_NE(body_with("relief = 1, rain = 0").hash(), body_with("relief = 1").hash());
  EXPECT_GT(desert.sampled_range(30).high, 1.5 * plain.sampled_range(30).high);
}

TEST(Drainage, ALaterLayerLeavesTheRiversAlone) {
  const std::string start =
      "radius = 2e5\nsea_level = 0\nlayer = [{ wavelength = 2e5, amplitude = 2000, octaves = 2 }, { kind = 'drainage' "
      "}";
  const Ground bare = body_from(start + "]").ground;
  const Ground rough = body_from(start + ", { wavelength = 300, amplitude = 40, offset = 30 }]").ground;
  Random random(6);
  int changed = 0;
  for (int round = 0; round < 100; ++round) {
    const Site river = random_river(bare, random);
    EXPECT_EQ(rough.height(river), bare.height(river));
    const Site land = random_land(bare, random);
    changed += std::abs(rough.height(land) - bare.height(land)) > 1.0 ? 1 : 0;
  }
  EXPECT_GT(changed, 80);
}

TEST(Drainage, RefusesLayersThatItWouldWipeOutOrContradict) {
  const auto error_for = [](const std::string& layers) {
    return error_of([&] { body_from("radius = 200000\nlayer = [" + layers + "]"); });
  };
  const std::string data = fmt::format("{{ kind = 'elevation', file = '{}' }}", sample_pyramid());
  EXPECT_THAT(error_for("{ kind = 'drainage' }, { kind = 'drainage' }"), HasSubstr("already has a drainage layer"));
  EXPECT_THAT(error_for("{ kind = 'drainage', rain = { slope = 2 } }"), HasSubstr("'rain' cannot read the slope"));
  EXPECT_THAT(error_for("{ kind = 'drainage' }, " + data), HasSubstr("cannot have both"));
  EXPECT_THAT(error_for(data + ", { kind = 'drainage' }"), HasSubstr("cannot have both"));
  EXPECT_THAT(error_for("{ kind = 'flatten', at = [0, 0], radius = 5 }, { kind = 'drainage' }"),
              HasSubstr("move the flatten layers and brushes after it"));
}

}  // namespace
}  // namespace stillpoint::engine::test

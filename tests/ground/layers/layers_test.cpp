#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>

#include "ground/query/sampler.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

constexpr int samples_across = 200;

Ground plane_with(const std::string& layers) { return body_from("size = 20000\nlayer = [" + layers + "]").ground; }

/// Returns the heights of a plane with these layers, in rows, 100 m apart.
std::vector<double> heights(const std::string& layers) {
  const Ground ground = plane_with(layers);
  std::vector<double> values(std::size_t{samples_across} * samples_across);
  Sampler(ground).heights(spread_sites(ground.shape(), samples_across), values);
  return values;
}

std::vector<double> minus(std::vector<double> a, const std::vector<double>& b) {
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::minus());
  return a;
}

/// The mean square of the values at the indices that `chosen` picks.
template <class Chosen>
double power(const std::vector<double>& values, const Chosen& chosen) {
  double sum = 0.0;
  int count = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!chosen(k)) continue;
    sum += values[k] * values[k];
    ++count;
  }
  return sum / count;
}

double power(const std::vector<double>& values) {
  return power(values, [](std::size_t) { return true; });
}

/// The mean square of the change to the next value along x, then along y.
glm::dvec2 roughness(const std::vector<double>& values) {
  glm::dvec2 sum(0.0);
  for (std::size_t k = 0; k + samples_across < values.size(); ++k) {
    const glm::dvec2 change((k + 1) % samples_across == 0 ? 0.0 : values[k + 1] - values[k],
                            values[k + samples_across] - values[k]);
    sum += change * change;
  }
  return sum / static_cast<double>(values.size());
}

TEST(Layers, ABodyWithNoneIsSmooth) { EXPECT_EQ(power(heights("")), 0.0); }

TEST(Layers, ALayerKeepsItsNoiseWhereverItStandsInTheList) {
  const std::string a = "{ name = 'a', octaves = 3 }";
  const std::string b = "{ kind = 'ridged', octaves = 3 }";
  EXPECT_LT(power(minus(minus(heights(b + "," + a), heights(a)), heights(b))), 1e-20);
  EXPECT_EQ(heights("{ name = 'a', seed = 4 }"), heights("{ name = 'b', seed = 4 }"));
  EXPECT_NE(heights("{ name = 'a' }"), heights("{ name = 'b' }"));
}

TEST(Layers, GainAndBandsSetEachOctavesAmplitude) {
  const std::string layer = "{ name = 'a', wavelength = 800, amplitude = 100, ";
  const std::vector<double> first = heights(layer + "octaves = 1 }");
  EXPECT_NEAR(std::sqrt(power(first)), 28, 3);
  EXPECT_NEAR(std::sqrt(power(minus(heights(layer + "octaves = 2, gain = 0.25 }"), first))), 7, 0.7);
  EXPECT_EQ(heights(layer + "octaves = 3, bands = [[400, 0], [800, 1]] }"), first);
}

TEST(Layers, MultifractalsAreRougherOnHighGround) {
  for (const std::string kind : {"hybrid", "heterogeneous", "ridged"}) {
    const std::string layer = "{ kind = '" + kind + "', wavelength = 2000, amplitude = 100, octaves = ";
    const std::vector<double> base = heights(layer + "1 }");
    const std::vector<double> detail = minus(heights(layer + "4 }"), base);
    const double mean = std::accumulate(base.begin(), base.end(), 0.0) / static_cast<double>(base.size());
    EXPECT_GT(power(detail, [&](std::size_t k) { return base[k] > mean; }),
              1.5 * power(detail, [&](std::size_t k) { return base[k] < mean; }))
        << kind;
  }
}

TEST(Layers, DampingCalmsTheLaterOctaves) {
  const std::string layer = "{ wavelength = 4000, amplitude = 100, octaves = 5, damping = ";
  EXPECT_LT(roughness(heights(layer + "1 }")).x, 0.6 * roughness(heights(layer + "0 }")).x);
}

TEST(Layers, AMaskConfinesItsLayerAndAFieldAddsNothing) {
  const std::string field = "{ name = 'f', field = true, wavelength = 5000, octaves = 1 }";
  const std::vector<double> mask = heights("{ name = 'f', amplitude = 1, wavelength = 5000, octaves = 1 }");
  const std::vector<double> masked =
      heights(field + ", { amplitude = 0, offset = 80, mask = { of = 'f', from = 0.1, to = -0.1, floor = 0.25 } }");
  EXPECT_EQ(power(heights(field)), 0.0);
  for (std::size_t k = 0; k < mask.size(); ++k) {
    if (std::abs(mask[k]) < 0.1) continue;
    ASSERT_EQ(masked[k], mask[k] > 0 ? 20.0 : 80.0);
  }
}

TEST(Layers, ACurveFollowsItsKnotsAndIsLevelBeyondThem) {
  const Ground ground =
      plane_with("{ amplitude = 0, input = 'distance', curve = [[1000, 5], [3000, 105], [5000, -95]] }");
  EXPECT_NEAR(ground.height({{100, 0, 0}}), 5, 1e-9);
  EXPECT_NEAR(ground.height({{0, 2000, 0}}), 55, 1e-9);
  EXPECT_NEAR(ground.height({{-4000, 0, 0}}), 5, 1e-9);
  EXPECT_NEAR(ground.height({{9000, 0, 0}}), -95, 1e-9);
  EXPECT_LT(glm::distance(ground.normal({{4000, 0, 0}}, 1), glm::normalize(glm::dvec3(0.1, 0, 1))), 1e-6);
}

TEST(Layers, TerracesMakeTreadsAndCliffsOfAnEvenSlope) {
  const Ground ground =
      plane_with("{ amplitude = 0, input = { distance = 0.1 }, terrace = { step = 20, strength = 1 } }");
  int treads = 0;
  double steepest = 0.0;
  for (int x = 100; x < 5100; x += 5) {
    const double slope = ground.height({{x + 1, 0, 0}}) - ground.height({{x, 0, 0}});
    treads += static_cast<int>(std::abs(slope) < 0.06);
    steepest = std::max(steepest, slope);
  }
  EXPECT_GT(treads, 600);
  EXPECT_GT(steepest, 0.4);
}

TEST(Layers, GulliesRunDownhillAndLeaveLevelGroundAlone) {
  const Ground ground = body_from(R"(size = 1e7
    layer = [{ name = "hill", wavelength = 1e6, amplitude = 20000, octaves = 1 },
             { kind = "erosion", wavelength = 1000, amplitude = 10, octaves = 1, onset = 0.002 }])")
                            .ground;
  const Ground hill =
      body_from("size = 1e7\nlayer = [{ name = 'hill', wavelength = 1e6, amplitude = 20000, octaves = 1 }]").ground;
  glm::dvec2 change(0.0);
  for (const Site& site : spread_sites(ground.shape(), 20)) {
    const glm::dvec3 normal = hill.normal(site, 10);
    const glm::dvec3 downhill = glm::normalize(glm::dvec3(normal.x, normal.y, 0));
    const auto cut = [&](const glm::dvec3& offset) {
      return ground.height({site.at + offset}) - hill.height({site.at + offset});
    };
    change +=
        glm::abs(glm::dvec2(cut(downhill * 30.0), cut(glm::dvec3(-downhill.y, downhill.x, 0) * 30.0)) - cut({0, 0, 0}));
  }
  EXPECT_GT(change.y, 2 * change.x);
  EXPECT_EQ(power(heights("{ kind = 'erosion', octaves = 1 }")), 0.0);
}

TEST(Layers, DunesLieAcrossTheWind) {
  const glm::dvec2 east_wind = roughness(heights("{ kind = 'dunes', wavelength = 1500, wind = 90 }"));
  const glm::dvec2 north_wind = roughness(heights("{ kind = 'dunes', wavelength = 1500, wind = 0 }"));
  EXPECT_GT(east_wind.x, 3 * east_wind.y);
  EXPECT_GT(north_wind.y, 3 * north_wind.x);
}

TEST(Layers, CratersHaveRimsAndGrowFourTimesAsManyWithEachHalvingOfSize) {
  const auto pits = [](const std::vector<double>& values) {
    int count = 0;
    for (std::size_t k = samples_across; k + samples_across < values.size(); ++k) {
      const double around =
          std::min({values[k - 1], values[k + 1], values[k - samples_across], values[k + samples_across]});
      count += static_cast<int>(values[k] < -3.0 && around > values[k]);
    }
    return count;
  };
  const std::string layer = "{ kind = 'craters', amplitude = 100, octaves = 1, age = 1, density = 2, wavelength = ";
  const std::vector<double> large = heights(layer + "1600 }");
  EXPECT_NEAR(1.0 * pits(heights(layer + "800 }")) / pits(large), 4.0, 1.2);
  EXPECT_GT(*std::max_element(large.begin(), large.end()), 2.0);
  EXPECT_GT(power(heights("{ kind = 'craters', wavelength = 1600, age = 0 }")),
            2 * power(heights("{ kind = 'craters', wavelength = 1600, age = 1 }")));
}

TEST(Layers, StonesStandApartOnTheGround) {
  const std::vector<double> stones = heights("{ kind = 'stones', octaves = 1, amplitude = 1 }");
  EXPECT_EQ(*std::min_element(stones.begin(), stones.end()), 0.0);
  EXPECT_NEAR(*std::max_element(stones.begin(), stones.end()), 0.7, 0.3);
  EXPECT_NEAR(static_cast<double>(std::count(stones.begin(), stones.end(), 0.0)) / (samples_across * samples_across),
              0.87, 0.07);
}

TEST(Surface, TheDefaultVariesWithHeightLatitudeAndSlope) {
  const auto type = [](const std::string& layer, double lat) {
    const Ground ground = body_from("radius = 6e6\nsea_level = 0\nlayer = [{ amplitude = 0, " + layer + " }]").ground;
    return ground.surface(ground.shape().site({lat, 0})).type;
  };
  EXPECT_EQ(type("offset = 1", 0), SurfaceType::sand);
  EXPECT_EQ(type("offset = 500", 0), SurfaceType::grass);
  EXPECT_EQ(type("offset = 500", 85), SurfaceType::snow);
  EXPECT_EQ(type("offset = 6000", 0), SurfaceType::snow);
  EXPECT_EQ(type("input = 'distance', curve = [[0, 0], [2000, 2000]]", 0.01), SurfaceType::rock);
}

TEST(Surface, ARampBlendsItsColors) {
  const Ground ground =
      body_from("size = 1000\nsurface = [{ over = 'distance', ramp = [[0, '#000000'], [200, '#c86400']] }]").ground;
  EXPECT_EQ(ground.surface({{100, 0, 0}}).color, glm::vec3(100, 50, 0) / 255.0F);
}

}  // namespace
}  // namespace stillpoint::engine::test

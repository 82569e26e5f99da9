// Counts the craters and the rocks that published laws ask for, and checks layers that add detail below elevation data.

#include <fmt/format.h>

#include "base/space/trigonometry.h"
#include "ground/features/craters.h"
#include "ground/scatter/scatter_search.h"
#include "support/errors.h"
#include "support/pyramids.h"

namespace stillpoint::engine::test {
namespace {

/// The middle, an edge and a corner of a face of the cube, whose cells differ in area by a factor of two.
constexpr std::array<Coordinates, 3> across_a_face{{{0, 0}, {0, 45}, {35.26, 45}}};

/// Allows four standard deviations of a Poisson count, and 2% more.
void expect_count(double count, double expected) {
  EXPECT_NEAR(count, expected, 4 * std::sqrt(expected) + 0.02 * expected);
}

Ground moon_with(const std::string& keys, Simd simd = available_simd().back()) {
  return body_from("radius = 1737400\n" + keys, simd).ground;
}

TEST(Abundance, CratersFollowAPowerLaw) {
  for (const auto& [c, b] : {std::pair(0.079, 2.0), {0.029174, 1.92}, {0.002, 1.3}, {0.2, 3.0}, {0.3, 3.8}}) {
    const Ground ground = moon_with(fmt::format(
        "layer = [{{ kind = 'craters', abundance = {}, exponent = {}, smallest = 2, largest = 500 }}]", c, b));
    for (const Coordinates& where : across_a_face) {
      const std::vector<ListedCrater> craters = craters_around(ground, ground.shape().site(where), 600, 2);
      for (const double diameter : {2.0, 2.5, 3.0, 3.5, 4.5, 7.0, 12.0, 25.0, 60.0}) {
        SCOPED_TRACE(fmt::format("b = {}, D = {}", b, diameter));
        expect_count(std::ranges::count_if(
                         craters, [&](const ListedCrater& crater) { return 2 * crater.disc.radius >= diameter; }),
                     pi * 600 * 600 * c * (std::pow(diameter, -b) - std::pow(500, -b)));
      }
    }
    EXPECT_TRUE(craters_around(ground, ground.shape().site({5, 5}), 50000, 500.1).empty());
  }
}

TEST(Abundance, RocksFollowGolombekAndRappsLaw) {
  for (const auto& [k, keys] : {std::pair(0.02, ""), {0.1, ""}, {0.3, ", decay = 4"}}) {
    const double q = *keys == '\0' ? 1.79 + 0.152 / k : 4;
    const Ground ground =
        moon_with(fmt::format("scatter = [{{ kind = 'rock', coverage = {}, size = [0.05, 3]{} }}]", k, keys));
    for (const Coordinates& where : across_a_face) {
      const std::vector<ScatterInstance> rocks = scatter_around(ground, ground.shape().site(where), 50);
      for (const double least : {0.05, 0.08, 0.15, 0.25, 0.4, 0.7}) {
        double area = 0;
        double variance = 0;
        for (const ScatterInstance& rock : rocks) {
          const double own = rock.rock_diameter() >= least ? pi / 4 * rock.rock_diameter() * rock.rock_diameter() : 0;
          area += own;
          variance += own * own;
        }
        const double expected = pi * 50 * 50 * k * (std::exp(-q * least) - std::exp(-q * 3));
        EXPECT_NEAR(area, expected, 4 * std::sqrt(variance) + 0.02 * expected + 2 * least * least)
            << "k = " << k << ", D = " << least;
      }
    }
  }
}

TEST(Abundance, DenseRocksMayBeLargeAndHaveAnyExponent) {
  for (const double exponent : {2.0, 2.66}) {
    const Ground ground = moon_with(
        fmt::format("scatter = [{{ kind = 'rock', spacing = 0.25, size = [0.04, 3], exponent = {} }}]", exponent));
    const std::vector<ScatterInstance> rocks = scatter_around(ground, ground.shape().site({35, 44}), 30);
    const auto above = [&](double size) { return std::pow(size / 0.04, -exponent) - std::pow(3 / 0.04, -exponent); };
    for (const double size : {0.04, 0.07, 0.15, 0.3, 0.5, 1.0, 1.9}) {
      expect_count(std::ranges::count_if(rocks, [&](const ScatterInstance& rock) { return rock.size() >= size; }),
                   pi * 30 * 30 * 16 * above(size) / above(0.04));
    }
    std::set<std::pair<int, std::uint64_t>> keys;
    for (const ScatterInstance& rock : rocks) keys.insert(public_key(ground.definition(), rock.rule, rock.slot));
    EXPECT_EQ(keys.size(), rocks.size());
    EXPECT_EQ(keys.rbegin()->first, 0);
  }
}

TEST(Abundance, ASearchOfTheWholeMoonForRareRocksIsRefused) {
  const Ground ground = moon_with("scatter = [{ kind = 'rock', coverage = 0.01, size = [5, 9] }]");
  EXPECT_TRUE(scatter_around(ground, ground.shape().site({0, 0}), 1e4).empty());
  EXPECT_THAT(error_of([&] { return scatter_around(ground, ground.shape().site({0, 0}), 1e7); }),
              HasSubstr("ask for less"));
}

TEST(Abundance, GivesOneGround) {
  for (const Simd simd : available_simd()) {
    const Ground ground = moon_with(
        "layer = [{ kind = 'craters', abundance = 0.03, exponent = 1.92, largest = 90000 }]\n"
        "scatter = [{ kind = 'rock', coverage = 0.05 }, { kind = 'rock', spacing = 2, exponent = 2.5 }]",
        simd);
    Hasher rocks;
    for (const ScatterInstance& rock : scatter_around(ground, ground.shape().site({10, 20}), 20))
      rocks.add_number(rock.height).add_number(rock.scale.y).add_bits(rock.slot.id());
    EXPECT_EQ(ground.hash(), 0xc06f2e9228a77ae2) << name_of(simd);
    EXPECT_EQ(rocks.value(), 0x397a7c7faaeec974) << name_of(simd);
  }
}

TEST(Abundance, MistakesAreNamed) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"layer = [{ kind = 'craters', abundance = 0.05, density = 2 }]", "'abundance' replaces 'density'"},
           {"layer = [{ kind = 'craters', largest = 9, wavelength = 9 }]", "'largest' replaces 'wavelength'"},
           {"layer = [{ kind = 'craters', exponent = 3 }]", "give the c too"},
           {"layer = [{ kind = 'craters', smallest = 20, largest = 10 }]", "the largest crater is 10 m"},
           {"layer = [{ kind = 'craters', abundance = 29174 }]", "per square meter"},
           {"layer = [{ kind = 'craters', below = 'lola' }]", "no earlier elevation layer is named 'lola'"},
           {"layer = [{ name = 'a' }, { below = 'a' }]", "no earlier elevation layer"},
           {"scatter = [{ kind = 'rock', coverage = 5 }]", "0.5"},
           {"scatter = [{ kind = 'rock', coverage = 0.05, spacing = 2 }]", "'coverage' replaces 'spacing'"},
           {"scatter = [{ kind = 'rock', coverage = 0.05, size = 1 }]", "give two numbers"},
           {"scatter = [{ kind = 'rock', decay = 2 }]", "give the k too"},
           {"scatter = [{ kind = 'bush', coverage = 0.05 }]", "only for rocks"},
           {"scatter = [{ kind = 'rock', spacing = 0.25, size = [2, 3] }]", "'spacing' of at least 0.375"}}) {
    EXPECT_THAT(error_of([&] { return moon_with(keys); }), AllOf(HasSubstr("line 4"), HasSubstr(message))) << keys;
  }
}

TEST(Abundance, ALawReplacesTheKeysOfAPresetsLayer) {
  const Ground ground =
      body_from("preset = 'moon'\nextend = true\nlayer = [{ name = 'craters', abundance = 0.02, largest = 100 }]")
          .ground;
  const Layer& layer = *std::ranges::find(ground.definition().layers, "craters", &Layer::name);
  EXPECT_NEAR(layer.wavelength, 198, 1);
  EXPECT_NEAR(layer.amplitude, 19.8, 0.1);
}

TEST(Below, AddsOnlyWhatTheDataIsTooCoarseToShowAndOnlyWhereThereIsData) {
  const Ground data = body_from(real_keys("", ", detail = 0", "")).ground;
  const Ground both =
      body_from(real_keys("", ", detail = 0", "{ kind = 'craters', below = 'real', abundance = 0.079 }")).ground;
  // The pixels are 160 m wide.
  const std::vector<ListedCrater> craters = craters_around(both, SamplePyramid::site_at(0, 0), 25000, 160);
  double widest = 0;
  for (const ListedCrater& crater : craters) {
    widest = std::max(widest, 2 * crater.disc.radius);
    EXPECT_LT(glm::distance(crater.disc.site.at, SamplePyramid::site_at(0, 0).at), SamplePyramid::outer);
  }
  EXPECT_NEAR(widest, 312, 8);

  Random random(5);
  for (int place = 0; place < 20; ++place) {
    const glm::dvec2 corner(random.between(-7000, 6000), random.between(-7000, 6000));
    std::vector<Site> sites(400);
    for (Site& site : sites)
      site = SamplePyramid::site_at(corner.x + random.between(0, 800), corner.y + random.between(0, 800));
    const std::vector<double> before = data.heights(sites);
    double mean = 0;
    for (std::size_t k = 0; const double height : both.heights(sites)) mean += (height - before[k++]) / 400;
    EXPECT_NEAR(mean, 0, 3) << "the mean over 5 by 5 pixels";
    EXPECT_NE(mean, 0);
  }
  EXPECT_EQ(both.height(SamplePyramid::site_at(20000, 0)), data.height(SamplePyramid::site_at(20000, 0)));
}

TEST(Below, DropsTheLongOctavesOfALayerThatHasItsOwnSize) {
  const auto last_layer = [](const std::string& keys) {
    return body_from(real_keys("", "", "{ below = 'real', " + keys + " }")).ground.definition().layers.back();
  };
  const Layer layer = last_layer("wavelength = 1000, amplitude = 80, octaves = 10");
  EXPECT_EQ(std::tuple(layer.wavelength, layer.amplitude, layer.octaves), std::tuple(125.0, 10.0, 7));
  EXPECT_EQ(last_layer("kind = 'stones'").wavelength, 2);
  EXPECT_THAT(error_of([&] { return last_layer("wavelength = 1000, octaves = 3"); }), HasSubstr("fine enough"));
}

}  // namespace
}  // namespace stillpoint::engine::test

// Tests that run over the list of layer kinds, so that a new kind needs no test of its own to be held to its bounds.
// Each kind runs with its defaults, and with each of its numbers at both limits. docs/layer-kinds.md explains the
// numbers that the failure messages name.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "ground/layers/block.h"
#include "ground/layers/overlay_kind.h"
#include "ground/layers/segment_bounds.h"
#include "ground/mesh/patch.h"
#include "support/errors.h"
#include "support/layer_kinds.h"

namespace stillpoint::engine::terrain {
/// The manual's example, from example_kind.cpp. It is not part of the library.
std::shared_ptr<LayerKind> make_billow_kind();
}  // namespace stillpoint::engine::terrain

namespace stillpoint::engine::test {
namespace {

using terrain::KindKey;
using terrain::LayerKind;

/// One layer to test, on top of a hill that gives it a slope to read.
struct KindCase {
  std::string label;
  GroundDefinition definition;

  [[nodiscard]] Ground ground(Simd simd = available_simd().back()) const { return Ground(definition, simd); }
  [[nodiscard]] const Layer& layer() const { return definition.layers.back(); }
};

KindCase kind_case(const LayerKind& kind, int octaves, const std::string& own_keys) {
  std::string keys = fmt::format("kind = '{}'{}", kind.name(), own_keys);
  if (dynamic_cast<const terrain::OverlayKind*>(&kind) == nullptr)
    keys += fmt::format(", wavelength = 1000, amplitude = 100, octaves = {}", octaves);
  const std::string label = keys;
  keys += required_keys(kind);
  const std::string hill = "{ wavelength = 8000, amplitude = 1500, octaves = 1 }";
  return {label, body_from(fmt::format("radius = 200000\nlayer = [{}, {{ {} }}]", hill, keys)).ground.definition()};
}

std::vector<KindCase> kind_cases(int octaves) {
  std::vector<KindCase> cases{kind_case(*terrain::make_layer_kind("craters"), octaves, ", abundance = 0.21")};
  for (const auto& kind : terrain::make_layer_kinds()) {
    cases.push_back(kind_case(*kind, octaves, ""));
    for (const KindKey& key : kind->keys()) {
      // The keys of the craters' law work only together, and have their case below.
      if (key.value_in<double>(*kind) == nullptr || !key.replaces.empty() || key.name == "exponent") continue;
      for (const double limit : {key.limits.low, key.limits.high}) {
        try {
          const KindCase test = kind_case(*kind, octaves, fmt::format(", {} = {}", key.name, limit));
          // The bounds between samples do not cover ground that is clamped to the height limit.
          if (terrain::magnitude_of(test.ground().height_bounds()) < max_height) cases.push_back(test);
        } catch (const Error& error) {
          EXPECT_THAT(error.what(), testing::HasSubstr("height limit")) << kind->name() << ", " << key.name;
        }
      }
    }
  }
  KindCase example = kind_case(*terrain::make_layer_kind("fbm"), octaves, "");
  example.label = "the manual's example";
  example.definition.layers.back().kind = terrain::make_billow_kind();
  cases.push_back(example);
  return cases;
}

/// Returns evenly spaced sites along a random line that is `length` meters long, in or near the sample pyramid's data.
std::vector<Site> random_line(const Shape& shape, Random& random, double length, int count) {
  const Coordinates middle = SamplePyramid::place(random);
  const glm::dvec3 line = shape.body_from_local(middle) * local_direction(random.between(0, 360), 0) * length;
  std::vector<Site> sites(count);
  for (int k = 0; k < count; ++k) sites[k] = shape.moved(shape.site(middle), line * (k / (count - 1.0) - 0.5));
  return sites;
}

std::vector<Site> scattered_sites(const Shape& shape, int count) {
  Random random(1);
  std::vector<Site> sites(count);
  for (Site& site : sites) site = shape.site(SamplePyramid::place(random));
  return sites;
}

std::vector<double> exact_heights(const Ground& ground, std::span<const Site> sites) {
  std::vector<double> heights(sites.size());
  ground.heights(sites, heights);
  return heights;
}

TEST(EveryKind, HasANameOfItsOwnAndDefaultsWithinItsLimits) {
  std::set<std::string_view> names{"flatten"};
  for (const auto& kind : terrain::make_layer_kinds()) {
    EXPECT_TRUE(names.insert(kind->name()).second) << kind->name();
    for (const KindKey& key : kind->keys()) {
      const double* value = key.value_in<double>(*kind);
      EXPECT_TRUE(value == nullptr || !key.replaces.empty() || (*value >= key.limits.low && *value <= key.limits.high))
          << key.name;
    }
  }
}

TEST(EveryKind, HasASteepnessOfAtLeastItsSlopeByDefault) {
  for (const auto& kind : terrain::make_layer_kinds())
    EXPECT_GE(kind->traits().steepness, kind->traits().roughness.slope) << kind->name() << ": raise `steepness`";
}

TEST(EveryKind, SuggestsOnlyItsOwnKeysForAMisspelledOne) {
  const auto error_for = [](const std::string& kind) {
    return error_of([&] { body_from("radius = 1e6\nlayer = [{ kind = '" + kind + "', dnesity = 1 }]"); });
  };
  EXPECT_THAT(error_for("stones"), HasSubstr("did you mean 'density'?"));
  EXPECT_THAT(error_for("dunes"), testing::Not(HasSubstr("density")));
}

TEST(EveryKind, IsListedInTheErrorForAMissingMarkIfItHasOne) {
  const std::string error = error_of([] { body_from("radius = 1e6\nlayer = [{ name = 'a' }, { input = 'a.mark' }]"); });
  for (const auto& kind : terrain::make_layer_kinds())
    EXPECT_EQ(error.find(kind->name()) != std::string::npos, kind->traits().has_mark()) << error;
}

TEST(EveryKind, StaysWithinItsRangeAndItsMarksRange) {
  for (const int octaves : {1, 6}) {
    for (KindCase test : kind_cases(octaves)) {
      const terrain::KindTraits traits = test.layer().kind->traits();
      const Range output = test.ground().program().layers.back().output_range;
      // The materials' signals expose the layer's output and its mark.
      test.definition.surface = {{.over = {{{Signal::Source::layer, 1}}}, .ramp = {{}}}};
      if (traits.has_mark()) test.definition.surface[0].over.push_back({{Signal::Source::mark, 1}});
      const Ground ground = test.ground();
      const std::vector<Site> sites = scattered_sites(ground.shape(), 20000);
      Grid grid;
      grid.resize(static_cast<int>(sites.size()), 1);
      for (int k = 0; k < grid.columns; ++k) grid.set_site(k, 0, sites[k]);
      Sampler(ground).sample(grid, 0.0);
      for (std::size_t k = 0; k < grid.signals.size(); ++k) {
        const auto [low, high] = std::ranges::minmax(grid.signals[k]);
        const Range allowed = (k == 0 ? output : traits.mark_range).widened(1e-3);
        EXPECT_TRUE(low >= allowed.low && high <= allowed.high)
            << fmt::format("{}: values go from {} to {}, past {} to {}: widen `{}`", test.label, low, high, allowed.low,
                           allowed.high, k == 0 ? "range" : "mark_range");
      }
    }
  }
}

/// Names the number that limits the segment bound of a layer's first octave at this distance from a sample.
std::string limiting_roughness(const Layer& layer, double radius) {
  if (layer.data) return "the result of `bound`";
  const terrain::Roughness roughness = layer.kind->traits().roughness;
  const double cells = radius / layer.wavelength;
  const double slope = roughness.slope * cells;
  const double bend = 0.5 * roughness.bend * cells * cells;
  if (layer.octaves > 1)
    return "the number that fails with one octave. If none does, raise `roughness.span` by a quarter, or set "
           "`roughness.combination` to `linked`";
  return roughness.span <= std::min(slope, bend) ? "`roughness.span`"
         : slope <= bend                         ? "`roughness.slope`"
                                                 : "`roughness.bend`";
}

TEST(EveryKind, StaysWithinTheSegmentBound) {
  for (const int octaves : {1, 6}) {
    for (const KindCase& test : kind_cases(octaves)) {
      const Ground ground = test.ground();
      Sampler sampler(ground);
      Random random(3);
      double worst = 0.0;
      double worst_length = 0.0;
      for (int round = 0; round < 3000; ++round) {
        const double length = 0.1 * std::pow(5e4, random.between(0, 1));
        const std::vector<Site> sites = random_line(ground.shape(), random, length, 15);
        std::vector<double> heights(sites.size());
        std::vector<float> readings;
        sampler.read(sites, heights, readings);
        sampler.segment_bounds().add(
            ground.program(), std::array<const float*, 2>{readings.data(), &readings[14 * ground.program().readings]},
            {ground.shape().point({sites[7], 0}), length / 2}, length / 2);
        // The millimeter is for the rounding of float octaves.
        const double margin = sampler.margins()[0] + 1e-3;
        for (int k = 1; k < 14; ++k) {
          const double share = std::abs(heights[k] - glm::mix(heights[0], heights[14], k / 14.0)) / margin;
          if (share > worst) std::tie(worst, worst_length) = std::pair(share, length);
        }
      }
      EXPECT_LE(worst, 1.0) << fmt::format("{}: over {:.3g} m, the error is {:.2f} times the bound: raise {}",
                                           test.label, worst_length, worst,
                                           limiting_roughness(test.layer(), worst_length / 2));
    }
  }
}

TEST(EveryKind, StaysWithinThePatchMargin) {
  for (const KindCase& test : kind_cases(6)) {
    const Ground ground = test.ground();
    const Shape& shape = ground.shape();
    Random random(5);
    for (int level = 2; level <= 14; level += 2) {
      const Cell cell = shape.cell(shape.site(SamplePyramid::place(random)), level);
      const double margin = build_patch_mesh(ground, cell).margin;
      Grid grid;
      Sampler(ground).sample(cell, tile_steps, terrain::Wanted::heights, grid);
      double worst = 0.0;
      for (int probe = 0; probe < 500; ++probe) {
        const glm::dvec2 at{random.between(0, 1), random.between(0, 1)};
        const glm::ivec2 texel(at * double{tile_steps} + 1.0);
        const double* corner = &grid.height[texel.y * grid.columns + texel.x];
        const auto [low, high] = std::minmax({corner[0], corner[1], corner[grid.columns], corner[grid.columns + 1]});
        const double height = ground.height(shape.site(cell.face, cell.face_point(at.x, at.y)));
        worst = std::max({worst, low - height, height - high});
      }
      EXPECT_LE(worst, margin) << test.label << ", level " << level
                               << ": raise `steepness`, or `sharpness` if only the finer levels fail";
    }
  }
}

TEST(EveryKind, IsContinuous) {
  for (const KindCase& test : kind_cases(3)) {
    const Ground ground = test.ground();
    Random random(7);
    for (int walk = 0; walk < 20; ++walk) {
      // Zooming in on the largest rise of a walk shrinks a slope to nothing, but keeps a jump.
      std::vector<Site> sites = random_line(ground.shape(), random, 2000, 512);
      double rise = 0.0;
      for (int zoom = 0; zoom < 3; ++zoom) {
        const std::vector<double> heights = exact_heights(ground, sites);
        ASSERT_TRUE(std::ranges::all_of(heights, [](double height) { return std::isfinite(height); })) << test.label;
        std::size_t at = 0;
        rise = 0.0;
        for (std::size_t k = 0; k + 1 < heights.size(); ++k) {
          if (std::abs(heights[k + 1] - heights[k]) > rise)
            std::tie(rise, at) = std::pair(std::abs(heights[k + 1] - heights[k]), k);
        }
        const glm::dvec3 from = sites[at].at;
        const glm::dvec3 to = sites[at + 1].at;
        for (std::size_t k = 0; k < sites.size(); ++k) sites[k].at = glm::mix(from, to, static_cast<double>(k) / 511);
      }
      ASSERT_LT(rise, 0.01) << test.label
                            << ": the height jumps within 0.02 mm. No bound can cover that: remove the jump";
    }
  }
}

TEST(EveryKind, GivesTheSameBitsOnEveryInstructionSetAndForSingleSites) {
  for (const KindCase& test : kind_cases(16)) {
    const std::vector<Site> sites = scattered_sites(test.definition.shape, 500);
    const std::vector<double> expected = exact_heights(test.ground(Simd::scalar), sites);
    for (const Simd simd : available_simd()) {
      const Ground ground = test.ground(simd);
      EXPECT_TRUE(exact_heights(ground, sites) == expected)
          << test.label << " differs on " << name_of(simd)
          << ": use only + - * /, sqrt and the helpers of noise/lanes.h";
      for (std::size_t k = 0; k < sites.size(); k += 10) {
        ASSERT_EQ(ground.height(sites[k]), expected[k])
            << test.label
            << " differs for a single site: no lane may read another, and `add_run` must match `add_octave`";
      }
    }
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

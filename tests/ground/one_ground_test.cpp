// The ground has the same bits on every machine, by every kind of query, and in every release of a format.

#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>

#include "base/thread_pool.h"
#include "ground/mesh/patch.h"
#include "ground/scatter/scatter.h"
#include "ground/water/rivers.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

/// The sites are made from coordinates, so that the hashes cover the trigonometry too.
std::vector<Site> random_sites(const Shape& shape, std::size_t count) {
  Random random(1);
  std::vector<Site> sites(count);
  for (Site& site : sites) site = shape.site(random_coordinates(shape, random));
  return sites;
}

std::uint64_t hash_of(const std::vector<double>& heights) {
  Hasher hasher;
  for (const double height : heights) hasher.add_number(height);
  return hasher.value();
}

std::vector<double> heights_in_batches(const Ground& ground, std::span<const Site> sites, int threads,
                                       std::size_t batch) {
  std::vector<double> heights(sites.size());
  ThreadPool(threads).for_each(threads, [&](int part, int /*thread*/) {
    Sampler sampler(ground);
    for (std::size_t start = part * batch; start < sites.size(); start += threads * batch) {
      const std::size_t count = std::min(batch, sites.size() - start);
      sampler.heights(sites.subspan(start, count), std::span(heights).subspan(start, count));
    }
  });
  return heights;
}

constexpr std::uint64_t million_heights = 0xa2698986c01f398f;

TEST(OneGround, AMillionHeightsHaveOneHashOnEveryInstructionSet) {
  for (const Simd simd : available_simd()) {
    const Ground ground = preset_body("earthlike", simd).ground;
    EXPECT_EQ(hash_of(heights_in_batches(ground, random_sites(ground.shape(), 1000000), 2, 4096)), million_heights)
        << name_of(simd);
  }
}

TEST(OneGround, AMillionHeightsHaveOneHashForEveryThreadCountBatchSizeAndOrder) {
  const Ground ground = preset_body("earthlike").ground;
  const std::vector<Site> sites = random_sites(ground.shape(), 1000000);
  EXPECT_EQ(hash_of(heights_in_batches(ground, sites, 1, sites.size())), million_heights);
  EXPECT_EQ(hash_of(heights_in_batches(ground, sites, 7, 37)), million_heights);

  // When the sites are sorted by place, a mask is zero over whole blocks, which then skip its layer.
  std::vector<std::size_t> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return sites[a].at.z < sites[b].at.z; });
  std::vector<Site> sorted(sites.size());
  for (std::size_t k = 0; k < sites.size(); ++k) sorted[k] = sites[order[k]];
  const std::vector<double> shuffled = heights_in_batches(ground, sorted, 3, 1000);
  std::vector<double> restored(sites.size());
  for (std::size_t k = 0; k < sites.size(); ++k) restored[order[k]] = shuffled[k];
  EXPECT_EQ(hash_of(restored), million_heights);
}

TEST(OneGround, SingleHeightsAndMeshVerticesAreTheBatchsBits) {
  for (const std::string_view name : sample_names) {
    const Ground ground = sample_body(name).ground;
    const Shape& shape = ground.shape();
    const std::vector<Site> sites = random_sites(shape, 3000);
    const std::uint64_t batched = hash_of(heights_in_batches(ground, sites, 1, 3000));
    for (const Simd simd : available_simd())
      EXPECT_EQ(hash_of(heights_in_batches(sample_body(name, simd).ground, sites, 1, 1)), batched)
          << name << name_of(simd);
    for (const int level : {0, 9, 20}) {
      const Cell cell = shape.cell(sites[level], level);
      const Site site = shape.site(cell.face, cell.face_point(5.0 / mesh_steps, 7.0 / mesh_steps));
      EXPECT_EQ(build_patch_mesh(ground, cell).vertices[7 * mesh_side + 5],
                shape.position({site, ground.height(site)}));
    }
  }
}

struct Golden {
  std::uint64_t ground_hash;
  std::uint64_t heights;
  std::uint64_t surfaces;
};

/// The hashes of format 1, in the order of `sample_names`. They never change: another ground needs another format.
constexpr std::array<Golden, sample_names.size()> format_1{{
    {0x1157c8a8f793cdd2, 0xbebdd928f3f80205, 0x55cff1088994aa3c},
    {0x4aeb9a8d1c3770a7, 0x3765c003a3ee0b9d, 0xc4b33f14367faba9},
    {0x44d12f1c0b62163d, 0xc8f788c4600c8f32, 0xadb50d81ed66813c},
    {0x8a6c01be364f82c3, 0xe9582929771d6849, 0x961701847625b8c5},
    {0x66f85303064019e9, 0x142d6461760c7bdf, 0xd4e4084c35734d8f},
    {0x41291180d9c28756, 0x9be35368bb8ebd89, 0x1dc8f9b00e4c402d},
}};

TEST(OneGround, Format1KeepsItsGoldenHashes) {
  for (std::size_t k = 0; k < sample_names.size(); ++k) {
    for (const Simd simd : available_simd()) {
      SCOPED_TRACE(std::string(sample_names[k]) + " on " + std::string(name_of(simd)));
      const Ground ground = sample_body(sample_names[k], simd).ground;
      const std::vector<Site> sites = random_sites(ground.shape(), 20000);
      Hasher surfaces;
      for (const Site& site : std::span(sites).first(400)) {
        const Surface surface = ground.surface(site);
        surfaces.add_bits(static_cast<std::uint64_t>(surface.type)).add_number(surface.color.g);
      }
      EXPECT_EQ(ground.hash(), format_1[k].ground_hash);
      EXPECT_EQ(hash_of(heights_in_batches(ground, sites, 2, 1000)), format_1[k].heights);
      EXPECT_EQ(surfaces.value(), format_1[k].surfaces);
    }
  }
}

TEST(OneGround, TerraKeepsItsRiversAndLakes) {
  for (const Simd simd : available_simd()) {
    const Ground ground = preset_body("terra", simd).ground;
    const Region region = Region::square(ground.shape(), {44.15, -136.05}, 30000);
    std::vector<Site> sites = random_sites(ground.shape(), 20000);
    for (const RiverLine& river : rivers_in(ground, region, 0.0))
      sites.push_back(river.points[river.points.size() / 2].site);
    std::vector<Water> waters(sites.size());
    ground.waters(sites, waters);
    Hasher hasher;
    for (const Water& water : waters) {
      hasher.add_bits(static_cast<std::uint64_t>(water.kind)).add_number(water.ground).add_number(water.surface());
      hasher.add_number(water.flow.x).add_number(water.flow.y).add_number(water.flow.z);
    }
    EXPECT_GT(std::ranges::count(waters, WaterKind::river, &Water::kind), 200);
    EXPECT_GT(std::ranges::count(waters, WaterKind::lake, &Water::kind), 50);
    EXPECT_EQ(hasher.value(), 0x6543e85066891ab9U) << name_of(simd);
  }
}

TEST(OneGround, Format1KeepsItsRocksAndPlants) {
  constexpr std::array<std::uint64_t, body_presets> golden{0x9eae8caec32782cb, 0x8cab97f37d5e3ad4, 0x796a5280b4d614da,
                                                           0x8e1293f0d66afe34, 0x2914f9c63fdc4368};
  for (std::size_t k = 0; k < golden.size(); ++k) {
    for (const Simd simd : available_simd()) {
      const Ground ground = preset_body(preset_names[k], simd).ground;
      Hasher hasher;
      int count = 0;
      for (int rule = 0; rule < std::ssize(ground.definition().scatter); ++rule) {
        const int level = ScatterGenerator(ground, rule).slot_level() - 3;
        for (const Site& site : random_sites(ground.shape(), 100)) {
          for (const ScatterInstance& instance :
               scatter_in(ground, std::array{rule}, ground.shape().cell(site, level))) {
            const glm::dquat turn = instance.rotation(ground.shape());
            for (const double number : {instance.site.at.x, instance.site.at.y, instance.height, instance.scale.x,
                                        instance.scale.z, turn.x, turn.w})
              hasher.add_number(number);
            hasher.add_bits(instance.slot.id()).add_bits(static_cast<std::uint64_t>(instance.variant));
            ++count;
          }
        }
      }
      EXPECT_GT(count, 100);
      EXPECT_EQ(hasher.value(), golden[k]) << preset_names[k] << " on " << name_of(simd);
    }
  }
}

TEST(OneGround, TheGroundHashFollowsTheGroundAndNotItsLooks) {
  const std::string base = "radius = 1e6\nlayer = [{ name = 'a' }]\n";
  const auto hash = [](const std::string& keys) { return body_from(keys).ground.hash(); };
  EXPECT_EQ(hash(base), hash(base + "name = 'other'\nexposure = 2\nsurface = [{ color = '#102030' }]"));
  EXPECT_NE(hash(base), hash(base + "seed = 1"));
  EXPECT_NE(hash(base), hash(base + "sea_level = 0"));
  EXPECT_NE(hash(base), hash(base + "scatter = [{ kind = 'rock' }]"));
  // No probe is under this mask.
  const std::string hidden = "radius = 1e6\nlayer = [{ mask = { of = 'distance', from = 9, to = 1 }, amplitude = ";
  EXPECT_NE(hash(hidden + "1 }]"), hash(hidden + "2 }]"));
}

}  // namespace
}  // namespace stillpoint::engine::test

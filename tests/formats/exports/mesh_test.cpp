#include <algorithm>
#include <map>

#include <gtest/gtest.h>

#include "base/little_endian.h"
#include "formats/exports/mesh/simplify.h"
#include "formats/exports/quantized_mesh.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

using tiles::TerrainTile;

TEST(Simplify, CoversTheGridWithNoCrackAndWithinItsError) {
  const Ground ground = preset_body("flat").ground;
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    const int widest = 2 << round % 5;
    const glm::ivec2 steps = glm::ivec2(1 + round % 3, 1 + round % 4) * widest;
    const glm::dvec2 corner(random.between(-2e4, 2e4), round * 500);
    const double error = round == 0 ? 0 : std::pow(10, random.between(-1.5, 1));
    std::vector<float> heights((steps.x + 1) * (steps.y + 1));
    for (int k = 0; k < std::ssize(heights); ++k)
      heights[k] =
          static_cast<float>(ground.height({{corner + glm::dvec2(k % (steps.x + 1), k / (steps.x + 1)) * 5.0, 0}}));
    const auto height = [&](const glm::ivec2& at) { return heights[at.y * (steps.x + 1) + at.x]; };
    const auto cross = [](const glm::ivec2& a, const glm::ivec2& b) { return a.x * b.y - a.y * b.x; };
    const tiles::Triangles mesh = tiles::simplify({steps, heights}, widest, error);

    int area = 0;
    std::map<std::pair<int, int>, int> edges;
    for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
      for (int side = 0; side < 3; ++side)
        ++edges[std::minmax<int>(
            {static_cast<int>(mesh.indices[k + side]), static_cast<int>(mesh.indices[k + (side + 1) % 3])})];
      const glm::ivec2 a = mesh.vertices[mesh.indices[k]];
      const glm::ivec2 b = mesh.vertices[mesh.indices[k + 1]];
      const glm::ivec2 c = mesh.vertices[mesh.indices[k + 2]];
      const int whole = cross(b - a, c - a);
      ASSERT_GT(whole, 0);
      area += whole;
      for (glm::ivec2 at(0, std::min({a.y, b.y, c.y})); at.y <= std::max({a.y, b.y, c.y}); ++at.y) {
        for (at.x = std::min({a.x, b.x, c.x}); at.x <= std::max({a.x, b.x, c.x}); ++at.x) {
          const glm::dvec3 shares =
              glm::dvec3(cross(b - at, c - at), cross(c - at, a - at), cross(a - at, b - at)) / (1.0 * whole);
          if (std::min({shares.x, shares.y, shares.z}) < 0) continue;
          ASSERT_NEAR(glm::dot(shares, glm::dvec3(height(a), height(b), height(c))), height(at), error + 1e-4);
        }
      }
    }
    EXPECT_EQ(area, 2 * steps.x * steps.y);
    EXPECT_EQ(std::ranges::count_if(edges, [](const auto& edge) { return edge.second != 2; }), 2 * (steps.x + steps.y));
  }
  const std::vector<float> level(65 * 65);
  EXPECT_LT(tiles::simplify({{64, 64}, level}, 64, 0.01).indices.size() / 3, 8192 / 8);
  EXPECT_EQ(tiles::simplify({{64, 64}, level, {100, 100}, 1e-4}, 64, 0.01).indices.size() / 3, 8192);
}

/// A quantized-mesh tile, decoded independently by following the format's specification.
struct Decoded {
  explicit Decoded(const std::string& bytes) {
    ByteReader fields(bytes);
    const auto vector = [&] { return glm::dvec3{fields.next<double>(), fields.next<double>(), fields.next<double>()}; };
    vector();
    const glm::dvec2 range{fields.next<float>(), fields.next<float>()};
    step = (range.y - range.x) / 32767;
    center = vector();
    radius = fields.next<double>();
    horizon = vector();
    vertices.resize(fields.next<std::uint32_t>());
    for (int axis = 0; axis < 3; ++axis) {
      for (int value = 0; glm::dvec3 & vertex : vertices) {
        const int code = fields.next<std::uint16_t>();
        value += (code >> 1) ^ -(code & 1);
        vertex[axis] = axis < 2 ? value / 32767.0 : range.x + value * step;
      }
    }
    indices.resize(std::size_t{3} * fields.next<std::uint32_t>());
    for (int highest = 0; int& index : indices) {
      index = highest - fields.next<std::uint16_t>();
      highest += index == highest ? 1 : 0;
    }
    for (std::vector<glm::dvec3>& edge : edges) {
      for (auto count = fields.next<std::uint32_t>(); count > 0; --count)
        edge.push_back(vertices.at(fields.next<std::uint16_t>()));
    }
    EXPECT_EQ(fields.next<std::uint8_t>(), 1);
    EXPECT_EQ(fields.next<std::uint32_t>(), 2 * vertices.size());
    for (std::size_t k = 0; k < vertices.size(); ++k) {
      const glm::dvec2 flat = glm::dvec2{fields.next<std::uint8_t>(), fields.next<std::uint8_t>()} / 127.5 - 1.0;
      const double z = 1 - std::abs(flat.x) - std::abs(flat.y);
      normals.push_back(glm::normalize(glm::dvec3(flat + glm::sign(flat) * std::min(z, 0.0), z)));
    }
    EXPECT_TRUE(fields.at_end());
  }

  double step;
  glm::dvec3 center;
  double radius;
  glm::dvec3 horizon;
  std::vector<glm::dvec3> vertices;  ///< Each holds the fractions of the tile east and north, and the height.
  std::array<std::vector<glm::dvec3>, 4> edges;
  std::vector<glm::dvec3> normals;
  std::vector<int> indices;
};

TEST(QuantizedMesh, MeetsItsNeighborsAndHasTrueNormalsAndBounds) {
  const Ground ground = preset_body("moon").ground;
  const Shape& shape = ground.shape();
  for (const TerrainTile& tile : {TerrainTile{1, 3, 0}, {6, 127, 36}, {12, 5000, 1000}, {19, 77777, 400000}}) {
    const auto decoded = [&](const TerrainTile& own) {
      return Decoded(own.encode(ground, false, TerrainTile::assumed_error(shape, own.level) / 4));
    };
    const Decoded own = decoded(tile);
    const Decoded east = decoded({tile.level, (tile.column + 1) % (2 << tile.level), tile.row});
    const Decoded north = decoded({tile.level, tile.column, tile.row + 1});
    for (int k = 0; k <= 64; ++k) {
      ASSERT_EQ(glm::dvec2(own.edges[2].at(k)), glm::dvec2(1, east.edges[0].at(k).y));
      ASSERT_NEAR(own.edges[2][k].z, east.edges[0][k].z, (own.step + east.step) / 2);
      ASSERT_EQ(glm::dvec2(own.edges[3].at(k)), glm::dvec2(north.edges[1].at(k).x, 1));
      ASSERT_NEAR(own.edges[3][k].z, north.edges[1][k].z, (own.step + north.step) / 2);
    }
    const double degrees = std::ldexp(180.0, -static_cast<int>(tile.level));
    double off = 0;
    for (std::size_t k = 0; k < own.vertices.size(); ++k) {
      const glm::dvec2 at =
          (glm::dvec2(tile.column, tile.row) + glm::round(glm::dvec2(own.vertices[k]) * 1024.0) / 1024.0) * degrees;
      const Site site = shape.site({at.y - 90, at.x - 180});
      ASSERT_NEAR(own.vertices[k].z, ground.height(site), own.step);
      const glm::dvec3 point = shape.point({site, own.vertices[k].z});
      ASSERT_LE(glm::distance(point, own.center), own.radius);
      // The horizon occlusion point is above the vertex's own horizon.
      ASSERT_GE(glm::dot(own.horizon, shape.up(site)), 1 - 1e-9);
      off +=
          glm::distance(own.normals[k], ground.normal(site, degrees * 950)) / static_cast<double>(own.vertices.size());
    }
    EXPECT_LT(off, 0.05) << tile.level;
  }
}

TEST(QuantizedMesh, StaysWithinTheAssumedErrorBetweenItsSamplesInMountains) {
  const Ground ground = preset_body("earthlike").ground;
  const Shape& shape = ground.shape();
  Random random(3);
  for (const int level : {10, 14}) {
    const double degrees = std::ldexp(180.0, -level);
    const TerrainTile tile{level, static_cast<int>((180 - 60.7) / degrees), static_cast<int>((90 + 42.5) / degrees)};
    const double limit = TerrainTile::assumed_error(shape, level);
    const Decoded own(tile.encode(ground, false, limit / 4));
    double area = 0;
    double worst = 0;
    for (std::size_t k = 0; k < own.indices.size(); k += 3) {
      const glm::dmat3 corners(own.vertices.at(own.indices[k]), own.vertices.at(own.indices[k + 1]),
                               own.vertices.at(own.indices[k + 2]));
      const double part = glm::cross(corners[1] - corners[0], corners[2] - corners[0]).z / 2;
      ASSERT_GT(part, 0);
      area += part;
      for (int trial = 0; trial < 1 + 60000 * part; ++trial) {
        const glm::dvec3 weights{random.between(0, 1), random.between(0, 1), random.between(0, 1)};
        const glm::dvec3 point = corners * weights / (weights.x + weights.y + weights.z);
        const glm::dvec2 at = (glm::dvec2(tile.column, tile.row) + glm::dvec2(point)) * degrees;
        worst = std::max(worst, std::abs(point.z - ground.height(shape.site({at.y - 90, at.x - 180}))));
      }
    }
    EXPECT_NEAR(area, 1, 1e-9);
    EXPECT_LT(worst, limit) << level;

    const Decoded east(TerrainTile{level, tile.column + 1, tile.row}.encode(ground, false, limit / 4));
    ASSERT_EQ(own.edges[2].size(), east.edges[0].size());
    for (std::size_t k = 0; k < own.edges[2].size(); ++k) {
      ASSERT_EQ(own.edges[2][k].y, east.edges[0][k].y);
      ASSERT_NEAR(own.edges[2][k].z, east.edges[0][k].z, (own.step + east.step) / 2);
    }
  }
}

TEST(Region, ContainsItsSitesAndIntersectsTheirCells) {
  const Shape shape = Shape::wgs84();
  // These are the lengths of a degree at 45° north.
  EXPECT_LT(glm::distance(Region::box(shape, 0, 44.5, 1, 45.5).meters(), {78847, 111132}), 2);
  Random random(2);
  for (const Region& region : {Region::square(shape, {89.9, 10}, 50000), Region::square(shape, {-60, 179.9}, 300000),
                               Region::box(shape, 170, -5, -170, 5), Region::box(shape, 200, 30, 201, 31)}) {
    const Region::Box box = region.box_around();
    for (int k = 0; k < 500; ++k) {
      const glm::dvec2 share{random.between(-0.2, 1.2), random.between(-0.2, 1.2)};
      const bool inside = glm::all(glm::lessThan(glm::abs(share - 0.5), glm::dvec2(0.5)));
      const Site site = region.site(share.x, share.y);
      ASSERT_EQ(region.contains(site), inside);
      ASSERT_TRUE(!inside || box.may_intersect(shape, shape.cell(site, k % 20)));
      ASSERT_FALSE(box.may_intersect(shape, shape.cell({-site.at}, 3 + k % 20)));
    }
  }
}

}  // namespace
}  // namespace stillpoint::engine::test

#include "ground/query/collider.h"

#include <algorithm>

#include <glm/ext/vector_int2_sized.hpp>

#include "base/random.h"
#include "ground/layers/segment_bounds.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine {

Collider::Collider(Ground ground, double tolerance) : ground_(std::move(ground)) {
  double quads = ground_.shape().cell_width(0) / (widths_per_tolerance * tolerance);
  while (quads > 7.0) quads /= 4.0;
  roots_ = static_cast<int>(quads) + 1;
}

double Collider::face_width(int depth) const { return std::ldexp(2.0 / roots_, -2 * depth); }

std::size_t Collider::KeyHash::operator()(const Key& key) const {
  return Hasher().add_bits(key.i * 256 + key.depth * 8 + key.face).add_bits(key.j).value();
}

terrain::EditIndex Collider::follow(const Ground& ground) {
  terrain::EditIndex changes = ground.differences(ground_);
  std::erase_if(tiles_, [&](const auto& entry) { return changes.meets(entry.second.area); });
  ground_ = ground;
  return changes;
}

std::vector<Collider::Key> Collider::tiles_under(const glm::dvec3& from, const glm::dvec3& to, double radius) const {
  const Shape& shape = ground_.shape();
  const Site first = shape.locate(from).site;
  const Site last = shape.locate(to).site;
  const glm::dvec3 middle = (first.at + last.at) * 0.5;
  double face_radius = (glm::distance(first.at, last.at) / 2 + radius) / shape.radius();
  if (!shape.flat()) {
    constexpr double face_per_radian = 2.5;  // This bounds how fast face coordinates change.
    // A capsule below the datum covers a wider angle for its size.
    const double lowest = 0.9 * std::min(glm::length(from), glm::length(to)) - radius;
    face_radius = lowest > 0.0 ? face_per_radian * face_radius * std::max(shape.radius() / lowest, 1.0) : HUGE_VAL;
  }
  // A large capsule takes the root tiles of every face.
  const bool everywhere = face_radius > 0.5;
  if (everywhere) face_radius = HUGE_VAL;
  std::vector<Key> keys;
  int depth = 0;
  while (face_width(depth + 1) >= std::max(face_radius, 0.1 / shape.radius())) ++depth;
  for (int face = 0; face < shape.faces(); ++face) {
    glm::dvec2 point = glm::dvec2(middle) / shape.radius();
    if (!shape.flat() && !everywhere) {
      const glm::dvec3 along = face_axes(face).components(middle);
      if (along.z < 0.2 * shape.radius()) continue;
      point = face_from_cube(glm::dvec2(along) / along.z);
    }
    const double tiles = std::ldexp(roots_, 2 * depth);
    const glm::i64vec2 low(glm::clamp(glm::floor((point - face_radius + 1.0) * (tiles / 2)), 0.0, tiles));
    const glm::i64vec2 high(glm::clamp(glm::floor((point + face_radius + 1.0) * (tiles / 2)), -1.0, tiles - 1));
    for (std::int64_t j = low.y; j <= high.y; ++j) {
      for (std::int64_t i = low.x; i <= high.x; ++i) keys.push_back({face, depth, i, j});
    }
  }
  return keys;
}

Collider::Tile Collider::make(const Key& key) {
  const Shape& shape = ground_.shape();
  std::array<Site, vertices> sites;
  for (int k = 0; k < vertices; ++k) {
    const glm::dvec2 quads(4 * key.i + k % side, 4 * key.j + k / side);
    sites[k] = shape.site(key.face, quads * face_width(key.depth + 1) - 1.0);
  }
  std::array<double, vertices> heights{};
  Sampler sampler(ground_);
  sampler.read(sites, heights, readings_);

  Tile tile{};
  for (int k = 0; k < vertices; ++k) tile.points[k] = shape.point({sites[k], heights[k]});
  tile.area = {shape.point({sites[vertices / 2], 0.0}), 1.1 * shape.cell_width(0) * face_width(key.depth) / 2};
  for (int quad = 0; quad < 16; ++quad) {
    const int a = quad / 4 * side + quad % 4;
    const std::array<int, 4> at{a, a + 1, a + side + 1, a + side};
    const double diagonal =
        std::max(glm::distance(sites[at[0]].at, sites[at[2]].at), glm::distance(sites[at[1]].at, sites[at[3]].at));
    const auto readings = [&](int corner) { return &readings_[at[corner] * ground_.program().readings]; };
    const glm::dvec3 center = (shape.point({sites[at[0]], 0.0}) + shape.point({sites[at[2]], 0.0})) * 0.5;
    sampler.segment_bounds().add(ground_.program(), {readings(0), readings(1), readings(2), readings(3)},
                                 {center, diagonal * (0.55 + 0.2 * diagonal * shape.curvature())}, diagonal / 2);
    // A flat triangle sags below a globe, and more so where its corners differ in height.
    const auto [low, high] = std::minmax({heights[at[0]], heights[at[1]], heights[at[2]], heights[at[3]]});
    const double angle = diagonal * shape.curvature();
    tile.margins[quad] = static_cast<float>(angle * (0.2 * (diagonal + std::abs(high) * angle) + 0.5 * (high - low)));
  }
  const std::span<const float> margins = sampler.margins();
  for (int quad = 0; quad < 16; ++quad) tile.margins[quad] += margins[quad];
  return tile;
}

std::array<Collider::Quad, 16> Collider::quads(const Key& key) {
  auto found = tiles_.find(key);
  if (found == tiles_.end()) found = tiles_.emplace(key, make(key)).first;
  Tile& tile = found->second;
  tile.used = true;
  const double width = ground_.shape().cell_width(0) * face_width(key.depth + 1) / 2;
  std::array<Quad, 16> quads;
  for (int quad = 0; quad < 16; ++quad) {
    const glm::dvec3* corner = &tile.points[quad / 4 * side + quad % 4];
    quads[quad] = {{corner[0], corner[1], corner[side + 1], corner[side]},
                   tile.margins[quad],
                   width,
                   {key.face, key.depth + 1, 4 * key.i + quad % 4, 4 * key.j + quad / 4}};
  }
  return quads;
}

void Collider::drop_idle() {
  std::erase_if(tiles_, [](const auto& entry) { return !entry.second.used; });
  for (auto& [key, tile] : tiles_) tile.used = false;
}

}  // namespace stillpoint::engine

#include "ground/query/collider.h"

#include <algorithm>

#include <glm/ext/vector_int2_sized.hpp>
#include <glm/mat2x3.hpp>

#include "base/random.h"

namespace stillpoint::engine {

Collider::Collider(Ground ground, int threshold)
    : ground_(std::make_unique<Ground>(std::move(ground))),
      tiles_(std::make_unique<HeightTiles>(*ground_, 1)),
      threshold_(threshold) {}

std::size_t Collider::KeyHash::operator()(const Key& key) const {
  return Hasher().add_bits(key.i * 256 + key.level * 8 + key.face).add_bits(key.j).value();
}

terrain::EditIndex Collider::follow(const Ground& ground) {
  terrain::EditIndex changes = ground.differences(*ground_);
  std::erase_if(nodes_, [&](const auto& entry) { return changes.meets(entry.second.area); });
  ground_ = std::make_unique<Ground>(ground);
  tiles_ = std::make_unique<HeightTiles>(*ground_, 1);
  return changes;
}

std::vector<Collider::Key> Collider::nodes_under(const glm::dvec3& from, const glm::dvec3& to, double radius,
                                                 double tolerance) const {
  const Shape& shape = ground_->shape();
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
  // A large capsule takes the root nodes of every face.
  const bool everywhere = face_radius > 0.5;
  if (everywhere) face_radius = HUGE_VAL;
  std::vector<Key> keys;
  int finest = 0;
  while (finest < Cell::max_level && shape.cell_width(finest) > HeightTile::quads * widths_per_tolerance * tolerance)
    ++finest;
  // A face is 2 wide in its own coordinates, so a node of the next level but one is 1/8 as wide as 2^-level.
  int level = finest % 2;
  while (level + 2 <= finest && 0.125 / (1 << level) >= std::max(face_radius, 0.1 / shape.radius())) level += 2;
  for (int face = 0; face < shape.faces(); ++face) {
    glm::dvec2 point = glm::dvec2(middle) / shape.radius();
    if (!shape.flat() && !everywhere) {
      const glm::dvec3 along = face_axes(face).components(middle);
      if (along.z < 0.2 * shape.radius()) continue;
      point = face_from_cube(glm::dvec2(along) / along.z);
    }
    const double side = std::ldexp(HeightTile::nodes_per_side, level);
    const glm::i64vec2 low(glm::clamp(glm::floor((point - face_radius + 1.0) * (side / 2)), 0.0, side));
    const glm::i64vec2 high(glm::clamp(glm::floor((point + face_radius + 1.0) * (side / 2)), -1.0, side - 1));
    for (std::int64_t j = low.y; j <= high.y; ++j) {
      for (std::int64_t i = low.x; i <= high.x; ++i) keys.push_back({face, level, i, j});
    }
  }
  return keys;
}

void Collider::make(const Key& key, Node& node) {
  const Shape& shape = ground_->shape();
  const Cell tile{key.face, key.level, static_cast<int>(key.i / 4), static_cast<int>(key.j / 4)};
  const glm::ivec2 first(key.i % 4, key.j % 4);
  const HeightNode heights = tiles_->node(tile, first.x, first.y, threshold_);
  const auto site = [&](int i, int j) {
    return shape.site(key.face, tile_sample(tile, 4 * first.x + i, 4 * first.y + j));
  };
  const Site middle = site(2, 2);
  const double node_width = shape.cell_width(key.level) / HeightTile::nodes_per_side;
  const double width = node_width / HeightNode::quads;
  node.key = key;
  node.width = key.level + 2 > Cell::max_level ? 0.0 : width;
  node.area = {shape.point({middle, 0.0}), 1.1 * node_width};
  // Over a small node, the datum and its normal are linear to within a fifth of a micrometer, and stepping costs far
  // less than projecting.
  const bool linear = width * width * shape.curvature() < 1e-8;
  const auto step_to = [&](const Site& other) {
    return glm::dmat2x3(shape.point({other, 0.0}) - node.area.center, shape.up(other) - shape.up(middle)) / 2.0;
  };
  const glm::dmat2x3 center(node.area.center, shape.up(middle));
  const std::array steps{step_to(site(4, 2)), step_to(site(2, 4))};
  for (int j = 0; j < HeightNode::side; ++j) {
    for (int i = 0; i < HeightNode::side; ++i) {
      const double height = heights.height(i, j);
      node.points[j * HeightNode::side + i] =
          linear ? (center + steps[0] * (i - 2.0) + steps[1] * (j - 2.0)) * glm::dvec2(1.0, height)
                 : shape.point({site(i, j), height});
    }
  }
  // A flat triangle sags below a globe, and more so where its corners differ in height.
  const Range range = heights.heights().widened(heights.margin);
  const double diagonal = 1.7 * width;
  const double angle = diagonal * shape.curvature();
  const double sag = angle * (0.2 * (diagonal + std::abs(range.high) * angle) + 0.5 * range.span());
  node.margin = heights.margin + sag;
  node.likely_margin = std::min(2.0F * heights.likely_margin, heights.margin) + sag;
  node.error = heights.error + sag;
}

const Collider::Node& Collider::node(const Key& key) {
  auto found = nodes_.find(key);
  if (found == nodes_.end()) {
    make(key, last_);
    if (threshold_ > 0) return last_;
    found = nodes_.emplace(key, last_).first;
  }
  found->second.used = true;
  return found->second;
}

void Collider::drop_idle() {
  std::erase_if(nodes_, [](const auto& entry) { return !entry.second.used; });
  for (auto& [key, node] : nodes_) node.used = false;
}

}  // namespace stillpoint::engine

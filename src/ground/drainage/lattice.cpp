#include "ground/drainage/lattice.h"

#include <algorithm>

#include "base/space/trigonometry.h"

namespace stillpoint::engine::drainage {
namespace {

/// A site's weight w on a corner becomes w + `evening` * w³. That nearly undoes the gnomonic projection, which would
/// make the triangles at a face's middle twice as large as those at its corners.
constexpr double evening = 0.2;
/// A plane's lattice goes this many steps past its rim, so that the ground at the rim has all of its ancestors.
constexpr int plane_margin = 5;

double evened(double weight) { return weight + evening * weight * weight * weight; }

double dot_product(const glm::dvec3& p, const glm::dvec3& q) { return p.x * q.x + p.y * q.y + p.z * q.z; }

glm::dvec3 unit_vector(const glm::dvec3& vector) { return vector / std::sqrt(dot_product(vector, vector)); }

/// The icosahedron is turned so that none of its edges follows the equator, a meridian or an edge of the cube.
std::vector<glm::dvec3> icosahedron_corners() {
  const glm::dvec3 x = glm::dvec3(2.0, 3.0, 6.0) / 7.0;
  const glm::dvec3 y = glm::dvec3(3.0, -6.0, 2.0) / 7.0;
  const std::array axes{x, y, glm::cross(x, y)};
  std::vector<glm::dvec3> corners;
  corners.reserve(12);
  for (int k = 0; k < 12; ++k) {
    corners.push_back(unit_vector(axes[k % 3] * (k / 3 % 2 == 0 ? 1.0 : -1.0) +
                                  axes[(k + 1) % 3] * (k < 6 ? std::numbers::phi : -std::numbers::phi)));
  }
  return corners;
}

}  // namespace

double Lattice::count_nodes(const Shape& shape, double spacing) {
  const double steps = shape.radius() / spacing;
  return steps * steps * (shape.flat() ? 4.0 / half_root_3 : 4.0 * pi) / half_root_3;
}

Lattice::Lattice(const Shape& shape, double spacing, int levels)
    : flat_(shape.flat()), radius_(shape.radius()), spacing_(spacing), factors_{{1, 0}} {
  while (std::ssize(factors_) <= levels) factors_.push_back(factors_.back().finer());
  if (flat_) {
    side_ = static_cast<int>(radius_ / spacing / half_root_3) + plane_margin;
    row_ = 2 * side_ + 1;
    corners_.resize(factors_.size());
    return;
  }
  const double side = std::sqrt(count_nodes(shape, spacing) / 10.0);
  side_ = static_cast<int>(std::lround(side));
  spacing_ *= side / side_;
  row_ = side_ + 1;
  for (const Hex factor : factors_) corners_.push_back({Hex{}, factor * Hex{side_, 0}, factor * Hex{0, side_}});
  build_faces();
}

void Lattice::build_faces() {
  const std::vector<glm::dvec3> points = icosahedron_corners();
  const auto joined = [&](int i, int j) { return i != j && dot_product(points[i], points[j]) > 0.1; };
  std::vector<std::array<int, 3>> triples;
  for (int k = 0; k < 12 * 12 * 12; ++k) {
    const std::array triple{k / 144, k / 12 % 12, k % 12};
    const auto [i, j, l] = triple;
    if (i < j && i < l && joined(i, j) && joined(j, l) && joined(l, i) &&
        dot_product(glm::cross(points[i], points[j]), points[l]) > 0.0)
      triples.push_back(triple);
  }
  for (int index = 0; index < 20; ++index) {
    Face& face = faces_[index];
    const std::array<int, 3>& own = triples[index];
    face.center = points[own[0]] + points[own[1]] + points[own[2]];
    for (int k = 0; k < 3; ++k) {
      face.corners[k] = points[own[k]];
      const glm::dvec3 normal = glm::cross(points[own[(k + 1) % 3]], points[own[(k + 2) % 3]]);
      face.duals[k] = normal / (dot_product(normal, face.corners[k]) * radius_);
      for (int edge = 0; edge < 60; ++edge) {
        const std::array<int, 3>& other = triples[edge / 3];
        if (other[edge % 3] != own[(k + 1) % 3] || other[(edge + 1) % 3] != own[k]) continue;
        face.across[k] = edge / 3;
        face.edge_across[k] = edge % 3;
      }
    }
  }
}

Lattice::Point Lattice::locate(const Site& site, int hint) const {
  if (flat_) {
    const double limit = 2.0 * radius_;
    return {0, oblique(glm::clamp(glm::dvec2(site.at), -limit, limit) / spacing_), HUGE_VAL};
  }
  const auto weights_in = [&](int face) {
    const auto& duals = faces_[face].duals;
    return glm::dvec3(dot_product(site.at, duals[0]), dot_product(site.at, duals[1]), dot_product(site.at, duals[2]));
  };
  int face = hint;
  glm::dvec3 weights = weights_in(face);
  // The hint is trusted only well inside its face, so that a site on an edge always gets the same face.
  if (!(std::min({weights.x, weights.y, weights.z}) > 1e-9)) {
    double nearest = -HUGE_VAL;
    for (int other = 0; other < 20; ++other) {
      const double closeness = dot_product(site.at, faces_[other].center);
      face = closeness > nearest ? other : face;
      nearest = std::max(nearest, closeness);
    }
    weights = weights_in(face);
  }
  weights = {evened(weights.x), evened(weights.y), evened(weights.z)};
  weights *= side_ / (weights.x + weights.y + weights.z);
  return {face, {weights.y, weights.z}, half_root_3 * std::min({weights.x, weights.y, weights.z})};
}

glm::dvec2 Lattice::from_level(int level, const glm::dvec2& at) const {
  const double a = factors_[level].a;
  const double b = factors_[level].b;
  return glm::dvec2(at.x * (a + b) + at.y * b, at.y * a - at.x * b) / (a * a + a * b + b * b);
}

Site Lattice::site(int level, int face, glm::dvec2 at, int iterations) const {
  at = from_level(level, at);
  if (flat_) return {{cartesian(at) * spacing_, 0.0}};
  glm::dvec3 shares = glm::dvec3(side_ - at.x - at.y, at.x, at.y) / static_cast<double>(side_);
  for (int corner = 0, crossings = 0; corner < 3 && crossings < 3; ++corner) {
    if (shares[corner] >= 0.0) continue;
    // The point is past the edge that is opposite this corner, so it is mirrored into the face there.
    const int edge = (corner + 1) % 3;
    const int other = faces_[face].edge_across[edge];
    const glm::dvec3 before = shares;
    shares[other] = before[(edge + 1) % 3] + before[corner];
    shares[(other + 1) % 3] = before[edge] + before[corner];
    shares[(other + 2) % 3] = -before[corner];
    face = faces_[face].across[edge];
    corner = -1;
    ++crossings;
  }
  const auto& corners = faces_[face].corners;
  glm::dvec3 weights = shares;
  for (int iteration = 0;; ++iteration) {
    const glm::dvec3 point = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
    const double scale = 1.0 / std::sqrt(dot_product(point, point));
    if (iteration == iterations) return {point * (scale * radius_)};
    weights = shares / (1.0 + weights * weights * (evening * scale * scale));
  }
}

std::array<glm::dvec3, 2> Lattice::gradients(const Site& site, int face) const {
  if (flat_) {
    return {glm::dvec3(1.0, -0.5 / half_root_3, 0.0) / spacing_, glm::dvec3(0.0, 1.0 / half_root_3, 0.0) / spacing_};
  }
  const glm::dvec3 outward = site.at / (radius_ * radius_);
  std::array<double, 3> values{};
  std::array<glm::dvec3, 3> rates{};
  for (int k = 0; k < 3; ++k) {
    const double weight = dot_product(site.at, faces_[face].duals[k]);
    values[k] = evened(weight);
    rates[k] = (faces_[face].duals[k] - outward * weight) * (1.0 + 3.0 * evening * weight * weight);
  }
  const double inverse = 1.0 / (values[0] + values[1] + values[2]);
  const glm::dvec3 total = (rates[0] + rates[1] + rates[2]) * inverse;
  return {(rates[1] - total * values[1]) * (side_ * inverse), (rates[2] - total * values[2]) * (side_ * inverse)};
}

Lattice::Owner Lattice::owner(int level, Address address) const {
  if (flat_) return {address};
  const std::array<Hex, 3>& ends = corners_[level];
  int turns = 0;
  for (int edge = 0; edge < 3; ++edge) {
    const Face& face = faces_[address.face];
    const std::int64_t inside = left_of(ends[edge], ends[edge == 2 ? 0 : edge + 1], address.at);
    // A node on an edge belongs to the face with the lower number.
    if (inside > 0 || (inside == 0 && address.face < face.across[edge])) continue;
    if (inside == 0 && (left_of(ends[(edge + 1) % 3], ends[(edge + 2) % 3], address.at) < 0 ||
                        left_of(ends[(edge + 2) % 3], ends[edge], address.at) < 0))
      continue;
    const int other = face.edge_across[edge];
    const int turn = (2 * other + 9 - 2 * edge) % 6;
    address = {face.across[edge], ends[(other + 1) % 3] + (address.at - ends[edge]) * step(turn)};
    turns = (turns + turn) % 6;
    edge = -1;
  }
  return {address, turns};
}

int Lattice::index(const Address& owner) const {
  const auto [a, b] = owner.at;
  if (!flat_) return owner.face * (row_ * (row_ + 1) / 2) + b * row_ - b * (b - 1) / 2 + a;
  const int column = a + (b >> 1);
  return std::max(std::abs(column), std::abs(b)) > side_ ? -1 : (b + side_) * row_ + column + side_;
}

Address Lattice::clamped(const Address& address) const {
  const int b = std::clamp(address.at.b, -side_, side_);
  return {0, {std::clamp(address.at.a + (address.at.b >> 1), -side_, side_) - (b >> 1), b}};
}

std::vector<Address> Lattice::addresses() const {
  std::vector<Address> all;
  all.reserve(size());
  for (int face = 0; face < (flat_ ? 1 : 20); ++face) {
    for (int j = 0; j < row_; ++j) {
      for (int i = 0; i < (flat_ ? row_ : row_ - j); ++i)
        all.push_back({face, flat_ ? Hex{i - side_ - ((j - side_) >> 1), j - side_} : Hex{i, j}});
    }
  }
  return all;
}

}  // namespace stillpoint::engine::drainage

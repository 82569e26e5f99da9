#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>
#include <vector>

#include "base/space/shape.h"

// The triangular lattices that a drainage network lies on. Level 0 covers the body. Each finer level adds a node in the
// middle of every triangle, which makes a lattice that is √3 times finer and is turned by 30 degrees (Kobbelt,
// "√3-Subdivision"). No edge survives that, so nothing stays straight from one level to the next.
namespace stillpoint::engine::drainage {

/// A point of a triangular lattice: `a` steps along the first axis, and `b` steps along an axis that is 60 degrees
/// counter-clockwise from it.
struct Hex {
  int a = 0;
  int b = 0;

  friend constexpr Hex operator+(Hex p, Hex q) { return {p.a + q.a, p.b + q.b}; }
  friend constexpr Hex operator-(Hex p, Hex q) { return {p.a - q.a, p.b - q.b}; }
  /// Multiplies two points as complex numbers, which rotates and scales.
  friend constexpr Hex operator*(Hex p, Hex q) { return {p.a * q.a - p.b * q.b, p.a * q.b + p.b * q.a + p.b * q.b}; }
  friend constexpr auto operator<=>(Hex, Hex) = default;

  /// Returns the same point on the next finer lattice.
  [[nodiscard]] constexpr Hex finer() const { return {a - b, a + 2 * b}; }
  /// Returns 0 for a point that is on the coarser lattice too. It is 1 or 2 in the middle of a coarser triangle.
  [[nodiscard]] constexpr int remainder() const { return ((a - b) % 3 + 3) % 3; }
  /// Undoes `finer`. The remainder must be 0.
  [[nodiscard]] constexpr Hex coarser() const { return {(2 * a + b) / 3, (b - a) / 3}; }
};

inline constexpr std::array<Hex, 6> unit_steps{{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};

/// Returns the step to a neighbor. Directions count sixths of a turn counter-clockwise. On the
/// next finer lattice, the direction k lies between the directions k and k + 1.
constexpr Hex step(int direction) { return unit_steps[direction]; }

inline constexpr double half_root_3 = std::numbers::sqrt3 / 2;

/// Converts coordinates along a lattice's two axes to Cartesian ones, in which a step is 1 long, and back.
inline glm::dvec2 cartesian(const glm::dvec2& point) { return {point.x + 0.5 * point.y, half_root_3 * point.y}; }
inline glm::dvec2 cartesian(Hex point) { return cartesian(glm::dvec2(point.a, point.b)); }
inline glm::dvec2 oblique(const glm::dvec2& point) {
  return {point.x - point.y * (0.5 / half_root_3), point.y * (1.0 / half_root_3)};
}

/// A node's place in a chart. It may lie outside the chart's face, where the neighboring faces are unfolded.
struct Address {
  int face = 0;
  Hex at;

  friend constexpr auto operator<=>(const Address&, const Address&) = default;
};

/// Maps a body to flat charts. A globe has one for each face of an icosahedron, and a plane has a single one.
class Lattice {
 public:
  /// Level 0 gets about this `spacing`, in meters, and `levels` finer levels follow it.
  Lattice(const Shape& shape, double spacing, int levels);

  /// Returns about how many nodes level 0 would have.
  static double count_nodes(const Shape& shape, double spacing);

  /// Returns the mean distance between the nodes of level 0. On a globe, no distance differs by more than 15%.
  [[nodiscard]] double spacing() const { return spacing_; }
  [[nodiscard]] bool flat() const { return flat_; }

  /// A site in its own face's chart.
  struct Point {
    int face = 0;
    glm::dvec2 at{0.0};  ///< Along the axes of level 0.
    double inset = 0.0;  ///< The distance to the edge of the face, in steps of level 0.
  };
  /// `hint` is a face to try first. It does not change the result.
  [[nodiscard]] Point locate(const Site& site, int hint = 0) const;
  /// Returns the site of a point along a level's axes. The point may be a little outside the face.
  [[nodiscard]] Site site(int level, int face, glm::dvec2 at, int iterations = 20) const;
  /// Returns the gradients of the two coordinates of `locate`, on the body's axes.
  [[nodiscard]] std::array<glm::dvec3, 2> gradients(const Site& site, int face) const;

  /// Converts coordinates along the axes of level 0 to those of a level, and back.
  [[nodiscard]] glm::dvec2 to_level(int level, const glm::dvec2& at) const {
    const Hex factor = factors_[level];
    return {at.x * factor.a - at.y * factor.b, at.x * factor.b + at.y * (factor.a + factor.b)};
  }
  [[nodiscard]] glm::dvec2 from_level(int level, const glm::dvec2& at) const;
  /// Converts a gradient along a level's axes to one along the axes of level 0.
  [[nodiscard]] glm::dvec2 gradient_from_level(int level, const glm::dvec2& gradient) const {
    const Hex factor = factors_[level];
    return {gradient.x * factor.a + gradient.y * factor.b, gradient.y * (factor.a + factor.b) - gradient.x * factor.b};
  }

  /// The one address that stands for a node, and the sixths of a turn to add to a direction to take it there.
  struct Owner {
    Address address;
    int turns = 0;
  };
  [[nodiscard]] Owner owner(int level, Address address) const;
  /// Returns whether a point is strictly inside its face, where it is its own owner.
  [[nodiscard]] bool is_inside(int level, Hex at) const {
    const auto& [first, second, third] = corners_[level];
    return flat_ || std::min({left_of(first, second, at), left_of(second, third, at), left_of(third, first, at)}) > 0;
  }

  /// Twelve nodes of a globe are at the corners of the icosahedron, and have only five neighbors. Returns the address
  /// of the corner that is at most `distance` steps from `address`, if there is one.
  [[nodiscard]] std::optional<Address> corner_within(int distance, int level, const Address& address) const {
    for (const Hex corner : corners_[level]) {
      const Hex offset = address.at - corner;
      if (std::max({std::abs(offset.a), std::abs(offset.b), std::abs(offset.a + offset.b)}) <= distance && !flat_)
        return Address{address.face, corner};
    }
    return std::nullopt;
  }

  /// The nodes of level 0 are numbered. Some numbers belong to no node, because faces share their edges.
  [[nodiscard]] int size() const { return flat_ ? row_ * row_ : 20 * row_ * (row_ + 1) / 2; }
  /// Returns the number of an owner's address. It is negative past the margin around a plane.
  [[nodiscard]] int index(const Address& owner) const;
  /// Returns the address of every number, in order.
  [[nodiscard]] std::vector<Address> addresses() const;
  /// Returns the numbered address that is nearest to one past the margin around a plane.
  [[nodiscard]] Address clamped(const Address& address) const;

 private:
  struct Face {
    std::array<glm::dvec3, 3> corners;  ///< Unit vectors, counter-clockwise from outside.
    std::array<glm::dvec3, 3> duals;    ///< Their products with a site are its weights on the corners.
    glm::dvec3 center;
    /// The face across the edge from each corner to the next, and that edge's index in it.
    std::array<int, 3> across;
    std::array<int, 3> edge_across;
  };

  void build_faces();
  /// Returns a number that is positive if `point` is to the left of the line from `from` to `to`.
  static std::int64_t left_of(Hex from, Hex to, Hex point) {
    return std::int64_t{to.a - from.a} * (point.b - from.b) - std::int64_t{to.b - from.b} * (point.a - from.a);
  }

  bool flat_;
  double radius_;
  int side_ = 0;  ///< The steps of level 0 along a face's edge, or from the center of a plane to its margin.
  int row_ = 0;
  double spacing_;
  std::vector<Hex> factors_;                 ///< The first axis of level 0, on each level's lattice.
  std::vector<std::array<Hex, 3>> corners_;  ///< Those of a face, on each level's lattice.
  std::array<Face, 20> faces_{};
};

}  // namespace stillpoint::engine::drainage

#pragma once

#include <optional>

#include "base/space/vectors.h"

// Distances to convex things, and the first contact of what moves toward them.
namespace stillpoint::engine {

/// How far a point is from a surface, negative inside, and the unit direction in which that grows fastest.
struct SurfaceDistance {
  double distance = 0.0;
  glm::dvec3 normal{0.0, 0.0, 1.0};
};

/// A box with rounded edges, centered on the origin. With no half size it is a sphere, and with only a height a
/// capsule.
struct RoundedBox {
  glm::dvec3 half_size{0.0};
  double radius = 0.0;

  [[nodiscard]] SurfaceDistance gap(const glm::dvec3& point) const;
  /// Of the smallest ball around it, and of the largest inside it.
  [[nodiscard]] double outer_radius() const { return glm::length(half_size) + radius; }
  [[nodiscard]] double inner_radius() const {
    return glm::min(half_size.x, glm::min(half_size.y, half_size.z)) + radius;
  }
  /// How far it reaches along a unit direction.
  [[nodiscard]] double reach(const glm::dvec3& direction) const {
    return glm::dot(glm::abs(direction), half_size) + radius;
  }
};

/// Counter-clockwise from its front.
struct Triangle {
  glm::dvec3 a, b, c;

  [[nodiscard]] glm::dvec3 normal() const { return glm::normalize(glm::cross(b - a, c - a)); }
  /// Never negative: it has no inside.
  [[nodiscard]] SurfaceDistance gap(const glm::dvec3& point) const;
};

/// Where a motion first touches something: how far along, and that thing's normal there.
struct SweepHit {
  double distance = 0.0;
  glm::dvec3 normal{0.0, 0.0, 1.0};
};

/// The first t up to `range` at which `gap_at(t)` is closed, for a straight motion along the unit `direction` between
/// convex things. Zero if it is closed already.
///
/// Such a gap is a convex function of t, so Newton's steps approach its first zero from below and never pass it.
template <class GapAt>
std::optional<SweepHit> first_touch(const glm::dvec3& direction, double range, const GapAt& gap_at) {
  double t = 0.0;
  for (int round = 0; round < 64; ++round) {
    const SurfaceDistance gap = gap_at(t);
    if (gap.distance <= 1e-7 + 1e-15 * t) return SweepHit{t, gap.normal};
    const double closing = -glm::dot(gap.normal, direction);
    if (!(closing > 0.0 && gap.distance <= closing * (range - t))) break;
    t += gap.distance / closing;
  }
  return std::nullopt;
}

}  // namespace stillpoint::engine

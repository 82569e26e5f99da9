#pragma once

#include <optional>

#include "base/space/vectors.h"

// This file has distance functions for convex shapes, and a sweep test that works with any of them.
namespace stillpoint::engine {

/// A point's signed distance from a surface, negative inside, and the unit direction in which that distance grows
/// fastest.
struct SurfaceDistance {
  double distance = 0.0;
  glm::dvec3 normal{0.0, 0.0, 1.0};

  /// Returns the distance from the surface to a sphere around the point.
  [[nodiscard]] SurfaceDistance for_sphere(double radius) const { return {distance - radius, normal}; }
};

/// A box with rounded edges, centered on the origin. It is a sphere if `half_size` is zero, and a capsule if only one
/// component of `half_size` is nonzero.
struct RoundedBox {
  glm::dvec3 half_size{0.0};
  double radius = 0.0;

  [[nodiscard]] SurfaceDistance gap(const glm::dvec3& point) const;
  /// These are the radii of the bounding sphere and of the largest inscribed sphere.
  [[nodiscard]] double outer_radius() const { return glm::length(half_size) + radius; }
  [[nodiscard]] double inner_radius() const {
    return glm::min(half_size.x, glm::min(half_size.y, half_size.z)) + radius;
  }
};

/// A triangle whose corners run counter-clockwise when seen from the front.
struct Triangle {
  glm::dvec3 a, b, c;

  [[nodiscard]] glm::dvec3 normal() const { return glm::normalize(glm::cross(b - a, c - a)); }
  /// The distance is never negative, because a triangle has no inside.
  [[nodiscard]] SurfaceDistance gap(const glm::dvec3& point) const;
};

/// The first contact of a sweep: the distance traveled, and the normal of the surface that was hit.
struct SweepHit {
  double distance = 0.0;
  glm::dvec3 normal{0.0, 0.0, 1.0};
};

/// Sweeps one convex shape toward another along the unit vector `direction`, by conservative advancement. `gap_at(t)`
/// returns their separation after a distance t. The result is the first contact within `range`, at a distance of zero
/// if the shapes already touch.
///
/// The separation is a convex function of t, so Newton's steps approach its first zero from below and never pass it.
template <class GapAt>
std::optional<SweepHit> first_contact(const glm::dvec3& direction, double range, const GapAt& gap_at) {
  double t = 0.0;
  for (int iteration = 0; iteration < 64; ++iteration) {
    const SurfaceDistance gap = gap_at(t);
    if (gap.distance <= 1e-7 + 1e-15 * t) return SweepHit{t, gap.normal};
    const double closing = -glm::dot(gap.normal, direction);
    if (!(closing > 0.0 && gap.distance <= closing * (range - t))) break;
    t += gap.distance / closing;
  }
  return std::nullopt;
}

}  // namespace stillpoint::engine

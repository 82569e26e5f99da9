#pragma once

#include "ground/edits/edit.h"

// A stroke of a brush is turned into integers at the nodes of a square lattice, which the ground interpolates with a
// quadratic spline. Integers add up exactly, so the order of strokes does not matter, and undoing one leaves no trace.
//
// A lattice lies on the plane of a cube face, onto which sites are projected at right angles. A stroke uses the face
// that its center is on, even where it reaches over the face's edge, so there is no seam.
namespace stillpoint::engine::terrain {

using Index2 = glm::vec<2, std::int64_t>;

inline constexpr double meters_per_offset = 0x1p-16;
inline constexpr double min_brush_radius = 0.1;
inline constexpr double max_brush_amount = 1000.0;

/// Returns the largest radius of a brush on a body.
double max_brush_radius(const Shape& shape);
/// Returns how far the strokes at one place may raise or lower the ground, in all.
double max_brush_offset(const Shape& shape);

/// Returns a site's coordinates on a face's plane, and its distance from the parallel plane through the body's center.
inline glm::dvec3 on_face_plane(const Shape& shape, int face, const Site& site) {
  return shape.flat() ? glm::dvec3(site.at.x, site.at.y, shape.radius()) : face_axes(face).components(site.at);
}
/// Undoes `on_face_plane`.
Site site_over(const Shape& shape, int face, const glm::dvec2& point);

/// The square of nodes that a stroke may change. Node k of an axis is at (k + 0.5) times the spacing.
struct StrokeLattice {
  StrokeLattice(const Shape& shape, const Edit& stroke);

  [[nodiscard]] double spacing() const { return std::ldexp(1.0, level); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(side) * side; }
  /// Returns the sites of the nodes, in rows.
  [[nodiscard]] std::vector<Site> sites(const Shape& shape) const;

  Site center;
  int face = 0;
  int level = 0;
  Index2 first{0};
  int side = 0;
};

/// What a stroke does at each node of its lattice.
struct StrokeNodes {
  StrokeNodes(const Shape& shape, const Edit& stroke);

  StrokeLattice lattice;
  std::vector<std::int32_t> offsets;
  std::vector<bool> painted;  ///< It is empty if the stroke does not paint.
};

/// Returns `Edit::smoothing` for a stroke, from the heights at the nodes of its lattice.
std::vector<std::int32_t> smoothing_offsets(const Shape& shape, const Edit& stroke, std::span<const double> heights);

}  // namespace stillpoint::engine::terrain

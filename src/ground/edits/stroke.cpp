#include "ground/edits/stroke.h"

#include <algorithm>

#include "ground/landforms/quadratic_spline.h"

namespace stillpoint::engine::terrain {
namespace {

/// The spline spreads a node's value over a cell and a half. The nodes beyond this share of the radius stay as they
/// are, and the lattice is fine enough that the spline then ends within the radius.
constexpr double changed_share = 0.84;
/// Smoothing averages the heights over about this share of the radius.
constexpr double blur_share = 0.3;

/// Returns the share of its full effect that a stroke has at a site.
double strength_at(const StrokeLattice& lattice, const Edit& stroke, const Site& site) {
  const glm::dvec3 offset = (site.at - lattice.center.at) / (changed_share * stroke.grading.radius);
  const double rest = std::max(1.0 - glm::dot(offset, offset), 0.0);
  return rest * rest;
}

std::int32_t offset_of(double meters) {
  return static_cast<std::int32_t>(std::floor(meters / meters_per_offset + 0.5));
}

}  // namespace

double max_brush_radius(const Shape& shape) { return shape.flat() ? 1000.0 : std::min(1000.0, shape.radius() / 20); }

double max_brush_offset(const Shape& shape) { return shape.flat() ? 8000.0 : std::min(8000.0, shape.radius() / 4); }

Site site_over(const Shape& shape, int face, const glm::dvec2& point) {
  if (shape.flat()) return {{point, 0.0}};
  const FaceAxes& axes = face_axes(face);
  const double depth = std::sqrt(std::max(shape.radius() * shape.radius() - glm::dot(point, point), 0.0));
  return {glm::dvec3(axes.i) * point.x + glm::dvec3(axes.j) * point.y + glm::dvec3(axes.normal) * depth};
}

StrokeLattice::StrokeLattice(const Shape& shape, const Edit& stroke)
    : center(shape.locate(stroke.nodes.front().center).site), face(shape.flat() ? 0 : face_toward(center.at)) {
  const double radius = stroke.grading.radius;
  const glm::dvec3 point = on_face_plane(shape, face, center);
  // Away from the middle of a face, a step on its plane covers more ground.
  const double stretch = shape.flat() ? 1.0 : shape.radius() / (point.z - radius);
  level = std::ilogb(0.1 * radius / std::sqrt(1.0 + stretch * stretch));
  const int half = static_cast<int>(radius / spacing()) + 2;
  first = Index2(glm::floor(glm::dvec2(point) / spacing())) - std::int64_t{half};
  side = 2 * half + 1;
}

std::vector<Site> StrokeLattice::sites(const Shape& shape) const {
  std::vector<Site> all;
  all.reserve(size());
  const double step = spacing();
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i)
      all.push_back(site_over(shape, face, (glm::dvec2(first + Index2(i, j)) + 0.5) * step));
  }
  return all;
}

StrokeNodes::StrokeNodes(const Shape& shape, const Edit& stroke) : lattice(shape, stroke), offsets(stroke.smoothing) {
  offsets.resize(lattice.size());
  const std::vector<Site> sites = lattice.sites(shape);
  // The spline would round the peak off, so the nodes are scaled to give the center its full amount.
  const glm::dvec2 within =
      glm::fract(glm::dvec2(on_face_plane(shape, lattice.face, lattice.center)) / lattice.spacing());
  const int middle = lattice.side / 2;
  const double peak = quadratic_spline(within, [&](int i, int j) {
    return strength_at(lattice, stroke, sites[(middle + j - 1) * lattice.side + middle + i - 1]);
  });
  for (std::size_t k = 0; k < sites.size(); ++k) {
    offsets[k] += offset_of(stroke.amount / peak * strength_at(lattice, stroke, sites[k]));
    if (stroke.grading.surface || stroke.grading.color)
      painted.push_back(glm::distance(sites[k].at, lattice.center.at) <= stroke.grading.radius);
  }
}

std::vector<std::int32_t> smoothing_offsets(const Shape& shape, const Edit& stroke, std::span<const double> heights) {
  const StrokeLattice lattice(shape, stroke);
  const int side = lattice.side;
  std::vector<double> blurred(heights.begin(), heights.end());
  // Each round adds half a square cell to the variance. The border is held, so an even slope stays as it is.
  const double cells = blur_share * stroke.grading.radius / lattice.spacing();
  for (int round = 0; round < 2.0 * cells * cells; ++round) {
    for (const int step : {1, side}) {
      const std::vector<double> before = blurred;
      for (int j = 1; j + 1 < side; ++j) {
        for (int k = j * side + 1; k < (j + 1) * side - 1; ++k)
          blurred[k] = 0.5 * before[k] + 0.25 * (before[k - step] + before[k + step]);
      }
    }
  }
  std::vector<std::int32_t> offsets;
  for (const Site& site : lattice.sites(shape)) {
    const double change =
        std::clamp(blurred[offsets.size()] - heights[offsets.size()], -max_brush_amount, max_brush_amount);
    offsets.push_back(offset_of(change * stroke.smooth * std::min(2.0 * strength_at(lattice, stroke, site), 1.0)));
  }
  return offsets;
}

}  // namespace stillpoint::engine::terrain

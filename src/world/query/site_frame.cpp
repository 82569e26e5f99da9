#include "world/query/site_frame.h"

#include <algorithm>

#include "base/checks.h"
#include "base/errors.h"
#include "ground/batches.h"
#include "ground/query/ray_cast.h"

namespace stillpoint::engine {

SensorPose pose_of_matrix(std::span<const double, 16> matrix) {
  if (!std::ranges::all_of(matrix, [](double value) { return std::isfinite(value); }))
    throw Error("the pose has a number that is not finite");
  const glm::dvec4 last_row(matrix[12], matrix[13], matrix[14], matrix[15]);
  if (glm::distance(last_row, glm::dvec4(0.0, 0.0, 0.0, 1.0)) > 1e-6) {
    throw_error("the pose's last row is {}, {}, {}, {}: make it 0, 0, 0, 1, with the position in the last column",
                last_row.x, last_row.y, last_row.z, last_row.w);
  }
  glm::dmat3 axes;
  for (int k = 0; k < 9; ++k) axes[k % 3][k / 3] = matrix[k / 3 * 4 + k % 3];
  // The allowance accepts a matrix that was typed with three decimals.
  const glm::dmat3 excess = glm::transpose(axes) * axes - glm::dmat3(1.0);
  if (std::max({glm::length(excess[0]), glm::length(excess[1]), glm::length(excess[2])}) > 3e-3)
    throw Error("the pose is not rigid: its first three columns must be unit vectors at right angles to each other");
  if (glm::determinant(axes) < 0.0)
    throw Error("the pose is not rigid: it is a reflection, so reverse one of its axes");
  return {check_length("the pose's position", {matrix[3], matrix[7], matrix[11]}, 1e13),
          glm::normalize(glm::quat_cast(axes))};
}

std::array<double, 16> matrix_of(const SensorPose& pose) {
  const glm::dmat3 axes = glm::mat3_cast(pose.rotation);
  std::array<double, 16> matrix{};
  for (int k = 0; k < 12; ++k) matrix[k] = (k % 4 == 3 ? pose.position[k / 4] : axes[k % 4][k / 4]) + 0.0;
  matrix.back() = 1.0;
  return matrix;
}

void SiteFrame::ground_heights(const Ground& ground, std::span<const glm::dvec2> points, std::span<double> ups) const {
  const Shape& shape = ground.shape();
  const glm::dvec3 up = body_from_site[2];
  const auto fail = [&](int k) {
    throw_error("{}, {} is not over the ground: give meters east and north of the site, within the body", points[k].x,
                points[k].y);
  };
  std::vector<int> open = all_indices(points.size());
  for (const int k : open) {
    ups[k] = -glm::dot(points[k], points[k]) * shape.curvature() / 2;
    if (!(glm::length(points[k]) < 3.0 * shape.radius()) || !shape.contains({to_body(glm::dvec3(points[k], 0.0))}))
      fail(k);
  }
  // Away from the origin, the line leans from the vertical. Each round moves along it by its height above the ground,
  // which multiplies the error by about the lean times the slope.
  std::vector<Site> sites;
  std::vector<double> heights;
  for (int round = 0; round < 8 && !open.empty(); ++round) {
    sites.clear();
    heights.clear();
    for (const int k : open) {
      const Location location = shape.locate(to_body(glm::dvec3(points[k], ups[k])));
      sites.push_back(location.site);
      heights.push_back(location.height);
    }
    const std::vector<double> found = ground.heights(sites);
    std::size_t kept = 0;
    for (std::size_t n = 0; n < open.size(); ++n) {
      const double cosine = glm::dot(up, shape.up(sites[n]));
      ups[open[n]] += (found[n] - heights[n]) / std::max(cosine, 0.1);
      if (!shape.flat() && (std::abs(found[n] - heights[n]) > 1e-5 || cosine < 0.1)) open[kept++] = open[n];
    }
    open.resize(kept);
  }
  // That does not converge on a cliff or far around the body, where a ray from above decides.
  const double top = ground.height_bounds().high - height + 0.01 * shape.radius();
  std::vector<Ray> rays;
  rays.reserve(open.size());
  for (const int k : open) rays.push_back({to_body(glm::dvec3(points[k], top)), -up});
  std::vector<std::optional<GroundHit>> hits(rays.size());
  cast_rays(ground, rays, hits);
  for (std::size_t n = 0; n < open.size(); ++n) {
    if (!hits[n]) fail(open[n]);
    ups[open[n]] = top - hits[n].value_or(GroundHit{}).distance;
  }
}

}  // namespace stillpoint::engine

#include "world/query/pinhole.h"

#include <algorithm>

#include <glm/mat2x2.hpp>

#include "base/checks.h"
#include "base/errors.h"

namespace stillpoint::engine {
namespace {

/// No pixel sees farther from the axis than this tangent, which is that of 89.4 degrees.
constexpr double max_tangent = 100.0;

/// Returns the factor by which the radial coefficients scale a point whose squared radius is `r2`.
double radial_factor(const std::array<double, 14>& k, double r2) {
  return (1.0 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1.0 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
}

/// Returns the homography of a sensor that is tilted by two angles, in radians. The model is that of Louhichi, Fournel,
/// Lavest and Ben Aissia, "Self-calibration of Scheimpflug cameras".
glm::dmat3 tilt_homography(double about_x, double about_y) {
  const SinCos x = sin_cos(about_x / radians_per_degree);
  const SinCos y = sin_cos(about_y / radians_per_degree);
  const glm::dmat3 turn = glm::dmat3({y.cos, 0.0, y.sin}, {0.0, 1.0, 0.0}, {-y.sin, 0.0, y.cos}) *
                          glm::dmat3({1.0, 0.0, 0.0}, {0.0, x.cos, -x.sin}, {0.0, x.sin, x.cos});
  return glm::dmat3({turn[2].z, 0.0, 0.0}, {0.0, turn[2].z, 0.0}, {-turn[2].x, -turn[2].y, 1.0}) * turn;
}

}  // namespace

Pinhole pinhole_of(const Lens& lens) {
  const double focal = lens.focal_length();
  return {{focal, 0.0, (lens.width - 1) / 2.0, 0.0, focal, (lens.height - 1) / 2.0, 0.0, 0.0, 1.0},
          lens.width,
          lens.height};
}

PinholeModel::PinholeModel(const Pinhole& camera)
    : size_(check_range("the width", camera.width, 1, Lens::max_side),
            check_range("the height", camera.height, 1, Lens::max_side)),
      focal_(camera.intrinsics[0], camera.intrinsics[4]),
      center_(camera.intrinsics[2], camera.intrinsics[5]),
      skew_(camera.intrinsics[1]) {
  const std::array<double, 9>& matrix = camera.intrinsics;
  for (const double value : matrix) check_range("a number of the intrinsic matrix", value, -1e9, 1e9);
  if (matrix[0] == 0.0 || matrix[4] == 0.0 || matrix[8] == 0.0)
    throw Error("the intrinsic matrix is singular: give the rows (fx, 0, cx), (0, fy, cy) and (0, 0, 1)");
  if (matrix[3] != 0.0 || matrix[6] != 0.0 || matrix[7] != 0.0 || matrix[8] != 1.0)
    throw Error("the intrinsic matrix must have the rows (fx, skew, cx), (0, fy, cy) and (0, 0, 1): is it transposed?");
  check_range("the focal length fx", focal_.x, 0.01, 1e9);
  check_range("the focal length fy", focal_.y, 0.01, 1e9);
  constexpr std::array<std::size_t, 6> counts{0, 4, 5, 8, 12, 14};
  if (std::ranges::count(counts, camera.distortion.size()) == 0)
    throw_error("there are {} distortion coefficients: give 4, 5, 8, 12 or 14", camera.distortion.size());
  for (std::size_t k = 0; k < camera.distortion.size(); ++k) {
    const double limit = k < 12 ? 1e9 : 1.0;
    coefficients_[k] = check_range("a distortion coefficient", camera.distortion[k], -limit, limit);
    distorts_ |= coefficients_[k] != 0.0;
  }
  if (!distorts_) return;
  untilt_ = glm::inverse(tilt_homography(coefficients_[12], coefficients_[13]));
  double reached = 0.0;
  double radius = 1e-4;
  while (radius < max_tangent && radius * radial_factor(coefficients_, radius * radius) > reached) {
    reached = radius * radial_factor(coefficients_, radius * radius);
    radius *= 1.005;
  }
  fold_ = radius * radius / (1.005 * 1.005);
}

glm::dvec2 PinholeModel::distorted(const glm::dvec2& point) const {
  const std::array<double, 14>& k = coefficients_;
  const double r2 = glm::dot(point, point);
  const double product = 2.0 * point.x * point.y;
  return point * radial_factor(k, r2) +
         glm::dvec2(k[2] * product + k[3] * (r2 + 2.0 * point.x * point.x) + r2 * (k[8] + r2 * k[9]),
                    k[3] * product + k[2] * (r2 + 2.0 * point.y * point.y) + r2 * (k[10] + r2 * k[11]));
}

std::optional<glm::dvec2> PinholeModel::unproject(const glm::dvec2& pixel) const {
  const double y = (pixel.y - center_.y) / focal_.y;
  glm::dvec2 target((pixel.x - center_.x - skew_ * y) / focal_.x, y);
  if (!distorts_) return target;
  const glm::dvec3 level = untilt_ * glm::dvec3(target, 1.0);
  target = glm::dvec2(level) / level.z;
  // Newton's method starts on the axis, and halves any step that leaves the unfolded disc or gets no closer.
  glm::dvec2 point(0.0);
  glm::dvec2 miss = -target;
  glm::dvec2 step = target;
  for (int iteration = 0; iteration < 60; ++iteration) {
    if (glm::length(miss) * focal_length() < 1e-6) return point;
    const glm::dvec2 next = point + step;
    const glm::dvec2 image = distorted(next);
    if (!(glm::dot(next, next) < fold_ && glm::length(image - target) < glm::length(miss))) {
      step /= 2.0;
      continue;
    }
    point = next;
    miss = image - target;
    constexpr double nudge = 1e-7;
    const glm::dmat2 jacobian(distorted(point + glm::dvec2(nudge, 0.0)) - image,
                              distorted(point + glm::dvec2(0.0, nudge)) - image);
    step = glm::inverse(jacobian) * miss * -nudge;
  }
  return std::nullopt;
}

std::optional<glm::dvec2> PinholeModel::project(const glm::dvec3& point) const {
  const glm::dvec2 tangent = glm::dvec2(point) / point.z;
  if (!(point.z > 0.0 && glm::dot(tangent, tangent) < fold_)) return std::nullopt;
  const glm::dvec3 tilted = glm::inverse(untilt_) * glm::dvec3(distorted(tangent), 1.0);
  const glm::dvec2 image = glm::dvec2(tilted) / tilted.z;
  return center_ + focal_ * image + glm::dvec2(skew_ * image.y, 0.0);
}

Lens PinholeModel::covering_lens() const {
  constexpr int steps = 16;
  glm::dvec2 half(1.0 / focal_length());
  for (int k = 0; k < (steps + 1) * (steps + 1); ++k) {
    const glm::dvec2 pixel = glm::dvec2(size_) * glm::dvec2(k % (steps + 1), k / (steps + 1)) / double{steps} - 0.5;
    half = glm::max(half, glm::abs(unproject(pixel).value_or(glm::dvec2(std::sqrt(fold_)))));
  }
  const glm::dvec2 pixels = glm::min(glm::ceil(2.02 * glm::min(half, max_tangent) * focal_length()), 1e9);
  return {2.0 * atan2_degrees(pixels.y / 2, focal_length()), static_cast<int>(pixels.x), static_cast<int>(pixels.y)};
}

}  // namespace stillpoint::engine

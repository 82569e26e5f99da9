#pragma once

#include "ground/lod/eye.h"
#include "stillpoint/sensors.h"

namespace stillpoint::engine {

/// Returns the camera that takes the same picture as a lens.
Pinhole pinhole_of(const Lens& lens);

/// Maps the pixels of a `Pinhole` to the directions that they see.
class PinholeModel {
 public:
  /// Throws an `Error` if the matrix is singular or not an intrinsic matrix, or if another number is out of range.
  explicit PinholeModel(const Pinhole& camera);

  [[nodiscard]] const glm::ivec2& size() const { return size_; }
  /// Returns the larger of the two focal lengths, in pixels.
  [[nodiscard]] double focal_length() const { return std::max(focal_.x, focal_.y); }

  /// Returns the x and y of the direction that a point of the picture sees, where its z is 1. Returns nothing where the
  /// distortion has folded over, as a fitted polynomial may in the corners, so that no direction comes there.
  [[nodiscard]] std::optional<glm::dvec2> unproject(const glm::dvec2& pixel) const;

  /// Returns the point of the picture that sees a point on the camera's axes, even if that is beyond the picture's
  /// edge. Returns nothing for a point that is behind the camera, or beyond where the distortion folds over.
  [[nodiscard]] std::optional<glm::dvec2> project(const glm::dvec3& point) const;

  /// Returns a lens with the same focal length whose picture contains this camera's.
  [[nodiscard]] Lens covering_lens() const;

 private:
  [[nodiscard]] glm::dvec2 distorted(const glm::dvec2& point) const;

  glm::ivec2 size_;
  glm::dvec2 focal_;
  glm::dvec2 center_;
  double skew_;
  std::array<double, 14> coefficients_{};
  bool distorts_ = false;
  glm::dmat3 untilt_{1.0};  ///< The homography that undoes the tilt of the sensor.
  double fold_ = HUGE_VAL;  ///< The squared radius at which the radial distortion stops growing.
};

}  // namespace stillpoint::engine

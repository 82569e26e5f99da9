#pragma once

#include <span>

#include "base/space/rotation.h"
#include "ground/body.h"

namespace stillpoint::engine {

/// A position and a rotation, which take a sensor's axes to those of some frame.
struct SensorPose {
  glm::dvec3 position{0.0};
  glm::dquat rotation = no_rotation;
};

/// Returns the pose that a 4 by 4 matrix in row-major order describes. Throws an `Error` if the matrix is not rigid.
SensorPose pose_of_matrix(std::span<const double, 16> matrix);
std::array<double, 16> matrix_of(const SensorPose& pose);

/// The rotation from OpenCV's camera axes (x right, y down, z forward) to an object's (x right, y forward, z up).
inline const glm::dmat3 object_from_camera{{1.0, 0.0, 0.0}, {0.0, 0.0, -1.0}, {0.0, 1.0, 0.0}};

/// A Cartesian frame that is fixed to a body, with the east, north and up of one place as its axes. Users know it as a
/// site.
struct SiteFrame {
  SiteFrame(const Shape& shape, const Coordinates& place, double place_height)
      : where(place),
        height(place_height),
        origin(shape.point({shape.site(place), place_height})),
        body_from_site(shape.body_from_local(place)) {}

  Coordinates where;
  double height;      ///< The origin's height above the datum.
  glm::dvec3 origin;  ///< In meters from the body's center.
  glm::dmat3 body_from_site;

  [[nodiscard]] glm::dvec3 to_body(const glm::dvec3& point) const { return origin + body_from_site * point; }
  [[nodiscard]] glm::dvec3 from_body(const glm::dvec3& point) const { return (point - origin) * body_from_site; }
  [[nodiscard]] SensorPose to_body(const SensorPose& pose) const {
    return {to_body(pose.position), glm::quat_cast(body_from_site) * pose.rotation};
  }
  [[nodiscard]] SensorPose from_body(const SensorPose& pose) const {
    return {from_body(pose.position), glm::conjugate(glm::quat_cast(body_from_site)) * pose.rotation};
  }

  /// Finds the z at which the line through each point, along the frame's up axis, meets the ground. Throws an `Error`
  /// if a line misses the body.
  void ground_heights(const Ground& ground, std::span<const glm::dvec2> points, std::span<double> ups) const;
};

}  // namespace stillpoint::engine

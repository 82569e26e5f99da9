#pragma once

#include "api/ground/conversions.h"
#include "ground/lod/eye.h"
#include "stillpoint/view.h"

namespace stillpoint {

/// The rotation, handedness and scale that convert a reference frame's vectors to a host application's scene.
struct HostSpace {
  /// Throws `Error` if the layout, the unit or the rotation is invalid.
  explicit HostSpace(const HostAxes& axes, const Quat& scene = {});

  /// Maps right, forward and up to the host's x, y and z. For a left-handed host, it includes a reflection.
  glm::dmat3 host_from_local{1.0};
  glm::dmat3 host_from_frame{1.0};  ///< The inverse of the scene's rotation, followed by `host_from_local`.
  double scale;                     ///< Host units per meter.

  [[nodiscard]] glm::dvec3 to_host(const glm::dvec3& meters) const { return host_from_frame * meters * scale; }
  [[nodiscard]] glm::dvec3 from_host(const Vec3& vector) const;
  [[nodiscard]] Quat to_host(const Quat& rotation) const;
  [[nodiscard]] Quat from_host(const Quat& rotation) const;
};

inline Float3 to_floats(const glm::vec3& vector) { return {vector.x, vector.y, vector.z}; }

/// Converts the host's camera. Throws `Error` if one of its fields is out of range.
engine::Eye eye_of(const Camera& camera);

}  // namespace stillpoint

#pragma once

#include "api/ground/values.h"
#include "stillpoint/origin.h"

namespace stillpoint {

/// The way from a frame's axes to a host's scene.
struct HostSpace {
  /// Throws for a layout, a unit or a rotation that is none.
  explicit HostSpace(const HostAxes& axes, const Quat& scene = {});

  glm::dmat3 order{1.0};  ///< From right, forward and up to the host's x, y and z. It mirrors for a left-handed host.
  glm::dmat3 host_from_frame{1.0};  ///< That, after the scene's rotation is undone.
  double scale;

  [[nodiscard]] glm::dvec3 to_host(const glm::dvec3& meters) const { return host_from_frame * meters * scale; }
  [[nodiscard]] glm::dvec3 from_host(const Vec3& vector) const;
  [[nodiscard]] Quat to_host(const Quat& rotation) const;
  [[nodiscard]] Quat from_host(const Quat& rotation) const;
};

}  // namespace stillpoint

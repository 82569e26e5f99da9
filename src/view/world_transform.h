#pragma once

#include "lod/eye.h"
#include "world/world.h"

namespace stillpoint::engine {

/// The one transform over all that is displayed (Thorne, "Using a Floating Origin to Improve Fidelity and Performance
/// of Large, Distributed Virtual Worlds"). The eye is always at 0, looking along -z: to move it is to move the world
/// the other way, and touches no object and no vertex.
///
/// Its translation is in integers and comes before its rotation. As one matrix it would jitter like any other.
class WorldTransform {
 public:
  /// Brings a viewpoint to the origin. Viewpoints themselves are never under the transform.
  void center_on(const Shape& shape, const Viewpoint& viewpoint);

  /// Free movement, in meters along the eye's own axes.
  void move(const glm::dvec3& step) { origin_.move(body_from_eye_ * step); }

  /// Where a true position is in the display system.
  [[nodiscard]] glm::dvec3 apply(const Position& position) const;

  /// The true place and attitude of the eye, which is what the object system and the terrain need to hear.
  [[nodiscard]] Eye eye(const Lens& lens) const { return {origin_.position(), body_from_eye_, lens}; }

 private:
  MovingPoint origin_;
  glm::dmat3 body_from_eye_{1.0};
};

}  // namespace stillpoint::engine

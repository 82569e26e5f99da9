#pragma once

#include "ground/lod/eye.h"
#include "world/scene/world.h"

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
  void center_on(Frame frame, const Position& position, const glm::dmat3& frame_from_eye);

  /// Free movement, in meters along the eye's own axes, or along its frame's.
  void move(const glm::dvec3& step) { shift(frame_from_eye_ * step); }
  void shift(const glm::dvec3& meters) { origin_.move(meters); }
  /// By a rotation on its frame's axes.
  void turn(const glm::dquat& rotation);

  /// Where a true position in the eye's frame is in the display system.
  [[nodiscard]] glm::dvec3 apply(const Position& position) const;

  /// The true place and attitude of the eye, which is what the object system and the terrain need to hear.
  [[nodiscard]] Frame frame() const { return frame_; }
  [[nodiscard]] Eye eye(const Lens& lens = {}) const { return {origin_.position(), frame_from_eye_, lens}; }
  /// As another frame sees it. None where that shares no space with the eye's.
  [[nodiscard]] std::optional<Eye> eye_in(const Ephemeris& ephemeris, Frame frame, const Lens& lens = {}) const;

 private:
  Frame frame_;
  MovingPoint origin_;
  glm::dmat3 frame_from_eye_{1.0};
};

}  // namespace stillpoint::engine

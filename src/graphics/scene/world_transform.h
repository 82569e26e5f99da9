#pragma once

#include "ground/lod/eye.h"
#include "world/scene/world.h"

namespace stillpoint::engine {

/// The single transform that applies to everything displayed (Thorne, "Using a Floating Origin to Improve Fidelity and
/// Performance of Large, Distributed Virtual Worlds"). The eye is always at the origin, looking along -z. Moving the
/// eye moves the world the opposite way, and changes no object or vertex.
///
/// The translation is in integers and is applied before the rotation. Combined into one matrix, they would jitter.
class WorldTransform {
 public:
  /// Moves the world so that a viewpoint is at the origin. The transform never applies to viewpoints themselves.
  void center_on(const Shape& shape, const Viewpoint& viewpoint);
  void center_on(Frame frame, const Position& position, const glm::dmat3& frame_from_eye);

  /// Moves the eye by `step` meters along its own axes.
  void move(const glm::dvec3& step) { shift(frame_from_eye_ * step); }
  /// Moves the eye along the axes of its frame.
  void shift(const glm::dvec3& meters) { origin_.move(meters); }
  /// Turns the eye by a rotation that is given on the axes of its frame.
  void turn(const glm::dquat& rotation);

  /// Converts a true position in the eye's frame to display coordinates.
  [[nodiscard]] glm::dvec3 apply(const Position& position) const;

  /// `frame` and `eye` give the eye's true position and attitude, for the object system and the terrain.
  [[nodiscard]] Frame frame() const { return frame_; }
  [[nodiscard]] Eye eye(const Lens& lens = {}) const { return {origin_.position(), frame_from_eye_, lens}; }
  /// Returns the eye in another frame, or nothing if it cannot be converted to that frame.
  [[nodiscard]] std::optional<Eye> eye_in(const Ephemeris& ephemeris, Frame frame, const Lens& lens = {}) const;

 private:
  Frame frame_;
  MovingPoint origin_;
  glm::dmat3 frame_from_eye_{1.0};
};

}  // namespace stillpoint::engine

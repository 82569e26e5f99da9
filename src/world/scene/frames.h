#pragma once

#include <span>

#include "ground/body.h"

// Reference frames form a tree. Its root is the system's frame. Each body has a non-rotating frame, which contains the
// frames of its moons and the body's own spinning frame, in which its ground is at rest.
namespace stillpoint::engine {

/// Names a reference frame by the index of its body. The default is the spinning frame of the first body.
struct Frame {
  static constexpr int no_body = -1;

  int body = 0;
  bool spinning = true;

  static constexpr Frame system() { return {no_body, false}; }
  friend auto operator<=>(const Frame&, const Frame&) = default;
};

/// The bodies at one moment, from which it converts between frames and computes gravity and the sun's direction. It is
/// a cheap view that does not own the bodies.
struct Ephemeris {
  std::span<const Body> bodies;
  WorldTime time{};

  /// Returns a motion as seen from another frame. It converts through the lowest common ancestor of the two frames, so
  /// distances higher up the tree cost no precision. Throws if a position on the way is out of range.
  [[nodiscard]] Motion convert(Motion motion, Frame from, Frame to) const;

  /// Does the same as `convert`, but returns nothing instead of throwing.
  [[nodiscard]] std::optional<Motion> try_convert(const Motion& motion, Frame from, Frame to) const;
  /// Does the same, and also returns nothing if the frames do not `share_space`.
  [[nodiscard]] std::optional<Motion> convert_if_shared(const Motion& motion, Frame from, Frame to) const {
    return share_space(from, to) ? try_convert(motion, from, to) : std::nullopt;
  }

  /// Returns whether a motion is, or within `seconds` will be, so close to its frame's body that it must be in that
  /// body's spinning frame.
  [[nodiscard]] bool is_low(const Motion& motion, Frame frame, double seconds) const;
  /// Returns the frame that a freely moving object belongs in: its own, or the next one up or down the tree. An object
  /// enters a frame `seconds` early, so that it cannot skip the frame, and leaves with hysteresis, so that it does not
  /// flicker between two.
  [[nodiscard]] Frame next_frame(const Motion& motion, Frame frame, double seconds) const;

  /// Returns whether objects in two frames can meet. A plane is isolated from all other bodies. Two bodies are also
  /// isolated from each other if they overlap, or if their distance is beyond the range of `Position`.
  [[nodiscard]] bool share_space(Frame a, Frame b) const;

  /// Returns the rotation from a frame's axes to the inertial axes. A plane does not rotate, but has the sky of a place
  /// on the equator.
  [[nodiscard]] glm::dmat3 stars_from(Frame frame) const;
  /// Returns the vector from a position to the sun's center, in meters on the inertial axes. If the world has no `Sun`,
  /// or the frame is isolated from it, the result is 1 AU along x.
  [[nodiscard]] glm::dvec3 to_sun(Frame frame, const Position& position) const;
  /// Returns the direction to the sun as a unit vector on the frame's own axes.
  [[nodiscard]] glm::dvec3 sun(Frame frame, const Position& position) const {
    return glm::normalize(to_sun(frame, position)) * stars_from(frame);
  }
  /// Returns the sun's angular radius in radians, as seen from a position.
  [[nodiscard]] double sun_radius(Frame frame, const Position& position) const;

  /// Returns the gravitational parameter GM of the one body or sun that attracts the objects in a frame. There is none
  /// on a plane, or in the system's frame of a world that has no sun.
  [[nodiscard]] std::optional<double> attraction(Frame frame) const;
  /// Returns the acceleration of a free object at `point`, which is in meters from the frame's origin. It is gravity
  /// plus, in a spinning frame, the centrifugal and Coriolis terms.
  [[nodiscard]] glm::dvec3 acceleration(Frame frame, const glm::dvec3& point, const glm::dvec3& velocity) const;
};

/// An object leaves a frame at this multiple of the distance at which it enters.
inline constexpr double frame_hysteresis = 1.02;

/// Returns the index of a body's parent, or `Frame::no_body`.
inline int parent_of(const Body& body) { return body.parent ? static_cast<int>(*body.parent) : Frame::no_body; }
/// Returns the distance from a globe's center at which an object enters its frames.
double influence_radius(const Body& body);
/// Returns the distance from a globe's center beyond which there is no air, and gravity is that of a point mass.
double coasting_radius(const Body& body);
/// Returns the density of a body's air at a height above its datum, in kg/m³.
double air_density(const Body& body, double height);

/// Sets each body's `influence`, the radius within which objects belong in that body's frames.
void compute_spheres_of_influence(std::span<Body> bodies);

}  // namespace stillpoint::engine

#pragma once

#include <span>

#include "ground/body.h"

// The tree of frames: the system's, in it each body's non-rotating frame with those of its moons, and in that its
// spinning one.
namespace stillpoint::engine {

struct Frame {
  static constexpr int no_body = -1;

  int body = 0;
  bool spinning = true;

  static constexpr Frame system() { return {no_body, false}; }
  friend auto operator<=>(const Frame&, const Frame&) = default;
};

/// The bodies at one moment.
struct Ephemeris {
  std::span<const Body> bodies;
  WorldTime time{};

  /// The same motion as another frame sees it, by way of the nearest frame that holds both.
  [[nodiscard]] Motion convert(Motion motion, Frame from, Frame to) const;

  /// None where a frame on the way does not reach so far.
  [[nodiscard]] std::optional<Motion> try_convert(const Motion& motion, Frame from, Frame to) const;

  /// Whether something is, or in `seconds` will be, so near its frame's body that no frame but the spinning one will
  /// do.
  [[nodiscard]] bool is_low(const Motion& motion, Frame frame, double seconds) const;
  /// The frame that a free object belongs in: the next one up or down the tree, or its own. It enters a frame
  /// `seconds` early, and leaves one a little late, so that it neither skips one nor flickers between two.
  [[nodiscard]] Frame next_frame(const Motion& motion, Frame frame, double seconds) const;

  /// Whether things in two frames can meet. A plane is a world to itself, and so is a body that overlaps the other, or
  /// is farther from it than positions reach.
  [[nodiscard]] bool share_space(Frame a, Frame b) const;

  /// Turns a frame's axes into those of the stars. A plane stands still, but has the sky of a place on the equator.
  [[nodiscard]] glm::dmat3 stars_from(Frame frame) const;
  /// From a place to the sun's center, in meters on the axes of the stars. With no `Sun`, it is 1 AU along x.
  [[nodiscard]] glm::dvec3 to_sun(Frame frame, const Position& position) const;
  /// The same as a unit vector, on the frame's own axes.
  [[nodiscard]] glm::dvec3 sun(Frame frame, const Position& position) const {
    return glm::normalize(to_sun(frame, position)) * stars_from(frame);
  }

  /// Of a free object at `point`, in meters from the frame's origin: gravity, and a spinning frame's own terms.
  [[nodiscard]] glm::dvec3 acceleration(Frame frame, const glm::dvec3& point, const glm::dvec3& velocity) const;
};

/// Sets each body's `influence`.
void find_influences(std::span<Body> bodies);

}  // namespace stillpoint::engine

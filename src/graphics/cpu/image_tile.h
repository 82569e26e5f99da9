#pragma once

#include "world/query/pinhole.h"

namespace stillpoint::engine::raycast {

/// A rectangle of a picture's samples, counted from the top left. One thread renders a whole tile.
struct ImageTile {
  const PinholeModel& camera;
  Eye eye;
  int samples_per_side;
  glm::ivec2 corner;
  glm::ivec2 size;
  double tolerance;  ///< The tolerance of the samples' rays, in widths of a sample.

  [[nodiscard]] int count() const { return size.x * size.y; }
  /// Returns a sample's width at a distance of 1 along the view axis.
  [[nodiscard]] double spread() const { return 1.0 / (samples_per_side * camera.focal_length()); }
  [[nodiscard]] glm::ivec2 place(int sample) const { return corner + glm::ivec2(sample % size.x, sample / size.x); }
  /// Returns the unit ray through the middle of a sample, on the body's axes, unless no ray comes there.
  [[nodiscard]] std::optional<glm::dvec3> direction(int sample) const {
    const std::optional<glm::dvec2> across =
        camera.unproject((glm::dvec2(place(sample)) + 0.5) / static_cast<double>(samples_per_side) - 0.5);
    if (!across) return std::nullopt;
    return eye.body_from_eye * glm::normalize(glm::dvec3(across->x, -across->y, -1.0));
  }
  /// Returns the factor that converts a distance along `direction` to a depth along the view axis.
  [[nodiscard]] double depth_factor(const glm::dvec3& direction) const {
    return -glm::dot(direction, eye.body_from_eye[2]);
  }
  /// Returns Jimenez's interleaved gradient noise, from 0 to 1.
  [[nodiscard]] float noise(int sample) const {
    return glm::fract(52.9829189F *
                      glm::fract(glm::dot(glm::vec2(place(sample)), glm::vec2(0.06711056F, 0.00583715F))));
  }
};

}  // namespace stillpoint::engine::raycast

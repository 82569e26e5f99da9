#pragma once

#include "ground/lod/eye.h"

namespace stillpoint::engine::raycast {

/// A rectangle of a picture's samples, counted from the top left. One thread renders a whole tile.
struct ImageTile {
  ImageTile(const Eye& viewer, int samples_per_side, const glm::ivec2& first, const glm::ivec2& samples)
      : eye(viewer),
        corner(first),
        size(samples),
        spread(1.0 / (samples_per_side * viewer.lens.focal_length())),
        middle(glm::dvec2(viewer.lens.width, viewer.lens.height) * (samples_per_side / 2.0)) {}

  Eye eye;
  glm::ivec2 corner;
  glm::ivec2 size;
  double spread;      ///< A sample's width at a distance of 1 along the view axis.
  glm::dvec2 middle;  ///< The center of the whole picture, in samples.

  [[nodiscard]] int count() const { return size.x * size.y; }
  /// Returns the unit ray, on the body's axes, through a point given in samples from the tile's corner.
  [[nodiscard]] glm::dvec3 direction(const glm::dvec2& point) const {
    const glm::dvec2 across = (glm::dvec2(corner) + point - middle) * spread;
    return eye.body_from_eye * glm::normalize(glm::dvec3(across.x, -across.y, -1.0));
  }
  /// Returns the factor that converts a distance along `direction` to a depth along the view axis.
  [[nodiscard]] double depth_factor(const glm::dvec3& direction) const {
    return -glm::dot(direction, eye.body_from_eye[2]);
  }
  /// Returns Jimenez's interleaved gradient noise, from 0 to 1.
  [[nodiscard]] float noise(int sample) const {
    const glm::vec2 at = corner + glm::ivec2(sample % size.x, sample / size.x);
    return glm::fract(52.9829189F * glm::fract(glm::dot(at, glm::vec2(0.06711056F, 0.00583715F))));
  }
};

}  // namespace stillpoint::engine::raycast

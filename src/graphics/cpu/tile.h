#pragma once

#include "ground/lod/eye.h"

namespace stillpoint::engine::raycast {

/// A rectangle of a picture's samples, from its top left. One thread does all of one.
struct Tile {
  Tile(const Eye& of, int samples_a_side, const glm::ivec2& first, const glm::ivec2& samples)
      : eye(of),
        corner(first),
        size(samples),
        spread(1.0 / (samples_a_side * of.lens.focal_length())),
        middle(glm::dvec2(of.lens.width, of.lens.height) * (samples_a_side / 2.0)) {}

  Eye eye;
  glm::ivec2 corner;
  glm::ivec2 size;
  double spread;  ///< A sample's width at a distance of 1 along the view axis.
  glm::dvec2 middle;

  [[nodiscard]] int count() const { return size.x * size.y; }
  /// On the body's axes, through a point that is given in samples from the corner.
  [[nodiscard]] glm::dvec3 direction(const glm::dvec2& point) const {
    const glm::dvec2 across = (glm::dvec2(corner) + point - middle) * spread;
    return eye.body_from_eye * glm::normalize(glm::dvec3(across.x, -across.y, -1.0));
  }
  /// The share of a distance that is along the view axis.
  [[nodiscard]] double depth_share(const glm::dvec3& direction) const {
    return -glm::dot(direction, eye.body_from_eye[2]);
  }
  /// From 0 to 1: Jimenez's interleaved gradient.
  [[nodiscard]] float noise(int sample) const {
    const glm::vec2 at = corner + glm::ivec2(sample % size.x, sample / size.x);
    return glm::fract(52.9829189F * glm::fract(glm::dot(at, glm::vec2(0.06711056F, 0.00583715F))));
  }
};

}  // namespace stillpoint::engine::raycast

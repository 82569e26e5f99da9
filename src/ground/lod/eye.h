#pragma once

#include "base/space/position.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {

inline constexpr double min_fov = 0.01;
inline constexpr double max_fov = 170.0;

/// A perspective projection, and the size of its image in pixels.
struct Lens {
  static constexpr int max_side = 16384;

  double fov = 60.0;  ///< The vertical field of view, in degrees.
  int width = 1280;
  int height = 720;

  friend bool operator==(const Lens&, const Lens&) = default;

  /// Returns the focal length in pixels.
  [[nodiscard]] double focal_length() const {
    const SinCos half = sin_cos(fov / 2);
    return 0.5 * height * half.cos / half.sin;
  }
};

/// A camera in a body's frame. Its own axes are x right and y up, and it looks along -z.
struct Eye {
  Position position;
  glm::dmat3 body_from_eye{1.0};
  Lens lens;
};

}  // namespace stillpoint::engine

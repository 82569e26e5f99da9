#pragma once

#include <algorithm>

#include <gtest/gtest.h>

#include "graphics/gl/renderer.h"
#include "graphics/scene/display.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {

struct RenderTest : testing::Test {
  DrawList still(const Body& body, const Eye& eye, const LodOptions& options = {}) {
    const glm::dvec3 up = body.ground.shape().up(body.ground.shape().locate(eye.position).site);
    return {body_parameters(body), eye, glm::normalize(up + 0.8 * eye.body_from_eye[0]),
            TerrainLod(body.ground, pool, options).settle(eye)};
  }

  ThreadPool pool;
  Renderer renderer;
};

/// Returns the mean absolute difference between two pictures' bytes.
inline double difference(const Picture& a, const Picture& b) {
  double sum = 0.0;
  for (std::size_t k = 0; k < a.rgb.size(); ++k) sum += std::abs(a.rgb[k] - b.rgb[k]);
  return sum / static_cast<double>(a.rgb.size());
}

inline glm::ivec3 color_at(const Picture& picture, int x, int y) {
  const std::uint8_t* bytes = &picture.rgb[picture.index(x, y)];
  return {bytes[0], bytes[1], bytes[2]};
}

/// Returns the ray, scaled to a depth of 1, through a point given in pixels from the picture's top left.
inline glm::dvec3 ray_through(const Eye& eye, double x, double y) {
  const Lens& lens = eye.lens;
  return eye.body_from_eye *
         glm::dvec3(glm::dvec2(x - lens.width / 2.0, lens.height / 2.0 - y) / lens.focal_length(), -1);
}

}  // namespace stillpoint::engine::test

#pragma once

#include <string>

#include "ground/ground.h"

namespace stillpoint::engine::tiles {

/// Along a cell's own axes, from the middle of its datum.
struct TileBox {
  glm::dvec3 low{HUGE_VAL};
  glm::dvec3 high{-HUGE_VAL};

  void include(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
};

struct TileFrame {
  TileFrame() = default;
  TileFrame(const Shape& shape, const Cell& cell);

  [[nodiscard]] glm::dvec3 own_from_body(const glm::dvec3& point) const { return (point - origin) * axes; }
  [[nodiscard]] glm::dvec3 body_from_own(const glm::dvec3& point) const { return origin + axes * point; }

  glm::dvec3 origin{0.0};
  glm::dmat3 axes{1.0};
};

/// A cell as a binary glTF file in the body's frame, with a texture, and a skirt to hide the gaps between levels.
struct TileModel {
  static constexpr int texels = 192;

  TileModel(const Ground& ground, const Cell& cell, bool sea, double error);

  std::string bytes;
  TileBox box;
};

}  // namespace stillpoint::engine::tiles

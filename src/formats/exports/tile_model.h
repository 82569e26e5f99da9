#pragma once

#include <string>

#include "ground/ground.h"

namespace stillpoint::engine::tiles {

/// A local Cartesian frame, given by its origin and axes in the body's frame.
struct TileFrame {
  [[nodiscard]] glm::dvec3 local_from_body(const glm::dvec3& point) const { return (point - origin) * axes; }
  [[nodiscard]] glm::dvec3 body_from_local(const glm::dvec3& point) const { return origin + axes * point; }

  glm::dvec3 origin{0.0};
  glm::dmat3 axes{1.0};
};

/// Returns the frame whose origin is on the datum at a cell's center, with x along the cell's i and z up.
TileFrame cell_frame(const Shape& shape, const Cell& cell);

/// One tile of a 3D Tiles export. `bytes` is a binary glTF file of a cell in the body's frame, with a texture, and with
/// a skirt that hides the cracks between levels.
struct TileModel {
  static constexpr int texels = 192;

  TileModel(const Ground& ground, const Cell& cell, bool sea, double error);

  std::string bytes;
  Aabb<glm::dvec3> box;  ///< The tile's bounds in its `cell_frame`.
};

}  // namespace stillpoint::engine::tiles

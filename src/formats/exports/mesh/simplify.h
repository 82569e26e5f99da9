#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/space/vectors.h"

namespace stillpoint::engine::tiles {

/// A grid of heights in rows. The first row is the southern one, or the one at a cell's lowest j.
struct HeightGrid {
  glm::ivec2 steps{0};  ///< Each axis has one more sample than it has steps.
  std::span<const float> heights;
  glm::dvec2 spacing{0.0};  ///< The largest distance between samples on each axis, in meters.
  double curvature = 0.0;   ///< The curvature of the body, in 1/m.
};

struct Triangles {
  /// The grid coordinates of the samples that are kept, in the order in which triangles first use them.
  std::vector<glm::ivec2> vertices;
  std::vector<std::uint32_t> indices;  ///< The winding is counter-clockwise when seen from above.
};

/// Builds a right-triangulated irregular network (RTIN) that is within `error` of every sample, measured vertically and
/// including the body's curvature. All samples on the border are kept, so that neighboring meshes meet. No triangle
/// spans more than `widest` steps, which must be a power of two that divides both step counts. See Evans, Kirkpatrick
/// and Townsend, "Right-Triangulated Irregular Networks". The errors are nested as in ROAM.
Triangles simplify(const HeightGrid& grid, int widest, double error);

}  // namespace stillpoint::engine::tiles

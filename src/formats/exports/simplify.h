#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/space/vectors.h"

namespace stillpoint::engine::tiles {

/// Rows of heights, from the south or from a cell's low j.
struct HeightGrid {
  glm::ivec2 steps{0};  ///< There is one more sample than that each way.
  std::span<const float> heights;
  glm::dvec2 spacing{0.0};  ///< At its widest, in meters.
  double curvature = 0.0;
};

struct Triangles {
  /// The samples that are kept, by their places in the grid, in the order in which triangles first use them.
  std::vector<glm::ivec2> vertices;
  std::vector<std::uint32_t> indices;  ///< Counter-clockwise from above.
};

/// Right triangles from which no sample is more than `error` straight up or down, the body's curve included. All of the
/// border's samples are kept, so that neighbors meet. No side is over `widest` steps, which is a power of two that
/// divides both counts. Evans, Kirkpatrick and Townsend, "Right-Triangulated Irregular Networks", with ROAM's nested
/// errors.
Triangles simplify(const HeightGrid& grid, int widest, double error);

}  // namespace stillpoint::engine::tiles

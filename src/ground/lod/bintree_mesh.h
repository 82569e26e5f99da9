#pragma once

#include <vector>

#include "ground/materials/shading.h"

namespace stillpoint::engine {

/// A bintree's leaves, which are the whole closed body.
struct BintreeMesh {
  struct Vertex {
    Position position;
    float height = 0.0F;  ///< As drawn.
    float over_geoid = 0.0F;
    /// As `Shading` has them.
    Texel color{0};
    Texel tilt{0};
    Texel cover{0};
    std::int32_t grade = 0;
  };

  std::vector<Vertex> vertices;
  /// Triangles, counter-clockwise from above: those that are shown, then those that are culled.
  std::vector<std::uint32_t> indices;
  std::size_t shown = 0;  ///< Of the triangles.
};

}  // namespace stillpoint::engine

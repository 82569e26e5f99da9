#pragma once

#include <vector>

#include "ground/materials/shading.h"

namespace stillpoint::engine {

/// The leaves of a bintree, as a closed mesh of the whole body.
struct BintreeMesh {
  struct Vertex {
    Position position;
    float height = 0.0F;  ///< The height as drawn, including any exaggeration.
    float over_geoid = 0.0F;
    /// These three have the same encoding as in `Shading`.
    Texel color{0};
    Texel tilt{0};
    Texel cover{0};
    std::int32_t detail = 0;
    glm::vec2 water{0.0F};  ///< `Water::depth`, which is finite, and `Water::cover`.
  };

  std::vector<Vertex> vertices;
  /// The triangles, counter-clockwise from above. The visible triangles come before the culled ones.
  std::vector<std::uint32_t> indices;
  std::size_t shown = 0;  ///< The number of visible triangles.
};

}  // namespace stillpoint::engine

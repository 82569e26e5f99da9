#pragma once

#include <map>
#include <ostream>
#include <string>

#include "base/space/rotation.h"
#include "ground/models/model.h"

namespace stillpoint::engine {

/// The content of a binary glTF file that is to be written. Everything here has z up. glTF has y up, so the writer
/// stores (x, y, z) as (x, z, -y).
struct GlbScene {
  struct Node {
    std::string name;
    int mesh = 0;
    glm::dvec3 translation{0.0};
    glm::dquat rotation = no_rotation;
    glm::dvec3 scale{1.0};
  };

  /// Only the finest level of each part is written. Of its material, only the color, the color map, the alpha mask and
  /// the sidedness are written.
  std::vector<std::vector<ModelPart>> meshes;
  std::vector<Node> nodes;
  std::map<std::string, double> extras;  ///< These become the `extras` of the file's `asset` object.
};

void write_glb(const GlbScene& scene, std::ostream& stream);

/// Converts an sRGB color with channels from 0 to 1 to an opaque linear color.
glm::vec4 linear_color(const glm::vec3& color);

}  // namespace stillpoint::engine

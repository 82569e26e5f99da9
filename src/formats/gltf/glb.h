#pragma once

#include <map>
#include <ostream>
#include <string>

#include "base/space/rotation.h"
#include "formats/models/model.h"

namespace stillpoint::engine {

/// What a binary glTF file is written from. All of it is z-up; glTF is y-up, so (x, y, z) is stored as (x, z, -y).
struct GlbScene {
  struct Node {
    std::string name;
    int mesh = 0;
    glm::dvec3 translation{0.0};
    glm::dquat rotation = no_rotation;
    glm::dvec3 scale{1.0};
  };

  /// Of each part, the first level; and of its material, the color, its map and its mask.
  std::vector<std::vector<ModelPart>> meshes;
  std::vector<Node> nodes;
  std::map<std::string, double> extras;  ///< Of the asset.
};

void write_glb(const GlbScene& scene, std::ostream& stream);

/// From sRGB, from 0 to 1. It is opaque.
glm::vec4 linear_color(const glm::vec3& color);

}  // namespace stillpoint::engine

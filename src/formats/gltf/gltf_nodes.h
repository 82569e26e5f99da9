#pragma once

#include <map>

#include "formats/gltf/gltf_document.h"

namespace stillpoint::engine::gltf {

/// The attributes of a node's EXT_mesh_gpu_instancing. Each list is empty, or has one element for each instance.
struct Instances {
  std::vector<glm::dvec4> translations;
  std::vector<glm::dvec4> rotations;
  std::vector<glm::dvec4> scales;
  std::vector<glm::dvec4> colors;

  /// From an instance's space to its node's.
  [[nodiscard]] glm::dmat4 transform(std::size_t instance) const;
  [[nodiscard]] glm::vec4 color(std::size_t instance) const;
};

/// A document's node hierarchy, in the pose that the nodes' own transforms give it. All transforms lead to an object's
/// axes: x right, y forward and z up.
class Nodes {
 public:
  /// Both must outlive it.
  Nodes(const Document& document, AccessorReader& accessors);

  /// The visible nodes of the default scene.
  [[nodiscard]] std::vector<int> shown() const;
  [[nodiscard]] const glm::dmat4& transform(int node) const { return transforms_[node]; }

  /// For each joint of a node's skin, where it takes a vertex of the mesh. Empty if the node has no skin.
  const std::vector<glm::dmat4>& joint_matrices(int node);

  /// How many times a node shows its mesh. It reads no data, so that limits can be checked first.
  [[nodiscard]] std::size_t instance_count(int node) const;
  Instances instances(int node);

 private:
  const Document& document_;
  AccessorReader& accessors_;
  std::vector<int> roots_;
  std::vector<glm::dmat4> transforms_;
  std::map<int, std::vector<glm::dmat4>> skins_;
};

}  // namespace stillpoint::engine::gltf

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

  /// Returns the transform from an instance's space to its node's space.
  [[nodiscard]] glm::dmat4 transform(std::size_t instance) const;
  [[nodiscard]] glm::vec4 color(std::size_t instance) const;
};

/// A document's node hierarchy in its rest pose. Every transform leads from a node's space to the axes of an object,
/// which has x right, y forward and z up.
class Nodes {
 public:
  /// Both arguments must outlive this object. Throws an `Error` if the scene's nodes do not form trees.
  Nodes(const Document& document, AccessorReader& accessors);

  /// Returns the nodes of the default scene that KHR_node_visibility does not hide.
  [[nodiscard]] const std::vector<int>& visible_nodes() const { return visible_; }
  [[nodiscard]] const glm::dmat4& transform(int node) const { return transforms_[node]; }

  /// Returns the skinning matrix of each joint of a node's skin. The list is empty if the node has no skin.
  const std::vector<glm::dmat4>& joint_matrices(int node);

  /// Returns how many instances of its mesh a node has. It decodes nothing, so that limits can be checked first.
  [[nodiscard]] std::size_t instance_count(int node) const;
  Instances instances(int node);

 private:
  const Document& document_;
  AccessorReader& accessors_;
  std::vector<int> visible_;
  std::vector<glm::dmat4> transforms_;
  std::map<int, std::vector<glm::dmat4>> skins_;
};

}  // namespace stillpoint::engine::gltf

#pragma once

#include <optional>

#include "formats/gltf/gltf_document.h"

namespace stillpoint::engine::gltf {

/// An indexed triangle list in its mesh's own space.
struct Primitive {
  std::vector<ModelVertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// Reads a primitive that has positions, and applies its morph targets with the given weights.
Primitive read_primitive(const Document& document, AccessorReader& accessors, const tinygltf::Primitive& primitive,
                         const std::vector<int>& uv_sets, const std::vector<double>& morph_weights);

/// Applies linear blend skinning to the vertices of one primitive.
class Skinning {
 public:
  /// `joint_matrices` must outlive this object. It is empty for a mesh without a skin.
  Skinning(const Document& document, AccessorReader& accessors, const tinygltf::Primitive& primitive,
           const std::vector<glm::dmat4>& joint_matrices);

  /// Returns the weighted mean of the matrices of a vertex's joints, or nothing if no joint influences the vertex.
  [[nodiscard]] std::optional<glm::dmat4> transform(std::size_t vertex) const;

 private:
  struct Influences {
    std::array<std::uint16_t, 4> joints{};
    std::array<float, 4> weights{};
  };

  const std::vector<glm::dmat4>& joint_matrices_;
  std::vector<std::vector<Influences>> sets_;  ///< For each JOINTS_n and WEIGHTS_n pair, one element per vertex.
};

}  // namespace stillpoint::engine::gltf

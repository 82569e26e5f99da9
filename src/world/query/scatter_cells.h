#pragma once

#include "formats/models/model_bvh.h"
#include "ground/query/shell.h"
#include "ground/scatter/scatter.h"

// The rocks and plants of a cell, prepared for rays. The cells are kept in the ground's `QueryCache`.
namespace stillpoint::engine {

/// A rock or a plant, with what a ray needs to meet its model.
struct PlacedInstance {
  PlacedInstance(const Shape& shape, const ScatterInstance& instance);

  glm::dvec3 position;  ///< In meters from the body's center.
  const Model* model;
  const ModelBvh* bvh;
  const ScatterModels::Variant* own_model;  ///< It is null for a built-in kind.
  glm::mat3 model_from_body{1.0F};
  glm::vec3 scale;
  float size;
  float radius;  ///< The whole instance is within this distance of its position.
  glm::vec3 color;
  int rule;
  Cell slot;
  ScatterKind kind;
};

/// Scatter rules of similar density and size, whose instances are listed together.
struct ScatterGroup {
  std::vector<int> rules;
  /// The level of the cells, which is even, so that each is a node of a height tile. It is zero if the body is so small
  /// that it has no such cells.
  int level = 0;
  double largest = 0.0;
  double drawn_radius = 0.0;
};

std::vector<ScatterGroup> scatter_groups(const Ground& ground);

/// The instances of a group whose sites are in one cell. They may reach out of it by the group's `drawn_radius`.
struct ScatterCell {
  ScatterCell(const Ground& ground, const ScatterGroup& group, const Cell& cell);

  [[nodiscard]] std::size_t bytes() const {
    return sizeof(ScatterCell) + instances.capacity() * sizeof(PlacedInstance) + bvh.bytes();
  }

  Range heights = Range::none();  ///< The instances lie between these heights above the datum.
  glm::dvec3 origin{0.0};         ///< The BVH is on level axes around this point.
  glm::dmat3 axes{1.0};
  Bvh bvh;
  std::vector<PlacedInstance> instances;  ///< Each leaf of the BVH has the instance with its own index.
  terrain::Area area;
};

}  // namespace stillpoint::engine

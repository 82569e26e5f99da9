#pragma once

#include <cstdint>

#include "ground/edits/edit.h"

namespace stillpoint::engine::terrain {

/// A bounding sphere around part of the datum, in meters in the body's frame.
struct Area {
  glm::dvec3 center{0.0};
  double radius = 0.0;

  /// Returns an area that holds a cell and a tenth of its width around it.
  static Area around(const Shape& shape, const Cell& cell);

  /// Returns whether a piece may affect the area.
  [[nodiscard]] bool meets(const Piece& piece) const {
    return piece.least_distance_to(center) <= piece.influence + radius;
  }
};

using Pieces = std::vector<std::shared_ptr<const Piece>>;

/// Pads and roads, or clearings, in a persistent octree. Adding or removing an edit returns a new index, which copies
/// the nodes on the path to the edit and shares the rest. The cost is logarithmic in the number of edits, older grounds
/// stay as they were, and queries need no lock.
class EditIndex {
 public:
  explicit EditIndex(const Shape& shape) : shape_(shape) {}

  [[nodiscard]] EditIndex with(const std::shared_ptr<const Edit>& edit) const { return with(std::span(&edit, 1)); }
  [[nodiscard]] EditIndex with(std::span<const std::shared_ptr<const Edit>> edits) const;
  [[nodiscard]] EditIndex without(const std::shared_ptr<const Edit>& edit) const;

  [[nodiscard]] bool empty() const { return root_ == nullptr; }
  /// Returns a range that holds the target heights of all edits.
  [[nodiscard]] const Range& heights() const { return heights_; }

  /// Finds the pieces that meet an area, in the order in which they apply. Gives up and returns false if there are more
  /// than about `limit`.
  bool find(const Area& area, std::vector<const Piece*>& found, std::size_t limit = SIZE_MAX) const;

  [[nodiscard]] bool meets(const Area& area) const;
  /// Returns the indices of the points that some piece may affect, in ascending order.
  [[nodiscard]] std::vector<int> reached(std::span<const glm::dvec3> points) const;

  /// Returns the edits in the order in which they apply.
  [[nodiscard]] std::vector<std::shared_ptr<const Edit>> edits() const;

  /// Returns an index of the pieces that only one of two indexes has. Both must be for the same shape. The cost is
  /// proportional to the difference.
  [[nodiscard]] EditIndex differences(const EditIndex& other) const;
  /// Returns whether this is a copy of `other`, in constant time.
  [[nodiscard]] bool is(const EditIndex& other) const { return root_ == other.root_; }

  struct Node;

 private:
  Shape shape_;
  std::shared_ptr<const Node> root_;
  Range heights_ = Range::none();
};

}  // namespace stillpoint::engine::terrain

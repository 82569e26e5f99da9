#pragma once

#include <cstdint>

#include "ground/edits/edit.h"

namespace stillpoint::engine::terrain {

/// A ball around some of the datum, in meters.
struct Area {
  glm::dvec3 center{0.0};
  double radius = 0.0;

  /// Holds all of a cell, and a tenth of its width around it.
  static Area around(const Shape& shape, const Cell& cell);

  /// Whether the piece may reach it.
  [[nodiscard]] bool meets(const Piece& piece) const { return piece.least_distance_to(center) <= piece.reach + radius; }
};

using Pieces = std::vector<std::shared_ptr<const Piece>>;

/// A ground's edits, in an octree that is never changed: adding or removing one copies the nodes on the way to it, and
/// shares the rest. So an edit costs the logarithm of their number, and older grounds stay as they were.
class EditIndex {
 public:
  explicit EditIndex(const Shape& shape) : shape_(shape) {}

  [[nodiscard]] EditIndex with(const std::shared_ptr<const Edit>& edit) const;
  [[nodiscard]] EditIndex without(const std::shared_ptr<const Edit>& edit) const;

  [[nodiscard]] bool empty() const { return root_ == nullptr; }
  /// No edit has a height outside this.
  [[nodiscard]] const Range& heights() const { return heights_; }

  /// Finds the pieces that meet an area, in the order in which they apply. False if it gave up, past about `limit`.
  bool find(const Area& area, std::vector<const Piece*>& found, std::size_t limit = SIZE_MAX) const;

  [[nodiscard]] bool meets(const Area& area) const;
  /// The indices of the points that some piece may reach.
  [[nodiscard]] std::vector<int> reached(std::span<const glm::dvec3> points) const;

  /// In the order in which they apply.
  [[nodiscard]] std::vector<std::shared_ptr<const Edit>> edits() const;

  /// Of the pieces that only one of the two has, which are of one shape. It costs as much as there are.
  [[nodiscard]] EditIndex differences(const EditIndex& other) const;
  /// True only of copies, and at once.
  [[nodiscard]] bool is(const EditIndex& other) const { return root_ == other.root_; }

  struct Node;

 private:
  Shape shape_;
  std::shared_ptr<const Node> root_;
  Range heights_ = Range::none();
};

}  // namespace stillpoint::engine::terrain

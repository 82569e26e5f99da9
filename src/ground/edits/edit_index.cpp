#include "ground/edits/edit_index.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace stillpoint::engine::terrain {

/// A piece is stored in every node that its box overlaps, at the depth where nodes are about as small as the piece or
/// hold few other pieces.
struct EditIndex::Node {
  /// The bounding sphere of each piece. They are stored together because the pieces are scattered over the heap.
  std::vector<glm::vec4> balls;
  std::array<std::shared_ptr<const Node>, 8> children;
  Pieces pieces;
  bool split = false;
};

namespace {

using Node = EditIndex::Node;
using NodePointer = std::shared_ptr<const Node>;

constexpr std::size_t leaf_pieces = 16;

Aabb<glm::dvec3> extent_of(const Piece& piece) {
  const double margin = piece.influence + piece.deviation;
  return {glm::min(piece.from, piece.to()) - margin, glm::max(piece.from, piece.to()) + margin};
}

struct Cube {
  glm::dvec3 center;
  double half;

  /// The root is off center, so that a plane or an equator does not lie between two layers of nodes.
  static Cube root(const Shape& shape) { return {glm::dvec3(shape.radius() / 3), 1.5 * shape.radius()}; }

  /// Calls `visit(octant, cube)` for each octant that a box overlaps.
  template <class Visit>
  void for_each_overlapped(const Aabb<glm::dvec3>& extent, const Visit& visit) const {
    const glm::ivec3 first(glm::greaterThanEqual(extent.low, center));
    const glm::ivec3 last(glm::greaterThanEqual(extent.high, center));
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          visit(x + 2 * y + 4 * z, Cube{center + (glm::dvec3(x, y, z) - 0.5) * half, half / 2});
        }
      }
    }
  }
};

/// Recomputes a node's bounding spheres, with a margin for their rounding to floats.
void find_balls(Node& node) {
  node.balls.clear();
  for (const auto& piece : node.pieces) {
    const glm::dvec3 center = piece->from + piece->direction * (piece->length / 2);
    const double radius = piece->influence + piece->deviation + piece->length / 2;
    node.balls.emplace_back(center, radius + 1e-6 * (radius + glm::length(center)));
  }
}

/// Returns a copy of a subtree with pieces added. `old` may be null.
NodePointer inserted(const NodePointer& old, const Cube& cube, const Pieces& added) {
  const auto node = old ? std::make_shared<Node>(*old) : std::make_shared<Node>();
  Pieces waiting = added;
  if (!node->split && node->pieces.size() + added.size() > leaf_pieces) {
    node->split = true;
    std::ranges::move(std::exchange(node->pieces, {}), std::back_inserter(waiting));
  }
  std::array<Pieces, 8> passed;
  std::array<Cube, 8> cubes{};
  for (auto& piece : waiting) {
    const Aabb<glm::dvec3> extent = extent_of(*piece);
    if (!node->split || std::max({extent.size().x, extent.size().y, extent.size().z}) > cube.half) {
      node->pieces.push_back(std::move(piece));
      continue;
    }
    cube.for_each_overlapped(extent, [&](int octant, const Cube& child) {
      passed[octant].push_back(piece);
      cubes[octant] = child;
    });
  }
  for (int octant = 0; octant < 8; ++octant) {
    if (!passed[octant].empty())
      node->children[octant] = inserted(node->children[octant], cubes[octant], passed[octant]);
  }
  find_balls(*node);
  return node;
}

/// Returns a subtree without the pieces of an edit that lie in a box. Unchanged nodes are shared, and empty ones are
/// dropped.
NodePointer erased(const NodePointer& old, const Cube& cube, const Aabb<glm::dvec3>& extent, const Edit* edit) {
  if (!old) return old;
  Node node = *old;
  bool changed = std::erase_if(node.pieces, [edit](const auto& piece) { return piece->edit.get() == edit; }) > 0;
  cube.for_each_overlapped(extent, [&](int octant, const Cube& child) {
    node.children[octant] = erased(node.children[octant], child, extent, edit);
    changed |= node.children[octant] != old->children[octant];
  });
  if (!changed) return old;
  find_balls(node);
  const bool bare = node.pieces.empty() && std::ranges::count(node.children, NodePointer()) == 8;
  return bare ? nullptr : std::make_shared<Node>(std::move(node));
}

/// Collects the pieces of a subtree that meet an area, and stops once there are more than `limit`.
void collect_meeting(const Node& node, const Cube& cube, const Area& area, std::size_t limit,
                     std::vector<const Piece*>& found) {
  if (found.size() > limit) return;
  for (const auto& piece : node.pieces) {
    if (area.meets(*piece)) found.push_back(piece.get());
  }
  if (!node.split) return;
  cube.for_each_overlapped({area.center - area.radius, area.center + area.radius}, [&](int octant, const Cube& child) {
    if (node.children[octant]) collect_meeting(*node.children[octant], child, area, limit, found);
  });
}

/// Collects the pieces of two trees, skipping the nodes that they share.
void collect_unshared(const Node* a, const Node* b, Pieces& of_a, Pieces& of_b) {
  if (a == b) return;
  if (a != nullptr) of_a.insert(of_a.end(), a->pieces.begin(), a->pieces.end());
  if (b != nullptr) of_b.insert(of_b.end(), b->pieces.begin(), b->pieces.end());
  for (int octant = 0; octant < 8; ++octant) {
    collect_unshared(a != nullptr ? a->children[octant].get() : nullptr,
                     b != nullptr ? b->children[octant].get() : nullptr, of_a, of_b);
  }
}

/// Sorts pieces by edit and then along the path, and removes duplicates. The order is the same on every machine, which
/// matters because a road's heights are summed in it.
template <class Pointer>
void sort_unique(std::vector<Pointer>& pieces) {
  std::ranges::sort(pieces, [](const Pointer& a, const Pointer& b) {
    return std::tie(a->edit->grading.sequence, a->index, a) < std::tie(b->edit->grading.sequence, b->index, b);
  });
  pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
}

Pieces different_pieces(const Node* a, const Node* b) {
  Pieces own;
  Pieces others;
  collect_unshared(a, b, own, others);
  for (Pieces* pieces : {&own, &others}) {
    std::ranges::sort(*pieces);
    pieces->erase(std::unique(pieces->begin(), pieces->end()), pieces->end());
  }
  Pieces different;
  std::ranges::set_symmetric_difference(own, others, std::back_inserter(different));
  sort_unique(different);
  return different;
}

}  // namespace

Area Area::around(const Shape& shape, const Cell& cell) {
  return {shape.point({shape.site(cell.face, cell.face_point(0.5, 0.5)), 0.0}), shape.cell_width(cell.level)};
}

EditIndex EditIndex::with(std::span<const std::shared_ptr<const Edit>> edits) const {
  Pieces added;
  EditIndex next = *this;
  for (const auto& edit : edits) {
    for (Piece& piece : pieces_of(shape_, edit)) added.push_back(std::make_shared<Piece>(std::move(piece)));
    for (const Edit::Node& node : edit->nodes) next.heights_.include(node.height);
  }
  if (!added.empty()) next.root_ = inserted(root_, Cube::root(shape_), added);
  return next;
}

EditIndex EditIndex::without(const std::shared_ptr<const Edit>& edit) const {
  EditIndex next = *this;
  for (const Piece& piece : pieces_of(shape_, edit)) {
    next.root_ = erased(next.root_, Cube::root(shape_), extent_of(piece), edit.get());
  }
  if (next.empty()) next.heights_ = Range::none();
  return next;
}

bool EditIndex::find(const Area& area, std::vector<const Piece*>& found, std::size_t limit) const {
  found.clear();
  if (empty()) return true;
  collect_meeting(*root_, Cube::root(shape_), area, limit, found);
  if (found.size() > limit) return false;
  if (found.size() > 1) sort_unique(found);
  return true;
}

std::vector<int> EditIndex::reached(std::span<const glm::dvec3> points) const {
  // All points descend one level at a time, so that their waits for memory overlap.
  struct Descent {
    const Node* node;
    glm::dvec3 offset;  ///< The point's offset from the node's center.
    int index;
  };
  const Cube root = Cube::root(shape_);
  std::vector<Descent> descents(empty() ? 0 : points.size());
  for (int k = 0; k < std::ssize(descents); ++k) descents[k] = {root_.get(), points[k] - root.center, k};
  std::vector<std::pair<const Node*, int>> holders;
  for (double half = root.half / 2; !descents.empty(); half /= 2) {
    std::size_t held = holders.size();
    std::size_t going = 0;
    holders.resize(held + descents.size());
    for (const auto [node, offset, index] : descents) {
      holders[held] = {node, index};
      held += node->balls.empty() ? 0 : 1;
      const glm::ivec3 side(glm::greaterThanEqual(offset, glm::dvec3(0.0)));
      descents[going] = {node->children[side.x + 2 * side.y + 4 * side.z].get(),
                         offset - glm::dvec3(2 * side - 1) * half, index};
      going += descents[going].node == nullptr ? 0 : 1;
    }
    holders.resize(held);
    descents.resize(going);
  }
  std::vector<int> indices;
  for (const auto& [node, index] : holders) {
    const glm::vec3 point(points[index]);
    int holding = 0;
    for (const glm::vec4& ball : node->balls) {
      const glm::vec3 offset = point - glm::vec3(ball);
      holding += glm::dot(offset, offset) <= ball.w * ball.w ? 1 : 0;
    }
    if (holding > 0) indices.push_back(index);
  }
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

std::vector<std::shared_ptr<const Edit>> EditIndex::edits() const {
  std::vector<std::shared_ptr<const Edit>> edits;
  for (const auto& piece : different_pieces(root_.get(), nullptr)) {
    if (piece->index == 0) edits.push_back(piece->edit);
  }
  return edits;
}

EditIndex EditIndex::differences(const EditIndex& other) const {
  EditIndex result(shape_);
  const Pieces pieces = different_pieces(root_.get(), other.root_.get());
  if (!pieces.empty()) result.root_ = inserted(nullptr, Cube::root(shape_), pieces);
  return result;
}

bool EditIndex::meets(const Area& area) const {
  std::vector<const Piece*> found;
  return !find(area, found, 0);
}

}  // namespace stillpoint::engine::terrain

#include "ground/edits/brush_tiles.h"

#include <algorithm>

namespace stillpoint::engine::terrain {

struct BrushTiles::Node {
  std::array<std::shared_ptr<const Node>, 4> children;
  std::shared_ptr<const BrushTile> tile;
  OffsetBounds own;      ///< The bounds of the tile alone.
  OffsetBounds subtree;  ///< The bounds of the tile and of all tiles under it.
  std::uint64_t id = 0;
  std::uint64_t tile_id = 0;
};

namespace {

using TileNode = BrushTiles::Node;
using Rectangle = Aabb<glm::dvec2>;

/// No stroke reaches nearer than this share of the radius to the plane through the body's center.
constexpr double least_face_depth = 0.4;

/// The square that a node of the quadtree covers on its face's plane, in meters.
struct TileSquare {
  /// The root is large enough for the largest body.
  glm::dvec2 low{-0x1p27};
  double side = 0x1p28;

  [[nodiscard]] TileSquare child(int quadrant) const {
    return {low + glm::dvec2(quadrant % 2, quadrant / 2) * (side / 2), side / 2};
  }
  [[nodiscard]] bool meets(const Rectangle& other) const {
    return other.high.x >= low.x && other.low.x < low.x + side && other.high.y >= low.y && other.low.y < low.y + side;
  }
};

/// Returns a copy of a subtree in which `change` has been called on the tiles of a lattice that meet a rectangle.
template <class Change>
std::shared_ptr<const TileNode> changed_subtree(const std::shared_ptr<const TileNode>& old, const TileSquare& square,
                                                const Rectangle& rectangle, const StrokeLattice& lattice,
                                                const Change& change) {
  if (!square.meets(rectangle)) return old;
  TileNode node = old ? *old : TileNode();
  const double spacing = lattice.spacing();
  if (square.side == spacing * BrushTile::cells) {
    BrushTile tile =
        node.tile ? *node.tile : BrushTile{lattice.face, lattice.level, 1.0 / spacing, square.low / spacing};
    const BrushTile before = tile;
    change(tile);
    if (tile.offsets == before.offsets && tile.paint == before.paint) return old;
    node.own = {};
    for (const auto& offsets : tile.offsets) node.own.add(offsets->bounds);
    node.tile = tile.offsets.empty() && !tile.paint ? nullptr : std::make_shared<BrushTile>(std::move(tile));
    node.tile_id = node.tile ? unique_id() : 0;
  } else {
    for (int quadrant = 0; quadrant < 4; ++quadrant)
      node.children[quadrant] =
          changed_subtree(node.children[quadrant], square.child(quadrant), rectangle, lattice, change);
    if (old && node.children == old->children) return old;
  }
  if (!node.tile && std::ranges::count(node.children, nullptr) == 4) return nullptr;
  node.subtree = {};
  for (const auto& child : node.children) {
    if (child) node.subtree.include(child->subtree);
  }
  node.subtree.add(node.own);
  node.id = unique_id();
  return std::make_shared<TileNode>(std::move(node));
}

/// A node that is small beside a rectangle stands for its whole subtree, which keeps a search short.
bool stands_for_subtree(const TileSquare& square, const Rectangle& rectangle) {
  return 4.0 * square.side < rectangle.size().x;
}

OffsetBounds bound_subtree(const TileNode& node, const TileSquare& square, const Rectangle& rectangle) {
  if (stands_for_subtree(square, rectangle)) return node.subtree;
  OffsetBounds bounds;
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    if (node.children[quadrant] && square.child(quadrant).meets(rectangle))
      bounds.include(bound_subtree(*node.children[quadrant], square.child(quadrant), rectangle));
  }
  bounds.add(node.own);
  return bounds;
}

void hash_subtree(const TileNode& node, const TileSquare& square, const Rectangle& rectangle, Hasher& hasher) {
  if (stands_for_subtree(square, rectangle)) {
    hasher.add_bits(node.id);
    return;
  }
  if (node.tile) hasher.add_bits(node.tile_id);
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    if (node.children[quadrant] && square.child(quadrant).meets(rectangle))
      hash_subtree(*node.children[quadrant], square.child(quadrant), rectangle, hasher);
  }
}

void compare_subtrees(const Shape& shape, const TileNode* first, const TileNode* second,
                      std::vector<BrushTiles::Shared>& found) {
  if (first == second) return;
  static const TileNode none;
  const TileNode& one = first != nullptr ? *first : none;
  const TileNode& other = second != nullptr ? *second : none;
  if (auto difference = tile_difference(shape, one.tile.get(), other.tile.get()))
    found.push_back(std::move(difference));
  for (int quadrant = 0; quadrant < 4; ++quadrant)
    compare_subtrees(shape, one.children[quadrant].get(), other.children[quadrant].get(), found);
}

/// Returns the sequence number of the last pad or road before a stroke that reaches it, or zero.
std::uint64_t last_flatten_before(const Edit& stroke, const EditIndex& flattens) {
  std::vector<const Piece*> pieces;
  flattens.find({stroke.nodes.front().center - Position{}, stroke.grading.reach()}, pieces);
  std::uint64_t last = 0;
  for (const Piece* piece : pieces) {
    if (piece->edit->grading.sequence < stroke.grading.sequence) last = piece->edit->grading.sequence;
  }
  return last;
}

}  // namespace

template <class Change>
void BrushTiles::update(const StrokeLattice& lattice, const Change& change) {
  const glm::dvec2 first(lattice.first);
  const Rectangle rectangle{(first - 0.5) * lattice.spacing(), (first + (lattice.side + 0.5)) * lattice.spacing()};
  roots_.at(lattice.face) = changed_subtree(roots_.at(lattice.face), {}, rectangle, lattice, change);
  has_tiles_ = std::ranges::count(roots_, nullptr) < std::ssize(roots_);
}

template <class Visit>
void BrushTiles::for_each_face(const Site& site, double radius, const Visit& visit) const {
  for (int face = 0; face < shape_.faces(); ++face) {
    if (!roots_[face]) continue;
    const glm::dvec3 point = on_face_plane(shape_, face, site);
    if (point.z + radius >= least_face_depth * shape_.radius())
      visit(*roots_[face], Rectangle{glm::dvec2(point) - radius, glm::dvec2(point) + radius});
  }
}

BrushTiles BrushTiles::with(const Shared& stroke, const EditIndex& flattens) const {
  BrushTiles next = *this;
  next.strokes_ = strokes_.with(stroke);
  const StrokeNodes nodes(shape_, *stroke);
  next.update(nodes.lattice, [&, after = last_flatten_before(*stroke, flattens)](BrushTile& tile) {
    tile.add_offsets(nodes, after, 1);
    tile.add_paint(nodes, stroke->grading);
  });
  return next;
}

BrushTiles BrushTiles::without(const Shared& stroke, const EditIndex& flattens) const {
  BrushTiles next = *this;
  next.strokes_ = strokes_.without(stroke->grading.sequence);
  const StrokeNodes nodes(shape_, *stroke);
  next.update(nodes.lattice, [&, after = last_flatten_before(*stroke, flattens)](BrushTile& tile) {
    tile.add_offsets(nodes, after, -1);
    if (!nodes.painted.empty()) tile.remove_paint(stroke->grading.sequence);
  });
  if (nodes.painted.empty()) return next;

  // The paint under the stroke shows again. Going back in time, the search ends at a stroke with the same center
  // that is at least as wide and paints everything that this one did.
  std::vector<const Edit*> beneath;
  next.strokes_.for_each(0, [&](const Shared& other) {
    const Grading& grading = other->grading;
    if (grading.sequence < stroke->grading.sequence && (grading.surface || grading.color) &&
        glm::length(other->nodes.front().center - stroke->nodes.front().center) <
            1.2 * (grading.radius + stroke->grading.radius))
      beneath.push_back(other.get());
  });
  for (auto other = beneath.rbegin(); other != beneath.rend(); ++other) {
    const Edit& edit = **other;
    const StrokeLattice lattice(shape_, edit);
    if (lattice.face != nodes.lattice.face || lattice.level != nodes.lattice.level) continue;
    const StrokeNodes own(shape_, edit);
    next.update(lattice, [&](BrushTile& tile) { tile.add_paint(own, edit.grading); });
    const bool covers =
        (edit.grading.surface || !stroke->grading.surface) && (edit.grading.color || !stroke->grading.color) &&
        edit.nodes.front().center == stroke->nodes.front().center && edit.grading.radius >= stroke->grading.radius;
    if (covers) break;
  }
  return next;
}

BrushTiles BrushTiles::reordered(const Edit& flatten, const EditIndex& before, const EditIndex& after) const {
  BrushTiles next = *this;
  strokes_.for_each(flatten.grading.sequence, [&](const Shared& stroke) {
    const std::uint64_t from = last_flatten_before(*stroke, before);
    const std::uint64_t to = last_flatten_before(*stroke, after);
    if (from == to) return;
    const StrokeNodes nodes(shape_, *stroke);
    next.update(nodes.lattice, [&](BrushTile& tile) {
      tile.add_offsets(nodes, from, -1);
      tile.add_offsets(nodes, to, 1);
    });
  });
  return next;
}

void BrushTiles::Branch::find(const glm::dvec2& point, std::vector<const BrushTile*>& found) const {
  found = above;
  TileSquare square{low, side};
  for (const Node* next = node; next != nullptr;) {
    if (next->tile) found.push_back(next->tile.get());
    const glm::dvec2 middle = square.low + square.side / 2;
    const int quadrant = (point.x >= middle.x ? 1 : 0) + (point.y >= middle.y ? 2 : 0);
    square = square.child(quadrant);
    next = next->children[quadrant].get();
  }
}

std::vector<BrushTiles::Branch> BrushTiles::branches(const Site& site, double radius) const {
  std::vector<Branch> all;
  for_each_face(site, radius, [&](const Node& root, const Rectangle& rectangle) {
    const auto is_root = [&](const auto& own) { return own.get() == &root; };
    Branch branch{.face = static_cast<int>(std::ranges::find_if(roots_, is_root) - roots_.begin()), .node = &root};
    TileSquare square;
    while (branch.node != nullptr) {
      int count = 0;
      int only = 0;
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        if (!branch.node->children[quadrant] || !square.child(quadrant).meets(rectangle)) continue;
        ++count;
        only = quadrant;
      }
      if (count > 1) break;
      if (branch.node->tile) branch.above.push_back(branch.node->tile.get());
      branch.node = count == 1 ? branch.node->children[only].get() : nullptr;
      square = square.child(only);
    }
    branch.low = square.low;
    branch.side = square.side;
    if (branch.node != nullptr || !branch.above.empty()) all.push_back(std::move(branch));
  });
  return all;
}

OffsetBounds BrushTiles::bounds() const {
  OffsetBounds all;
  for (const auto& root : roots_) {
    if (root) all.add(root->subtree);
  }
  return all;
}

OffsetBounds BrushTiles::bounds(const Area& area) const {
  OffsetBounds all;
  if (empty()) return all;
  for_each_face(shape_.locate(area.center).site, 1.01 * area.radius,
                [&](const Node& root, const Rectangle& rectangle) { all.add(bound_subtree(root, {}, rectangle)); });
  // A straight line over a globe is curved on a face's plane.
  all.bend += all.slope * shape_.curvature();
  return all;
}

std::uint64_t BrushTiles::version(const Area& area) const {
  Hasher hasher;
  if (empty()) return hasher.value();
  for_each_face(shape_.locate(area.center).site, 1.01 * area.radius,
                [&](const Node& root, const Rectangle& rectangle) { hash_subtree(root, {}, rectangle, hasher); });
  return hasher.value();
}

std::vector<BrushTiles::Shared> BrushTiles::differences(const BrushTiles& other) const {
  std::vector<Shared> found;
  for (std::size_t face = 0; face < roots_.size(); ++face)
    compare_subtrees(shape_, roots_[face].get(), other.roots_[face].get(), found);
  return found;
}

}  // namespace stillpoint::engine::terrain

#pragma once

#include "ground/edits/brush_tile.h"
#include "ground/edits/edit_index.h"
#include "ground/edits/edit_log.h"

namespace stillpoint::engine::terrain {

/// A ground's strokes, baked into tiles. A query reads the tiles, so its cost does not depend on how many strokes went
/// into them. The tiles are in a persistent quadtree for each face, at the depth that suits their lattice, and are a
/// pure function of the strokes and of the pads and roads that come before them.
class BrushTiles {
 public:
  using Shared = std::shared_ptr<const Edit>;

  explicit BrushTiles(const Shape& shape) : shape_(shape) {}

  /// `flattens` has the ground's pads and roads.
  [[nodiscard]] BrushTiles with(const Shared& stroke, const EditIndex& flattens) const;
  [[nodiscard]] BrushTiles without(const Shared& stroke, const EditIndex& flattens) const;
  /// Returns the tiles once a pad or a road has been added or removed. That matters only to strokes that come after it.
  [[nodiscard]] BrushTiles reordered(const Edit& flatten, const EditIndex& before, const EditIndex& after) const;

  /// Returns whether the strokes change nothing.
  [[nodiscard]] bool empty() const { return !has_tiles_; }
  [[nodiscard]] const EditLog& strokes() const { return strokes_; }
  /// Returns whether this is a copy of `other`, in constant time.
  [[nodiscard]] bool is(const BrushTiles& other) const { return roots_ == other.roots_ && strokes_.is(other.strokes_); }

  struct Node;
  /// The part of a face's tree that a batch of sites needs, from which each site's own search is short.
  struct Branch {
    int face = 0;
    std::vector<const BrushTile*> above{};  ///< The tiles on the way down to `node`.
    const Node* node = nullptr;             ///< It is null if no finer tile is near the sites.
    glm::dvec2 low{0.0};                    ///< This and `side` are the node's square on the face's plane.
    double side = 0.0;

    /// Lists the tiles that may hold a point of the face's plane, coarsest first.
    void find(const glm::dvec2& point, std::vector<const BrushTile*>& found) const;
  };
  /// Returns a branch for each face that has tiles within about `radius` of a site, in the order of the faces.
  [[nodiscard]] std::vector<Branch> branches(const Site& site, double radius) const;

  [[nodiscard]] OffsetBounds bounds() const;
  [[nodiscard]] OffsetBounds bounds(const Area& area) const;
  /// Returns a number that is the same for two versions only if their tiles in an area are the same.
  [[nodiscard]] std::uint64_t version(const Area& area) const;
  /// Returns strokes that cover all places where two versions differ. The cost is proportional to the difference.
  [[nodiscard]] std::vector<Shared> differences(const BrushTiles& other) const;

 private:
  /// Calls `change(tile)` on a copy of each tile that a lattice reaches, and replaces the tile with that copy.
  template <class Change>
  void update(const StrokeLattice& lattice, const Change& change);
  /// Calls `visit(root, square)` for each face that has tiles and may show the ground within `radius` of a site.
  template <class Visit>
  void for_each_face(const Site& site, double radius, const Visit& visit) const;

  Shape shape_;
  std::array<std::shared_ptr<const Node>, 6> roots_;
  bool has_tiles_ = false;
  EditLog strokes_;
};

}  // namespace stillpoint::engine::terrain

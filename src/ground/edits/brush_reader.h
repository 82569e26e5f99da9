#pragma once

#include "ground/edits/brush_tiles.h"

namespace stillpoint::engine::terrain {

/// Reads the baked strokes at a batch of sites, for one thread. It must not outlive the tiles.
class BrushReader {
 public:
  /// `sites` holds all sites that will be read.
  BrushReader(const Shape& shape, const BrushTiles& tiles, const Aabb<glm::dvec3>& sites);

  /// Returns whether no stroke is near the sites.
  [[nodiscard]] bool empty() const { return branches_.empty(); }

  struct Offset {
    double height = 0.0;
    double landform = 0.0;  ///< The part that comes from brushes as wide as a landform.
  };
  /// Returns what the strokes add that come after a pad or a road with a sequence number from `first` up to `end`.
  Offset offset(const Site& site, std::uint64_t first, std::uint64_t end);

  /// A material or a color to lay over a site.
  struct Coat {
    std::uint64_t sequence = 0;
    float opacity = 0.0F;
    std::optional<SurfaceType> surface;
    std::optional<glm::vec3> color;
  };
  /// Adds the paint at a site to `coats`. Sorted by their sequence numbers, they blend to the right shares.
  void paint(const Site& site, std::vector<Coat>& coats);

 private:
  /// Calls `visit(tile, first node, place in the cell)` for each tile that has the site.
  template <class Visit>
  void for_each_tile(const Site& site, const Visit& visit);

  const Shape& shape_;
  std::vector<BrushTiles::Branch> branches_;
  std::vector<const BrushTile*> found_;
};

}  // namespace stillpoint::engine::terrain

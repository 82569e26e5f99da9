#pragma once

#include <list>

#include "formats/gis/resampling/mosaic.h"
#include "formats/gis/resampling/pixel_slopes.h"
#include "ground/elevation/geoid.h"
#include "ground/elevation/tile.h"

namespace stillpoint::engine::gis {

/// Computes the finest tiles by interpolating the mosaics at each node. A node's value depends only on its site, so
/// tiles agree wherever they meet.
class Resampler {
 public:
  /// The mosaics must be sorted from coarsest to finest, and must outlive the resampler. `geoid` is the surface that
  /// stored heights are above, or null for the datum. `unit` is the tiles' unit of height in meters.
  Resampler(std::list<Mosaic>& mosaics, const elevation::Layout& layout, const elevation::Geoid* geoid, double unit)
      : mosaics_(mosaics), layout_(layout), geoid_(geoid), unit_(unit) {}

  /// Returns a cell's tile, or nothing if the tile has no cover. Concurrent callers must pass different values of
  /// `thread`.
  std::optional<elevation::Tile> tile(const Cell& cell, int thread);

 private:
  struct Node {
    double height = 0.0;
    float cover = 0.0F;
    float roughness = 0.0F;
    float to_data = 0.0F;  ///< The distance to real data, in meters.
  };
  struct CachedBlock {
    std::once_flag computed;
    Mosaic::Block block;
    std::vector<PixelSlopes> slopes;
  };

  /// Returns a block from the cache, computing it on first use. The result is null if the block has no data.
  std::shared_ptr<const CachedBlock> block(Mosaic& mosaic, const glm::ivec2& place, int thread);
  /// Interpolates a mosaic at a tile's nodes, and blends the result over the coarser mosaics that are already in
  /// `nodes`.
  void blend_mosaic(Mosaic& mosaic, const Cell& cell, int thread, std::vector<Node>& nodes);

  std::list<Mosaic>& mosaics_;
  elevation::Layout layout_;
  const elevation::Geoid* geoid_;
  double unit_;
  std::mutex mutex_;
  LruCache<std::tuple<const Mosaic*, int, int>, std::shared_ptr<CachedBlock>> blocks_{64};
};

}  // namespace stillpoint::engine::gis

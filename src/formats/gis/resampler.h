#pragma once

#include "formats/gis/mosaic.h"
#include "formats/gis/pixel_slopes.h"
#include "ground/elevation/geoid.h"
#include "ground/elevation/tile.h"

namespace stillpoint::engine::gis {

/// Makes the finest tiles. A node's value depends on its site alone, so tiles agree wherever they meet.
class Resampler {
 public:
  /// The mosaics go from the coarsest to the finest. The geoid is what heights are to be above, if not the datum.
  Resampler(std::vector<Mosaic*> mosaics, const elevation::Layout& layout, const elevation::Geoid* geoid, double unit)
      : mosaics_(std::move(mosaics)), layout_(layout), geoid_(geoid), unit_(unit) {}

  /// None if it has no cover. Any thread may ask, each with a number of its own.
  std::optional<elevation::Tile> tile(const Cell& cell, int thread);

 private:
  struct Node {
    double height = 0.0;
    float cover = 0.0F;
    float roughness = 0.0F;
    float to_data = 0.0F;  ///< In meters.
  };
  struct Kept {
    std::once_flag made;
    Mosaic::Block block;
    std::vector<PixelSlopes> slopes;
  };

  std::shared_ptr<const Kept> block(Mosaic& mosaic, const glm::ivec2& place, int thread);
  void lay(Mosaic& mosaic, const Cell& cell, int thread, std::vector<Node>& nodes);

  std::vector<Mosaic*> mosaics_;
  elevation::Layout layout_;
  const elevation::Geoid* geoid_;
  double unit_;
  std::mutex mutex_;
  LruCache<std::tuple<const Mosaic*, int, int>, std::shared_ptr<Kept>> blocks_{64};
};

}  // namespace stillpoint::engine::gis

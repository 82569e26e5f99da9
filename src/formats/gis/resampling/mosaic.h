#pragma once

#include <algorithm>
#include <mutex>

#include "base/lru_cache.h"
#include "formats/gis/resampling/projection.h"
#include "ground/elevation/layout.h"

namespace stillpoint::engine::gis {

/// Presents rasters that share a pixel grid as one raster. Where they overlap, a later raster overrides an earlier one.
/// Call `add` for each raster, then `finish`, then `find_cells`, and then read blocks from any thread.
class Mosaic {
 public:
  /// The widest border over which the data can fade out, in pixels.
  static constexpr double max_blend_pixels = 52.0;

  /// A square of pixels with its voids filled, including the margin that cubic interpolation needs.
  struct Block {
    static constexpr int pixels = 256;
    /// The margin before the first pixel. The margin after the last is one pixel wider.
    static constexpr int ring = 2;
    static constexpr int side = pixels + 2 * ring + 1;

    std::vector<float> heights;    ///< It is empty if there is no data in or near the block.
    std::vector<float> roughness;  ///< The values are on a tile's scale, but are not rounded.
    std::vector<float> cover;      ///< The weight of the data, from 0 to 1. It is empty if the block has no voids.
    std::vector<float> to_data;    ///< The distance to real data, in pixels. It is empty whenever `cover` is.
  };

  /// The rasters must outlive the mosaic.
  Mosaic(const Raster& first, int threads);
  /// Adds a raster, or returns false if its pixel grid, CRS or vertical datum differs from the mosaic's.
  bool add(const Raster& raster);
  /// Measures the mosaic after the last raster has been added. `blend` is the width in meters over which the data fades
  /// out. Throws an `Error` if the mosaic lies nowhere on its body, or if the blend is too wide.
  void finish(std::optional<double> blend, const Notifier& notify);

  [[nodiscard]] const Raster& first() const { return *parts_.front().raster; }
  /// Returns the longer side of a pixel, in meters.
  [[nodiscard]] double spacing() const { return spacing_; }
  /// Returns the level that the mosaic needs on a globe, which is the coarsest whose nodes are at most half a pixel
  /// apart.
  [[nodiscard]] int level() const { return level_; }
  /// Returns the distance between nodes that the mosaic needs, in meters.
  [[nodiscard]] double node_spacing() const { return node_spacing_; }
  /// Returns the site of the central pixel.
  [[nodiscard]] glm::dvec3 middle();
  /// Returns a lattice of sites that spans the whole area in which the mosaic may have cover, including its edges.
  [[nodiscard]] std::vector<glm::dvec3> outline();
  /// Returns the approximate area of the rasters, in square meters.
  [[nodiscard]] double area() const { return area_; }
  /// Appends the cells in which the mosaic may have cover to `cells`, and remembers them for `may_cover`.
  void find_cells(const elevation::Layout& layout, int level, std::vector<Cell>& cells);
  [[nodiscard]] bool may_cover(const Cell& cell) const { return std::ranges::binary_search(cells_, cell); }

  // The next three functions are thread-safe, provided that concurrent callers pass different values of `thread`.
  const Projection& projection(int thread);
  /// Whether a block is near enough to a raster to have any cover.
  [[nodiscard]] bool may_cover_block(const glm::ivec2& block) const;
  Block block(const glm::ivec2& place, int thread);

 private:
  struct Part {
    const Raster* raster;
    Window window;
  };

  /// Chooses the level on a globe. `by_rows` and `by_columns` are the levels that the two sides of a pixel call for.
  void choose_level(int by_rows, int by_columns, const Notifier& notify);
  /// Returns the level at which crests along each row keep their height, where the columns converge toward a pole.
  int level_for_relief();
  /// Returns how many pixels beyond a raster's edge there may be cover.
  [[nodiscard]] double cover_margin() const;
  /// Calls `visit(raster, its window)` for each raster that overlaps `window`. A grid that wraps around the body is
  /// visited once for each turn of longitude at which it overlaps.
  template <class Visit>
  void for_each_part(const Window& window, const Visit& visit) const;
  /// Reads the heights in a window, with NaN for voids.
  std::vector<float> read(const Window& window);

  std::vector<Part> parts_;
  std::vector<Cell> cells_;
  Window bounds_;
  int period_ = 0;  ///< The number of columns in one turn of longitude, or zero if the grid does not wrap.
  double blend_ = 0.0;
  double spacing_ = 0.0;
  double area_ = 0.0;
  double node_spacing_ = HUGE_VAL;
  int level_ = 0;

  std::mutex mutex_;
  LruCache<const Raster*, std::shared_ptr<GDALDataset>> open_{8};
  std::vector<std::optional<Projection>> projections_;
};

}  // namespace stillpoint::engine::gis

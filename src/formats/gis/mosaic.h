#pragma once

#include <algorithm>
#include <mutex>

#include "base/lru_cache.h"
#include "formats/gis/projection.h"
#include "ground/elevation/layout.h"

namespace stillpoint::engine::gis {

/// Rasters whose pixels are on one grid, as one raster. Where they overlap, a later one goes over an earlier one.
class Mosaic {
 public:
  /// The widest border that it can blend over, in pixels.
  static constexpr double widest_blend = 52.0;

  /// A square of pixels, with those around it that a cubic needs, and no void.
  struct Block {
    static constexpr int pixels = 256;
    static constexpr int ring = 2;  ///< The pixels before its first. One more follows its last.
    static constexpr int side = pixels + 2 * ring + 1;

    std::vector<float> heights;    ///< Empty if it has no cover.
    std::vector<float> roughness;  ///< As a tile has it, unrounded.
    std::vector<float> cover;      ///< From 0 to 1. Both of these are empty if all of it is data.
    std::vector<float> to_data;    ///< In pixels.
  };

  /// It must not outlive its rasters.
  Mosaic(const Raster& first, int threads);
  /// False if the raster is not on its grid.
  bool add(const Raster& raster);
  /// After the last is added. Throws an `Error` if it lies nowhere on its body, or the blend is too wide.
  void settle(std::optional<double> blend, const Tell& tell);

  [[nodiscard]] const Raster& first() const { return *parts_.front().raster; }
  /// The longer side of a pixel, in meters.
  [[nodiscard]] double spacing() const { return spacing_; }
  /// The level that it needs on a globe: the coarsest whose nodes are at most half a pixel apart.
  [[nodiscard]] int level() const { return level_; }
  /// How far apart the nodes that it needs are, in meters.
  [[nodiscard]] double node_spacing() const { return node_spacing_; }
  /// The site of its middle pixel.
  [[nodiscard]] glm::dvec3 middle();
  /// Sites that are spread over all that it may have cover in, the outermost ones included.
  [[nodiscard]] std::vector<glm::dvec3> outline();
  /// About how much of the body it covers, in square meters.
  [[nodiscard]] double area() const { return area_; }
  /// Adds the cells that it may have some cover in, and remembers them for `may_cover`.
  void find_cells(const elevation::Layout& layout, int level, std::vector<Cell>& cells);
  [[nodiscard]] bool may_cover(const Cell& cell) const { return std::ranges::binary_search(cells_, cell); }

  // Any thread may call these, each with a number of its own.
  const Projection& projection(int thread);
  /// Whether a block is near enough to a raster to have any cover.
  [[nodiscard]] bool reaches(const glm::ivec2& block) const;
  Block block(const glm::ivec2& place, int thread);

 private:
  struct Part {
    const Raster* raster;
    Window window;
  };

  /// Chooses the level on a globe. `by_rows` and `by_columns` are those that the pixels' two sides ask for.
  void choose_level(int by_rows, int by_columns, const Tell& tell);
  /// The level at which the relief along each row keeps its height, where columns crowd toward a pole.
  int level_for_relief();
  /// How many pixels past a raster's edge there may be cover.
  [[nodiscard]] double cover_reach() const;
  /// Calls `visit(raster, its window)` for each that meets the window, at each turn of longitude at which it does.
  template <class Visit>
  void for_each_part(const Window& window, const Visit& visit) const;
  /// With NaN for voids.
  std::vector<float> read(const Window& window);

  std::vector<Part> parts_;
  std::vector<Cell> cells_;
  Window bounds_;
  int period_ = 0;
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

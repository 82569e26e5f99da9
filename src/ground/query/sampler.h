#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "ground/ground.h"
#include "ground/layers/plan.h"
#include "ground/layers/survey.h"
#include "ground/water/inland_water.h"

namespace stillpoint::engine {

namespace terrain {
struct Block;
class SegmentBounds;
struct Workspace;
}  // namespace terrain

/// Samples of the ground in rows and columns, with one array for each quantity.
struct Grid {
  int columns = 0;
  int rows = 0;
  double spacing = 0.0;  ///< The distance between the samples in meters, or zero if they are of the exact ground.
  std::array<std::vector<double>, 3> site;
  std::vector<double> height;
  std::vector<double> landform_height;      ///< The height of the landform octaves alone.
  std::vector<std::vector<float>> signals;  ///< One array for each of `Program::material_signals`.
  std::vector<InlandWater> inland_water;    ///< It is empty unless the ground has a drainage layer.

  void resize(int new_columns, int new_rows);
  void set_site(int column, int row, const Site& value);
  [[nodiscard]] Site site_at(int index) const { return {{site[0][index], site[1][index], site[2][index]}}; }
  [[nodiscard]] Water water_at(const Ground& ground, int index) const;
};

/// Evaluates a ground at many sites. A sampler is for one thread, and must not outlive its ground. It borrows its
/// working memory from the ground, so it is cheap to construct.
///
/// If the ground `requires_tiles`, exact queries throw `Pending` when a tile of elevation data is missing.
class Sampler {
 public:
  explicit Sampler(const Ground& ground);
  ~Sampler();

  [[nodiscard]] const Ground& ground() const { return ground_; }

  /// Computes exact heights, whose bits do not depend on the number or order of the sites.
  void heights(std::span<const Site> sites, std::span<double> heights, terrain::Survey* survey = nullptr);
  double height(const Site& site);
  /// Computes exact heights, and `Program::readings` readings for each site, to pass to `SegmentBounds::add`.
  void read(std::span<const Site> sites, std::span<double> heights, std::vector<float>& readings);
  terrain::SegmentBounds& segment_bounds();
  /// Returns the margins of the segments that were added to `segment_bounds`, and starts a new block of them.
  std::span<const float> margins();
  /// Returns the working memory, whose readers an overlay needs to bound an area.
  [[nodiscard]] const terrain::Block& block() const;
  /// Returns a scratch grid, whose memory is reused from one sampler to the next.
  Grid& spare_grid();
  /// Computes the heights of the first `layers` layers alone, with the edits among and directly after them.
  void heights_after(int layers, std::span<const Site> sites, std::span<double> heights);

  void waters(std::span<const Site> sites, std::span<Water> waters);
  /// Returns the value of each signal for one site after another, as the materials read it, without the octaves that
  /// samples `spacing` meters apart cannot show. No signal may be the slope. Unless `waters` is empty, it is filled
  /// too.
  std::vector<double> signals(std::span<const Signal> signals, std::span<const Site> sites, double spacing,
                              std::span<Water> waters = {});
  /// Returns the value of each of the `sums`, for one site after another, as they are before layer `layer`. It leaves
  /// out the octaves that samples `spacing` meters apart cannot show.
  std::vector<double> sums_before(int layer, std::span<const Sum* const> sums, std::span<const Site> sites,
                                  double spacing);

  /// The exact ground at a site, and one layer's part in it.
  struct LayerSample {
    double height = 0.0;
    double sum = 0.0;     ///< The sum of the layer's octaves.
    double weight = 0.0;  ///< The share of that sum that masks, later overlays and edits leave in the height.
  };
  /// The layer must not be a field or an overlay.
  std::vector<LayerSample> layer_samples(int layer, std::span<const Site> sites);
  /// Returns a site as the warp of a layer displaces it. The layer must have a warp.
  glm::dvec3 warped(int layer, const Site& site);

  /// Computes heights without the octaves that samples `spacing` meters apart cannot show.
  std::vector<double> coarse_heights(std::span<const Site> sites, double spacing);
  /// Fills a grid whose sites are already set, without the octaves that `spacing` cannot show.
  void sample(Grid& grid, double spacing);

  /// Fills a grid of `steps` + 3 samples on each side, which covers a cell with its edges and one more sample all
  /// around. It leaves out the octaves that it cannot show, and interpolates the long octaves from coarser grids. That
  /// makes it several times faster than the other `sample`, but not exact. `steps` is at most 192.
  void sample(const Cell& cell, int steps, terrain::Wanted wanted, Grid& grid);

 private:
  /// Throws `Pending` if the ground requires its tiles and one was missing.
  void check_exact();
  void run(const terrain::Pass& pass, std::span<const Site> sites, std::span<double> heights);
  /// Calls `consume(start, count)` while the block holds the results for each part of the sites.
  template <class Consume>
  void run_blocks(const terrain::Pass& pass, std::span<const Site> sites, const Consume& consume);

  const Ground& ground_;
  std::unique_ptr<terrain::Workspace> memory_;
};

}  // namespace stillpoint::engine

#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "ground/ground.h"
#include "ground/layers/plan.h"
#include "ground/layers/survey.h"

namespace stillpoint::engine {

namespace elevation {
class Reader;
}
namespace terrain {
class SegmentBounds;
struct Workspace;
}  // namespace terrain

/// The ground at rows of sites. Neighbors in the grid are neighbors on the ground.
struct Grid {
  int columns = 0;
  int rows = 0;
  std::array<std::vector<double>, 3> site;
  std::vector<double> height;
  std::vector<double> broad_height;         ///< Of the landform octaves alone.
  std::vector<std::vector<float>> signals;  ///< The program's `coat_signals`.

  void resize(int new_columns, int new_rows);
  void set_site(int column, int row, const Site& value);
  [[nodiscard]] Site site_at(int index) const { return {{site[0][index], site[1][index], site[2][index]}}; }
};

/// The working memory to ask a ground for many heights. It serves one thread, and must not outlive the ground.
/// It is borrowed from the ground, so a sampler is cheap to make.
class Sampler {
 public:
  explicit Sampler(const Ground& ground);
  ~Sampler();
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;

  [[nodiscard]] const Ground& ground() const { return ground_; }

  /// Exact, whatever the number and order of the sites.
  void heights(std::span<const Site> sites, std::span<double> heights, terrain::Survey* survey = nullptr);
  double height(const Site& site);
  /// The same, with the program's `readings` for each site, which `stretches` works from.
  void read(std::span<const Site> sites, std::span<double> heights, std::vector<float>& readings);
  terrain::SegmentBounds& stretches();
  /// Finishes those.
  std::span<const float> margins();
  /// Of an elevation layer.
  elevation::Reader& reader(std::size_t stage);
  /// One that keeps its memory from sampler to sampler.
  Grid& spare_grid();
  /// Of the first few layers alone, and the edits among and right after them.
  void heights_after(int layers, std::span<const Site> sites, std::span<double> heights);

  /// Leaves out the octaves that samples `spacing` apart cannot show.
  void coarse_heights(std::span<const Site> sites, double spacing, std::span<double> heights);
  /// Fills a grid whose sites are set, leaving out the octaves that `spacing` cannot show.
  void sample(Grid& grid, double spacing);

  /// Fills a grid of `steps` + 3 samples a side: a cell with its edges, and one more sample all around. It leaves out
  /// the octaves that it cannot show, and interpolates the long ones from coarser grids, which makes it several times
  /// as fast as `sample` and not exact. `steps` is at most 192.
  void sample(const Cell& cell, int steps, terrain::Wanted wanted, Grid& grid);

 private:
  /// Throws `Pending` if the ground insists, and a tile was lacking.
  void check_exact();
  void run(const terrain::Pass& pass, std::span<const Site> sites, std::span<double> heights);

  const Ground& ground_;
  std::unique_ptr<terrain::Workspace> memory_;
};

}  // namespace stillpoint::engine

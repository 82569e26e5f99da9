#pragma once

#include <vector>

#include "ground/layers/block.h"
#include "ground/layers/plan.h"

namespace stillpoint::engine::terrain {

/// The indices that a square grid covers along each side, counted from a cell's corner in the grid's own steps.
struct Extent {
  int first = 0;
  int size = 0;

  /// What the next coarser tier must cover, for cubic interpolation to reach all of this.
  [[nodiscard]] Extent coarser() const;
};

/// The layers' state on a coarse grid, from which the next finer grid resumes.
class Tier {
 public:
  /// Forgets the last cell's state.
  void reset(const Program& program, const Pass& pass, Extent extent);

  /// Keeps the state of a block that holds `rows` whole rows from `row` on.
  void keep(Block& block, int row, int rows);

  /// Fills one stage's state in a block that holds whole rows of the grid `finer`.
  void resume(int stage, Extent finer, int row, int rows, Block& block);

 private:
  struct Channel {
    int plane = 0;
    std::vector<double> samples;
    std::vector<double> widened;  ///< Interpolated along the rows only.
  };
  struct Kept {
    std::vector<Channel> channels;  ///< Only grows, so that the next cell allocates nothing.
    int used = 0;
    bool widened = false;
  };

  void widen(Simd simd, Channel& channel) const;

  std::vector<Kept> stages_;
  Extent extent_;
};

}  // namespace stillpoint::engine::terrain

#pragma once

#include <vector>

#include "ground/layers/block.h"
#include "ground/layers/plan.h"

namespace stillpoint::engine::terrain {

/// The indices that a square grid covers along each side, counted in the grid's own steps from a cell's corner.
struct Extent {
  int first = 0;
  int size = 0;

  /// Returns the extent that the next coarser tier needs, for cubic interpolation to cover all of this extent.
  [[nodiscard]] Extent coarser() const;
};

/// Stores the layers' state on a coarse grid, and interpolates it so that the next finer grid can resume from it. The
/// interpolation is bicubic: first along the rows, and then across them.
class Tier {
 public:
  /// Prepares to store the state that `pass` leaves in `block`, for a new cell. The cell must keep to that block.
  void reset(const Program& program, const Pass& pass, Extent extent, Block& block);

  /// Stores the state of the block, which holds `rows` whole rows, starting at `row`.
  void keep(int row, int rows);

  /// Interpolates one layer's state into a block that holds whole rows of the grid `finer`.
  void resume(int layer_index, Extent finer, int row, int rows, Block& block);

 private:
  /// One plane of a layer's state, over the whole grid.
  struct Channel {
    Plane* plane = nullptr;  ///< The plane in the block.
    std::vector<double> samples;
    std::vector<double> widened;  ///< The samples interpolated along the rows only.
  };
  struct LayerChannels {
    std::vector<Channel> channels;  ///< It never shrinks, so the next cell allocates nothing.
    int used = 0;
    bool widened = false;
  };

  void widen(Simd simd, Channel& channel) const;

  std::vector<LayerChannels> layers_;
  Extent extent_;
};

}  // namespace stillpoint::engine::terrain

#pragma once

#include "base/space/region.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// A map of one signal, in colors that get lighter from the low end of a range to its high end.
struct SignalMap {
  Region region;
  int width = 0;
  int height = 0;
  Signal signal;
  Range range{};

  /// Returns the lowest and the highest value on a coarser grid over the region.
  [[nodiscard]] Range sampled_range(const Ground& ground) const;
  /// Draws whole rows, counted from the top, into `rgb` at three bytes a pixel.
  void draw_rows(const Ground& ground, int first_row, std::span<std::uint8_t> rgb) const;
};

}  // namespace stillpoint::engine

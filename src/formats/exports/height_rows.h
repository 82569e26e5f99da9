#pragma once

#include "formats/exports/job.h"
#include "formats/exports/journal.h"

namespace stillpoint::engine::tiles {

/// How many steps of about `resolution` meters a region has, east and north. Throws an `Error` past `most` either way.
glm::ivec2 steps_across(const Region& region, double resolution, int most, std::string_view mend);

/// A region's heights, on disk beside the output, so that their number is no matter and an interrupted export goes on.
class HeightRows {
 public:
  /// Fills the sites of a row from a column on. Any thread may call it, with a number of its own.
  using Place = std::function<void(int row, int column, int thread, std::span<Site> sites)>;

  /// Samples them, unless the disk has no room for them and `output_bytes`.
  HeightRows(const Job& job, const glm::ivec2& size, double output_bytes, const Place& place);
  /// With samples on the region's edges, and its northern row first.
  HeightRows(const Job& job, const glm::ivec2& size, double output_bytes);

  /// Whole rows.
  void read(int first, std::span<float> heights);
  [[nodiscard]] Range range();
  /// Once the output is there.
  void remove() { journal_.remove(); }

 private:
  glm::ivec2 size_;
  Journal journal_;
};

}  // namespace stillpoint::engine::tiles

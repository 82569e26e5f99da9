#pragma once

#include "formats/exports/job.h"
#include "formats/exports/journal.h"

namespace stillpoint::engine::tiles {

/// Returns how many steps of about `resolution` meters span a region to the east and to the north. If either count
/// exceeds `limit`, it throws an `Error` whose message ends with `advice`.
glm::ivec2 steps_across(const Region& region, double resolution, int limit, std::string_view advice);

/// A grid of sampled heights, stored in a journal beside the export's output. The grid may therefore be larger than
/// memory, and an interrupted export can resume.
class HeightRows {
 public:
  /// Fills `sites` with the sites of one row, starting at `column`. It is called concurrently, and `thread` is the
  /// caller's index in the pool.
  using Place = std::function<void(int row, int column, int thread, std::span<Site> sites)>;

  /// Samples the heights that the journal still lacks. It first throws an `Error` if the disk has no space for both the
  /// heights and `output_bytes`.
  HeightRows(const Job& job, const glm::ivec2& size, double output_bytes, const Place& place);
  /// Samples an even grid whose outermost samples lie on the region's edges. The northern row comes first.
  HeightRows(const Job& job, const glm::ivec2& size, double output_bytes);

  /// Fills `heights` with whole rows, starting at row `first`.
  void read(int first, std::span<float> heights);
  [[nodiscard]] Range range();
  /// Deletes the journal. Call this once the output has been committed.
  void remove() { journal_.remove(); }

 private:
  glm::ivec2 size_;
  Journal journal_;
};

}  // namespace stillpoint::engine::tiles

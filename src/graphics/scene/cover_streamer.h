#pragma once

#include <future>
#include <map>

#include "base/thread_pool.h"
#include "graphics/scene/cover_placement.h"
#include "graphics/scene/draw_list.h"
#include "ground/lod/frustum.h"

namespace stillpoint::engine {

/// Streams the ground cover around one eye. The executor places it one cell at a time.
///
/// The cover has four tiers. Each has a quarter of the density of the one before it, twice the range, and cells twice
/// as wide, so each costs the same. The tufts thin out with the square of the distance, and the vertex shader spreads
/// those that remain.
class CoverStreamer {
 public:
  CoverStreamer(Ground ground, Executor& executor);

  /// Fills `list.ground_cover`, and returns whether all of it has loaded. `seconds` is the time since the previous
  /// frame. A real-time frame never waits: a late chunk grows in instead.
  bool update(const Ground& ground, const Frustum& frustum, double seconds, DrawList& list);

 private:
  struct Chunk {
    std::optional<CoverChunk> data;
    std::future<CoverChunk> pending;
    glm::vec3 center{0.0F};  ///< An estimate of the offset from the eye, while it is wanted.
    bool stale = true;       ///< Whether it must be placed, because it is new or an edit has touched it.
    bool wanted = true;
    float growth = 0.0F;
  };

  void invalidate_edited(const Ground& ground);
  /// Adds the chunks that are in range, and drops the others. `range` is that of the first tier.
  void select_chunks(const Eye& eye, double range);
  /// Collects finished chunks and starts stale ones, nearest first. Returns whether nothing was left to load.
  bool request_chunks(const Frustum& frustum, const DrawList& list);
  void add_batches(const Frustum& frustum, double range, float growth_step, DrawList& list);

  Ground ground_;
  Executor& executor_;
  int level_ = 0;  ///< The cell level of the first tier.
  int side_ = 0;   ///< The number of slots along a side of a cell.
  std::map<Cell, Chunk> chunks_;
};

}  // namespace stillpoint::engine

#pragma once

#include <cmath>
#include <list>
#include <memory>
#include <unordered_map>

#include "base/job_runner.h"
#include "base/thread_pool.h"
#include "ground/lod/morph_extent.h"
#include "ground/mesh/patch.h"

namespace stillpoint::engine {

/// The parts of a patch. Each is null until it has been built.
struct Patch {
  std::shared_ptr<const PatchMesh> mesh;
  std::shared_ptr<const PatchTile> tile;
  std::shared_ptr<const MorphExtent> morph_extent;  ///< A root never morphs, and has no extent.
};

/// Builds the parts that a patch lacks.
struct PatchJob {
  using Result = Patch;

  Cell cell;
  Patch patch;  ///< The parts that already exist.
  bool with_tile = false;
  double priority = -HUGE_VAL;  ///< The highest priority of this frame's requests, which may be negative.
  std::shared_ptr<const Ground> ground;
  bool replaces = false;  ///< Whether the result takes the place of parts that are out of date.

  [[nodiscard]] Patch run() const;
};

/// Builds patches on worker threads in order of priority, and caches them within a memory budget. The root patches are
/// always present.
///
/// One thread uses the cache, in frames: `begin_frame`, any number of calls to `find` and `request`, and then
/// `end_frame`.
class PatchCache {
  struct Entry;

 public:
  /// Lets `find` skip the hash lookup for a patch that the previous frame also found.
  class Bookmark {
    friend PatchCache;
    Entry* entry_ = nullptr;
    std::uint64_t frame_ = 0;
  };

  PatchCache(const Ground& ground, Executor& executor, std::size_t budget,
             JobRunner<PatchJob> runner = run_here<PatchJob>);
  ~PatchCache();
  PatchCache(const PatchCache&) = delete;
  PatchCache& operator=(const PatchCache&) = delete;

  /// Switches to another snapshot of the same ground, and rebuilds only the patches that the changes touch. The old
  /// patches stay until all that are in use can be replaced in one frame, because a mix of old and new would have
  /// cracks. After strokes of a brush, only the meshes are awaited, and the far costlier tiles follow one by one.
  void follow(const Ground& ground);
  [[nodiscard]] bool changing() const { return next_ != shown_ || queued_ground_; }
  /// Returns the snapshot that the current patches were built from.
  [[nodiscard]] const Ground& ground() const { return *shown_; }

  /// Collects the patches that were finished since the last frame. It rethrows any exception from a worker.
  void begin_frame();
  /// Returns whatever parts of the patch exist. The patch and the reference stay valid through this frame.
  const Patch& find(const Cell& cell, Bookmark& bookmark);
  const Patch& find(const Cell& cell);
  /// Requests the parts that the patch lacks. Higher priorities go first. A request lapses unless the next frame
  /// repeats it.
  void request(const Cell& cell, bool with_tile, double priority);
  /// Starts the requests that fit in the budget, and evicts the least recently used patches to make room.
  void end_frame();

  /// Blocks until every queued patch has been built.
  void wait();

  void set_budget(std::size_t budget) { budget_ = budget; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Returns the memory that the last frame used and requested, as a fraction of the budget. Above 1, some requests
  /// were not started.
  [[nodiscard]] double pressure() const { return pressure_; }
  /// Returns how many patches the last frame lacked, plus one while the ground is changing.
  [[nodiscard]] int missing() const { return missing_; }
  /// Returns how many builds with a positive priority were still waiting for a thread when the frame began.
  [[nodiscard]] int overdue() const { return overdue_; }

 private:
  struct Entry {
    Patch patch;
    std::uint64_t last_frame = 0;
    std::size_t bytes = 0;             ///< The size of `patch`.
    bool stale = false;                ///< Whether `patch` is out of date in the next snapshot.
    std::uint64_t outdated_since = 0;  ///< The frame from which the tile has lagged behind the mesh, or zero.
    std::optional<std::list<Cell>::iterator> in_idle;
    Cell cell;
    Patch replacement;  ///< The patch that will replace a stale one.
  };
  using Job = PatchJob;
  struct BuildQueue;

  void store(const Cell& cell, const Patch& patch);
  void store_superseded(const Job& job);
  void use(Entry& entry);
  void drop(Cell cell);
  [[nodiscard]] bool is_changed(const Cell& cell) const;
  void begin_change();
  void finish_change();
  void evict_down_to(std::size_t bytes);

  std::shared_ptr<BuildQueue> builds_;  ///< The tasks share the queue, because they may outlive the cache.
  Executor& executor_;
  std::shared_ptr<const Ground> shown_;
  std::shared_ptr<const Ground> next_;  ///< This is the same as `shown_`, except during a change.
  /// The snapshot for the next change. A change never restarts, or a stream of edits would starve it.
  std::optional<Ground> queued_ground_;
  terrain::EditIndex changed_;  ///< Where `next_` differs from `shown_`.
  bool tiles_follow_ = false;   ///< Whether all of those are strokes.
  std::unordered_map<Cell, Entry, CellHash> entries_;
  std::vector<Entry*> used_;         ///< The entries used in this frame.
  std::vector<Entry*> used_before_;  ///< The entries used in the previous frame.
  std::list<Cell> idle_;             ///< All other cells except the roots, least recently used first.
  std::unordered_map<Cell, Job, CellHash> requests_;
  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::size_t frame_bytes_ = 0;
  std::uint64_t frame_ = 1;
  double pressure_ = 0.0;
  int missing_ = 0;
  int overdue_ = 0;
};

}  // namespace stillpoint::engine

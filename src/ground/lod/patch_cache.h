#pragma once

#include <list>
#include <memory>
#include <unordered_map>

#include "base/thread_pool.h"
#include "ground/lod/morph_extent.h"
#include "ground/mesh/patch.h"

namespace stillpoint::engine {

struct Patch {
  std::shared_ptr<const PatchMesh> mesh;  ///< Null until it is made.
  std::shared_ptr<const PatchTile> tile;
  std::shared_ptr<const MorphExtent> morph_extent;  ///< Of the mesh, but for a root's.
};

/// Makes patches on other threads, most needed first, and keeps them within a memory budget. One thread calls it, in
/// frames: `begin_frame`, any number of `find` and `request`, then `end_frame`. The roots are always there.
class PatchCache {
  struct Entry;

 public:
  /// Saves the search for a patch that the last frame found too.
  class Bookmark {
    friend PatchCache;
    Entry* entry_ = nullptr;
    std::uint64_t frame_ = 0;
  };

  PatchCache(const Ground& ground, Executor& executor, std::size_t budget);
  ~PatchCache();
  PatchCache(const PatchCache&) = delete;
  PatchCache& operator=(const PatchCache&) = delete;

  /// Goes over to the same ground with other edits, and makes again only the patches that those touch. The old ones
  /// stay until all of them that are in use can change in one frame: a mix of old and new would have cracks.
  void follow(const Ground& ground);
  [[nodiscard]] bool changing() const { return coming_ != shown_ || waiting_; }
  /// The one that the patches are of.
  [[nodiscard]] const Ground& ground() const { return *shown_; }

  /// Takes in what has been made since the last frame.
  void begin_frame();
  /// Keeps the patch through this frame, and the reference lasts as long.
  const Patch& find(const Cell& cell, Bookmark& bookmark);
  const Patch& find(const Cell& cell);
  /// Asks for what the patch lacks. A request lapses unless the next frame repeats it.
  void request(const Cell& cell, bool with_tile, double priority);
  /// Drops the least recently used patches that are over the budget, and starts the requests that fit it.
  void end_frame();

  /// Blocks until all that was started is made.
  void wait();

  void set_budget(std::size_t budget) { budget_ = budget; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// What the last frame used and asked for, over the budget. Above 1, some requests were not started.
  [[nodiscard]] double pressure() const { return pressure_; }
  /// How many patches the last frame lacked.
  [[nodiscard]] int missing() const { return missing_; }

 private:
  struct Entry {
    Patch patch;
    std::uint64_t last_frame = 0;
    std::size_t bytes = 0;  ///< Of that patch.
    bool stale = false;     ///< Of the ground that is on its way out.
    std::optional<std::list<Cell>::iterator> in_idle;
    Cell cell;
    Patch fresh;  ///< What will replace it.
  };
  struct Job {
    Cell cell;
    Patch patch;  ///< What there is so far.
    bool with_tile = false;
    double priority = 0.0;
    std::shared_ptr<const Ground> ground;
  };
  struct Workshop;

  void store(const Cell& cell, const Patch& patch);
  void use(Entry& entry);
  void drop(Cell cell);
  [[nodiscard]] bool is_touched(const Cell& cell) const;
  void begin_change();
  void finish_change();
  void evict_down_to(std::size_t bytes);

  std::shared_ptr<Workshop> workshop_;  ///< Shared with the tasks, which may outlive the cache.
  Executor& executor_;
  std::shared_ptr<const Ground> shown_;
  std::shared_ptr<const Ground> coming_;  ///< The same, but during a change.
  std::optional<Ground> waiting_;         ///< A change is never restarted, or a stream of edits would starve it.
  terrain::EditIndex changed_;
  std::unordered_map<Cell, Entry, CellHash> entries_;
  std::vector<Entry*> used_;  ///< In this frame, and in the last.
  std::vector<Entry*> used_before_;
  std::list<Cell> idle_;  ///< All the others but the roots, the longest unused first.
  std::unordered_map<Cell, Job, CellHash> requests_;
  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::size_t frame_bytes_ = 0;
  std::uint64_t frame_ = 1;
  double pressure_ = 0.0;
  int missing_ = 0;
};

}  // namespace stillpoint::engine

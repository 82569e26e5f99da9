#include "ground/lod/patch_cache.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "ground/lod/patch_reuse.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t mesh_bytes = (sizeof(Position) + sizeof(float)) * mesh_side * mesh_side;
constexpr std::size_t max_tile_bytes = (3 * sizeof(Texel) + sizeof(float)) * tile_side * tile_side;

/// An outdated tile comes after the meshes, and before any new tile. The finest and the longest outdated go first.
constexpr double outdated_priority = 1e12;

std::size_t bytes_of(const Patch& patch) {
  return (patch.mesh ? patch.mesh->bytes() : 0) + (patch.tile ? patch.tile->bytes() : 0);
}

}  // namespace

Patch PatchJob::run() const {
  Patch built = patch;
  if (!built.mesh) built.mesh = std::make_shared<PatchMesh>(build_patch_mesh(*ground, cell));
  if (!built.morph_extent) built.morph_extent = std::make_shared<MorphExtent>(*built.mesh);
  if (with_tile) built.tile = std::make_shared<PatchTile>(build_patch_tile(*ground, *built.mesh));
  return built;
}

/// The state that the cache shares with its tasks. `mutex` guards all of it.
struct PatchCache::BuildQueue : std::enable_shared_from_this<BuildQueue> {
  /// Runs one task, which builds whichever patch has the highest priority by the time that the task starts.
  void work() {
    std::unique_lock lock(mutex);
    --posted;
    if (queue.empty()) return;
    const Job job = std::move(queue.back());
    queue.pop_back();
    started.emplace(job.cell, job.with_tile);
    ++running;
    lock.unlock();
    runner(job, [self = shared_from_this(), job](Patch patch, const std::exception_ptr& error) {
      self->finish({job.cell, std::move(patch), job.with_tile, job.priority, job.ground}, error);
    });
  }

  void finish(Job job, const std::exception_ptr& error) {
    const std::scoped_lock lock(mutex);
    if (error) {
      failure = error;
    } else {
      finished.push_back(std::move(job));
    }
    if (--running == 0 && queue.empty()) idle.notify_all();
  }

  JobRunner<PatchJob> runner;
  std::mutex mutex;
  std::condition_variable idle;
  std::vector<Job> queue;  ///< The job with the highest priority is last.
  /// The cells that have been started but not collected, and whether each includes a tile.
  std::unordered_map<Cell, bool, CellHash> started;
  std::vector<Job> finished;
  std::exception_ptr failure;
  std::size_t posted = 0;  ///< The number of tasks that were posted and have not begun.
  int running = 0;
};

PatchCache::PatchCache(const Ground& ground, Executor& executor, std::size_t budget, JobRunner<PatchJob> runner)
    : builds_(std::make_shared<BuildQueue>()),
      executor_(executor),
      shown_(std::make_shared<Ground>(ground)),
      next_(shown_),
      changed_(ground.shape()),
      budget_(budget) {
  builds_->runner = std::move(runner);
  for (int face = 0; face < ground.shape().faces(); ++face) {
    const auto mesh = std::make_shared<const PatchMesh>(build_patch_mesh(ground, Cell{face}));
    store(mesh->cell, {mesh, std::make_shared<PatchTile>(build_patch_tile(ground, *mesh))});
  }
}

PatchCache::~PatchCache() {
  const std::scoped_lock lock(builds_->mutex);
  builds_->queue.clear();
}

void PatchCache::store(const Cell& cell, const Patch& patch) {
  Entry& entry = entries_[cell];
  Patch& kept = entry.stale ? entry.replacement : entry.patch;
  bytes_ += bytes_of(patch) - bytes_of(kept);
  kept = patch;
  if (!entry.stale) entry.outdated_since = 0;
  entry.cell = cell;
  entry.bytes = bytes_of(entry.patch);
  use(entry);
}

/// During a drag, a tile may be overtaken by the next stroke before it is done. It is still better than an older one.
void PatchCache::store_superseded(const Job& job) {
  const auto found = entries_.find(job.cell);
  if (found == entries_.end() || found->second.outdated_since == 0 || !job.patch.tile) return;
  Entry& entry = found->second;
  const auto tile = std::make_shared<PatchTile>(*job.patch.tile);
  for (int quadrant = 0; quadrant < 4; ++quadrant) tile->bounds[quadrant].include(entry.patch.tile->bounds[quadrant]);
  entry.patch.tile = tile;
  bytes_ += bytes_of(entry.patch) - entry.bytes;
  entry.bytes = bytes_of(entry.patch);
  entry.outdated_since = frame_;
}

void PatchCache::use(Entry& entry) {
  if (std::exchange(entry.last_frame, frame_) == frame_) return;
  used_.push_back(&entry);
  if (entry.in_idle) idle_.erase(*entry.in_idle);
  entry.in_idle.reset();
}

void PatchCache::drop(Cell cell) {
  const auto node = entries_.extract(cell);
  const Entry& entry = node.mapped();
  bytes_ -= entry.bytes + bytes_of(entry.replacement);
  if (entry.in_idle) idle_.erase(*entry.in_idle);
}

void PatchCache::follow(const Ground& ground) { queued_ground_ = ground; }

bool PatchCache::is_changed(const Cell& cell) const {
  return !changed_.empty() && alters_patch(shown_->shape(), changed_, cell);
}

void PatchCache::begin_change() {
  if (!queued_ground_ || next_ != shown_) return;
  changed_ = queued_ground_->differences(*shown_);
  if (!changed_.empty()) {
    next_ = std::make_shared<Ground>(std::move(*queued_ground_));
    tiles_follow_ =
        std::ranges::none_of(changed_.edits(), [](const auto& edit) { return edit->kind == EditKind::flatten; });
    for (auto& [cell, entry] : entries_) {
      if (!changed_.meets(terrain::Area::around(shown_->shape(), cell))) continue;
      entry.stale = is_changed(cell);
      if (!entry.stale && entry.patch.tile) entry.patch.tile = with_edit_error(*next_, entry.patch.tile);
    }
  }
  queued_ground_.reset();
}

/// Swaps in all of the replacements at once, if every stale patch that is in use has one.
void PatchCache::finish_change() {
  const auto replaced = [this](const Entry& entry) {
    return entry.replacement.mesh && (entry.replacement.tile || !entry.patch.tile || tiles_follow_);
  };
  for (const auto& [cell, entry] : entries_) {
    if (entry.stale && (entry.last_frame == frame_ || cell.level == 0) && !replaced(entry)) return;
  }
  std::vector<Cell> emptied;
  for (auto& [cell, entry] : entries_) {
    if (!std::exchange(entry.stale, false)) continue;
    bytes_ -= entry.bytes;
    if (entry.replacement.mesh && !entry.replacement.tile && entry.patch.tile) {
      entry.replacement.tile = with_room_for(shown_->shape(), changed_, *entry.patch.tile);
      bytes_ += entry.replacement.tile->bytes();
      if (entry.outdated_since == 0) entry.outdated_since = frame_;
    } else {
      entry.outdated_since = 0;
    }
    entry.patch = std::exchange(entry.replacement, {});
    entry.bytes = bytes_of(entry.patch);
    if (!entry.patch.mesh) emptied.push_back(cell);
  }
  for (const Cell& cell : emptied) drop(cell);
  shown_ = next_;
  changed_ = terrain::EditIndex(shown_->shape());
}

void PatchCache::begin_frame() {
  const std::scoped_lock lock(builds_->mutex);
  if (builds_->failure) std::rethrow_exception(builds_->failure);
  for (const Job& job : std::exchange(builds_->finished, {})) {
    // If the stale patch was evicted meanwhile, its replacement would appear among old patches, so it is discarded.
    const bool early = !entries_.contains(job.cell) && is_changed(job.cell);
    if (job.ground == next_ && !early) store(job.cell, job.patch);
    if (job.ground != next_) store_superseded(job);
    builds_->started.erase(job.cell);
  }
  overdue_ = static_cast<int>(std::ranges::count_if(builds_->queue, [](const Job& job) { return job.priority > 0.0; }));
  begin_change();
  if (next_ != shown_) finish_change();
  ++frame_;
  frame_bytes_ = 0;
  used_before_.swap(used_);
}

const Patch& PatchCache::find(const Cell& cell) {
  Bookmark none;
  return find(cell, none);
}

const Patch& PatchCache::find(const Cell& cell, Bookmark& bookmark) {
  static const Patch none;
  if (std::exchange(bookmark.frame_, frame_) + 1 < frame_ || bookmark.entry_ == nullptr) {
    const auto found = entries_.find(cell);
    bookmark.entry_ = found == entries_.end() ? nullptr : &found->second;
  }
  if (bookmark.entry_ == nullptr) return none;
  Entry& entry = *bookmark.entry_;
  if (entry.last_frame != frame_) frame_bytes_ += entry.bytes;
  use(entry);
  if (entry.stale && !entry.replacement.mesh)
    requests_[cell] = {cell, {}, entry.patch.tile != nullptr && !tiles_follow_, HUGE_VAL, next_, true};
  // No tile is begun during a change, because its meshes would have to wait for it.
  if (entry.outdated_since != 0 && next_ == shown_) {
    const double priority = outdated_priority + cell.level + 0.1 * static_cast<double>(frame_ - entry.outdated_since);
    requests_[cell] = {cell, {entry.patch.mesh, nullptr, entry.patch.morph_extent}, true, priority, next_, true};
  }
  return entry.patch;
}

void PatchCache::request(const Cell& cell, bool with_tile, double priority) {
  const Patch& patch = find(cell);
  if (patch.mesh && (patch.tile || !with_tile)) return;
  if (is_changed(cell)) return;
  Job& job = requests_[cell];
  job = {cell, patch, job.with_tile || with_tile, std::max(job.priority, priority), next_};
}

void PatchCache::evict_down_to(std::size_t bytes) {
  for (Entry* entry : used_before_) {
    if (entry->last_frame != frame_ && entry->cell.level > 0) entry->in_idle = idle_.insert(idle_.end(), entry->cell);
  }
  used_before_.clear();
  while (!idle_.empty() && bytes_ > bytes) drop(idle_.front());
}

void PatchCache::end_frame() {
  std::vector<Job> jobs;
  jobs.reserve(requests_.size());
  for (auto& [cell, job] : std::exchange(requests_, {})) jobs.push_back(std::move(job));
  std::ranges::sort(jobs, {}, [](const Job& job) { return std::pair(-job.priority, job.cell); });
  missing_ = static_cast<int>(jobs.size()) + (changing() ? 1 : 0);

  std::size_t reserved = 0;
  std::size_t deferred = 0;
  std::size_t new_tasks = 0;
  {
    BuildQueue& builds = *builds_;
    const std::scoped_lock lock(builds.mutex);
    for (const auto& [cell, with_tile] : builds.started) reserved += mesh_bytes + (with_tile ? max_tile_bytes : 0);
    builds.queue.clear();
    for (Job& job : jobs) {
      if (builds.started.contains(job.cell)) continue;
      const std::size_t cost = (job.patch.mesh ? 0 : mesh_bytes) + (job.with_tile ? max_tile_bytes : 0);
      // A replacement frees as much memory as it takes, and a change cannot finish without it, so it ignores the
      // budget.
      const bool fits = job.replaces || (deferred == 0 && frame_bytes_ + reserved + cost <= budget_);
      if (!job.replaces) (fits ? reserved : deferred) += cost;
      if (fits) builds.queue.push_back(std::move(job));
    }
    std::reverse(builds.queue.begin(), builds.queue.end());
    new_tasks = builds.queue.size() - std::min(builds.posted, builds.queue.size());
    builds.posted += new_tasks;
  }
  pressure_ = static_cast<double>(frame_bytes_ + reserved + deferred) / static_cast<double>(budget_);
  evict_down_to(budget_ - std::min(reserved, budget_));
  for (; new_tasks > 0; --new_tasks) executor_.post([builds = builds_] { builds->work(); });
}

void PatchCache::wait() {
  std::unique_lock lock(builds_->mutex);
  builds_->idle.wait(lock, [this] { return builds_->running == 0 && builds_->queue.empty(); });
}

}  // namespace stillpoint::engine

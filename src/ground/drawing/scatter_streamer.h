#pragma once

#include <future>
#include <map>

#include "base/job_runner.h"
#include "base/thread_pool.h"
#include "ground/drawing/instances.h"
#include "ground/ground.h"
#include "ground/lod/frustum.h"
#include "ground/lod/selection.h"

namespace stillpoint::engine {

/// The instances of one rule and one tier in one cell, sorted by range with the longest first.
struct ScatterChunk {
  Position anchor;
  float radius = 0.0F;
  float largest = 0.0F;
  std::vector<Instance> instances;
  std::vector<std::uint8_t> variants;
};

/// Generates a chunk.
struct ScatterJob {
  using Result = ScatterChunk;

  Ground ground;
  int rule = 0;
  Cell cell;
  int tier = 0;
  int tiers = 0;

  [[nodiscard]] ScatterChunk run() const;
};

/// Names a built-in model by its kind, or a world's own by its rule.
struct ScatterModelId {
  ScatterKind kind = ScatterKind::rock;
  int rule = -1;  ///< It is negative unless the kind is `model`.
  int variant = 0;

  friend auto operator<=>(const ScatterModelId&, const ScatterModelId&) = default;
};

/// One frame of scatter: what it is chosen for, and what was chosen.
struct ScatterList {
  const Eye& eye;
  const Selection& terrain;
  bool realtime = false;  ///< Whether more frames follow, so that this one must not wait.
  std::vector<InstanceBatch> batches{};
  std::vector<ScatterModelId> models{};  ///< The model of each batch.
  int scattered = 0;                     ///< The number of instances in view.
};

/// Streams the rocks and plants around one eye on one body. The executor generates them one chunk at a time.
///
/// An instance's draw range is inversely proportional to the square root of its rank, so a forest thins with distance
/// and boulders stay visible farther than stones. The ranks are divided into tiers, and a chunk holds one tier of one
/// cell. Each tier has a quarter of the density of the tier before it, twice the range, and cells twice as wide.
///
/// The ranges grow with the focal length, so an instance appears at the same size in pixels through any lens. Chunks
/// are kept all around the eye as far as an ordinary lens needs, and beyond that only in view.
class ScatterStreamer {
 public:
  /// `range_factor` multiplies the distances to which instances are drawn.
  ScatterStreamer(Ground ground, Executor& executor, double range_factor = 1.0,
                  JobRunner<ScatterJob> runner = run_here<ScatterJob>);

  /// Adds batches for `list.eye`, and returns whether every needed chunk has loaded. A real-time frame never waits: a
  /// late chunk grows in instead. `seconds` is the time since the previous frame.
  bool update(const Ground& ground, const Frustum& frustum, double seconds, ScatterList& list);
  /// Returns whether the instances of some chunk had not reached their full size in the last frame.
  [[nodiscard]] bool is_growing() const;

 private:
  struct Chunk {
    Position center;  ///< An estimate, which uses the height of the ground under the eye.
    double radius = 0.0;
    std::shared_ptr<const ScatterChunk> data;
    std::future<ScatterChunk> pending;
    bool stale = true;  ///< Whether the chunk must be generated, because it is new or an edit has touched it.
    bool wanted = true;
    float growth = 0.0F;
  };
  struct RuleState {
    std::vector<std::shared_ptr<const Model>> models;
    ScatterModelId id;  ///< That of the first variant.
    double largest = 0.0;
    int tiers = 0;
    int level = 0;       ///< The cell level of the first tier.
    double range = 0.0;  ///< The draw range of the highest rank at the reference focal length, in meters.
    std::optional<Eye> selected_from;
    double max_range = HUGE_VAL;  ///< A longer range than this would have needed too many chunks.
    double selected_range = 0.0;
    std::map<Cell, Chunk> chunks;
  };

  /// Switches to a new snapshot of the ground, and marks the chunks that its edits touch as stale.
  void invalidate_edited(const Ground& ground);
  /// Adds the chunks that are in range and drops the others. It does nothing until the eye has moved a tenth of the
  /// range, the range has grown, or a long lens has turned.
  void select_chunks(RuleState& state, const Eye& eye) const;
  /// Marks the chunks within `range` as wanted. Returns false, and gives up, if there are too many.
  bool mark_chunks(RuleState& state, const Eye& eye, double range) const;
  /// Collects finished chunks and starts stale ones, nearest first. Returns whether nothing was left to load.
  bool request_chunks(const Frustum& frustum, double seconds, const ScatterList& list);
  /// Skips instances that would float above the `lagging` patches, or sink into them.
  void add_batches(RuleState& state, const Frustum& frustum, float growth_step,
                   std::span<const DrawnPatch* const> lagging, ScatterList& list) const;

  Ground ground_;
  Executor& executor_;
  JobRunner<ScatterJob> runner_;
  std::vector<RuleState> rules_;  ///< One entry for each scatter rule.
  double range_scale_ = 0.0;      ///< Multiplies all draw ranges, according to the focal length.
};

}  // namespace stillpoint::engine

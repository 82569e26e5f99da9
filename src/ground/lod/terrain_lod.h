#pragma once

#include <cstdint>

#include "ground/lod/eye.h"
#include "ground/lod/jump_detector.h"
#include "ground/lod/lod_options.h"
#include "ground/lod/patch_cache.h"
#include "ground/lod/quadtree.h"
#include "ground/lod/selection.h"
#include "ground/lod/skyline.h"

namespace stillpoint::engine {

/// Chooses the patches of one body for a moving eye. One thread uses it, and the executor builds the patches.
///
/// Patches normally morph in too slowly to be seen. That pace could never make up a large deficit, so the view catches
/// up at the start, after a jump, and whenever the drawn ground falls far behind the eye. While it catches up, each
/// patch is shown as soon as it is built.
class TerrainLod {
 public:
  TerrainLod(const Ground& ground, Executor& executor, const LodOptions& options = {},
             JobRunner<PatchJob> runner = run_here<PatchJob>);

  /// Switches to another snapshot of the same ground. Frames show it once all the patches that it changes have been
  /// rebuilt.
  void follow(const Ground& ground) { cache_.follow(ground); }

  /// Selects the patches for one frame, `seconds` after the last. It never waits: a parent is drawn until its children
  /// are built. If the eye's position is a prediction, `uncertainty` is its possible error in meters.
  Selection update(const Eye& eye, double seconds, double uncertainty = 0.0);

  /// Waits for every patch that a still image needs. The result does not depend on earlier frames.
  Selection settle(const Eye& eye) { return build(eye, false); }
  /// Waits for every patch that a moving eye needs here, so that `update` has nothing to add until the eye moves or
  /// turns.
  Selection start_at(const Eye& eye) { return build(eye, true); }

  /// Makes the view catch up, as it does after a jump.
  void cut() { catching_up_ = true; }

  void set_budget(std::size_t bytes) { cache_.set_budget(bytes); }
  [[nodiscard]] std::size_t bytes() const { return cache_.bytes(); }

 private:
  class Frame;

  enum class Visibility : std::uint8_t { visible, beyond_horizon, outside_view };

  /// The evaluation of a cell for the latest eye, with copies of the values that each frame needs from the cell's
  /// patch.
  struct Node {
    std::uint64_t frame = 0;
    PatchCache::Bookmark bookmark;
    const Patch* patch = nullptr;
    const Node* parent = nullptr;
    Visibility visibility = Visibility::visible;
    double distance = 0.0;
    /// The error divided by the allowed error. A cell that has no tile, or is not being refined, inherits its parent's.
    double error_ratio = 0.0;
    bool wants_split = false;  ///< Whether this cell and all of its ancestors are too coarse.

    const PatchTile* tile = nullptr;  ///< The tile that `error` and `child_bounds` were copied from.
    double error = 0.0;
    std::array<Range, 4> child_bounds;
    const PatchMesh* mesh = nullptr;  ///< The mesh that `sampled` and `box` were computed from.
    Range sampled = Range::none();

    Range bounds = Range::none();  ///< Bounds on the height of all the ground in the cell.
    Box bounds_box;
    Box box;  ///< The bounding box of the mesh.
  };

  /// Limits on how much may change in one frame. The defaults let everything change at once.
  struct Pace {
    double morph_step = 1.0;
    double max_pixels = HUGE_VAL;  ///< The farthest that a morph may move any vertex on the screen.
    double splits = HUGE_VAL;
    double uncertainty = 0.0;
  };
  Selection step(const Eye& eye, const Pace& pace, bool moving);
  Selection build(const Eye& eye, bool moving);
  /// Coarsens the view while it is over the memory budget, and refines it again when there is room. `rate`, from 0 to
  /// 1, scales the adjustment.
  void fit_budget(double rate);

  Shape shape_;
  LodOptions options_;
  PatchCache cache_;
  Quadtree tree_;
  CellMap<double> tile_morphs_;  ///< The fade-in of each tile that arrived later than its mesh.
  CellMap<std::unique_ptr<Node>> nodes_;
  std::uint64_t frame_ = 0;
  double error_scale_ = 1.0;      ///< The factor by which the memory budget has raised the allowed error.
  double offscreen_scale_ = 1.0;  ///< An additional factor on the allowed error of ground that is out of view.
  double haste_ = 1.0;  ///< The factor on the error at which a cell splits, which is above 1 while builds are overdue.
  bool catching_up_ = true;
  JumpDetector jumps_;
  Position last_position_;
  double clearance_ = 0.0;  ///< The distance from the last eye to the nearest patch.
  /// Only a still image has a skyline, because a moving eye may cross a ridge at any moment.
  std::optional<Skyline> skyline_;
};

}  // namespace stillpoint::engine

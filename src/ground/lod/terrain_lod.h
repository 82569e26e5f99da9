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

/// Chooses the patches of one body for a moving eye.
///
/// Patches normally morph in, too slowly to be seen. That pace could never make up a large deficit, so at the start,
/// after a jump, and whenever the drawn ground falls far behind the eye, the view catches up: each patch is shown as
/// soon as it is made.
class TerrainLod {
 public:
  TerrainLod(const Ground& ground, Executor& executor, const LodOptions& options = {});

  /// The frames to come show the same ground with other edits, as soon as all the patches that those touch are made.
  void follow(const Ground& ground) { cache_.follow(ground); }

  /// One frame, `seconds` after the last. It never waits: a parent is drawn until its children are made. An eye that is
  /// foretold may be `doubt` meters off.
  Selection update(const Eye& eye, double seconds, double doubt = 0.0);

  /// Waits for all that a still picture needs. The result does not depend on earlier frames.
  Selection settle(const Eye& eye) { return build(eye, false); }
  /// Waits for all that a moving eye needs here, so that `update` has nothing to add until the eye moves or turns.
  Selection start_at(const Eye& eye) { return build(eye, true); }

  /// Has the view catch up, as after a jump.
  void cut() { catching_up_ = true; }

  void set_budget(std::size_t bytes) { cache_.set_budget(bytes); }
  [[nodiscard]] std::size_t bytes() const { return cache_.bytes(); }

 private:
  class Frame;

  enum class Sight : std::uint8_t { visible, beyond_horizon, outside_view };

  /// What the last eye made of a cell, and all that a frame needs to know of its patch.
  struct Node {
    std::uint64_t frame = 0;
    PatchCache::Bookmark bookmark;
    const Patch* patch = nullptr;
    const Node* parent = nullptr;
    Sight sight = Sight::visible;
    double distance = 0.0;
    double need = 0.0;         ///< Its error over the allowed error; its parent's while it has no tile, or is hidden.
    bool wants_split = false;  ///< Whether it is too coarse, and so are all of its ancestors.

    const PatchTile* tile = nullptr;  ///< That these are of.
    double error = 0.0;
    std::array<Range, 4> child_bounds;
    const PatchMesh* mesh = nullptr;  ///< And this.
    Range sampled = Range::none();

    Range bounds = Range::none();  ///< Of all its ground.
    Box bounds_box;
    Box box;  ///< Around its mesh.
  };

  /// How much may change in a frame. By default, all at once.
  struct Pace {
    double morph_step = 1.0;
    double max_pixels = HUGE_VAL;  ///< Of any vertex's morph.
    double splits = HUGE_VAL;
    double doubt = 0.0;
  };
  Selection step(const Eye& eye, const Pace& pace, bool moving);
  Selection build(const Eye& eye, bool moving);
  /// Coarsens the view while it is over the memory budget, and refines it again when there is room. `rate` is up to 1.
  void fit_budget(double rate);

  Shape shape_;
  LodOptions options_;
  PatchCache cache_;
  Quadtree tree_;
  CellMap<double> tile_morphs_;  ///< Of tiles that came later than their meshes.
  CellMap<std::unique_ptr<Node>> nodes_;
  std::uint64_t frame_ = 0;
  double relaxed_ = 1.0;
  double surroundings_ = 1.0;  ///< The further factor on the allowed error of the ground that is out of view.
  bool catching_up_ = true;
  JumpDetector jumps_;
  Position last_position_;
  double clearance_ = 0.0;          ///< From the last eye to the nearest patch.
  std::optional<Skyline> skyline_;  ///< Only for stills: a moving eye may cross a ridge at any moment.
};

}  // namespace stillpoint::engine

#include "ground/lod/terrain_lod.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "ground/lod/distance_rule.h"
#include "ground/lod/frustum.h"
#include "ground/lod/horizon.h"
#include "ground/water/water.h"

namespace stillpoint::engine {
namespace {

/// Within `underfoot` meters of the eye, the vertical error is at most `underfoot_error` meters per allowed pixel of
/// error, however small the image is.
constexpr double underfoot = 2.5;
constexpr double underfoot_error = 0.005;
/// The largest size of a texel on the screen, as a multiple of the allowed error.
constexpr double texel_errors = 1.1;
/// A split cell merges only when its error is this factor below the threshold for splitting, so that a swaying eye does
/// not keep it morphing.
constexpr double hysteresis = 1.15;
/// The sea hides the shading of ground that is more than this many meters deep.
constexpr double opaque_depth = 150.0;
/// Ground that the skyline hides may be this many times as coarse.
constexpr double behind_ridge = 4.0;
/// The distance rule's finest patches are at most this wide, which puts their vertices under a meter apart.
constexpr double finest_tier_width = 32.0;
constexpr double max_error_scale = 1e9;
/// A vertex morphs by at most this many pixels per frame. Staying under half a pixel leaves room for its speed to grow
/// during the frame.
constexpr double morph_pixels = 0.45;
/// Frames that are more than this many seconds apart may morph by proportionally more. Otherwise a slow renderer's
/// ground would never catch up with its eye.
constexpr double slow_frame = 1.0 / 20;
/// The longest morph, in frames. Only ground that sweeps right past the eye would need more.
constexpr double max_morph_frames = 600.0;
/// Each split gives the host four patches to upload, so splits are spread over frames.
constexpr double splits_per_second = 130.0;
/// A moving eye may turn at any moment, so the ground out of view is refined too, to this many times the allowed error.
/// That takes about half as many patches per degree of the horizon.
constexpr double min_offscreen_scale = 1.5;
/// At this factor, the ground out of view is no longer refined. The memory budget raises the factor to this limit
/// before it coarsens the ground in view.
constexpr double max_offscreen_scale = 32.0;
/// Both thresholds are multiples of the allowed error. A patch past the first is visibly too coarse, and a patch past
/// the second makes the view catch up.
constexpr double visible_lag = 3.0;
constexpr double catch_up_lag = 24.0;
/// The test for catching up treats a patch as no nearer than the distance that the eye travels in this many frames.
constexpr double passing_frames = 120.0;
/// A moving view is never complete, so it stops catching up at this coarseness.
constexpr double caught_up = 2.0;
/// Meshes go first, because a split waits for the meshes of all four children, in view or not, and a mesh is quick to
/// build.
constexpr double mesh_priority = 1e30;
/// While more than this many builds are overdue, a new split needs a larger error, up to `max_haste` times the allowed
/// one. Otherwise the builds for splits that barely matter would starve those that a large error is waiting for.
constexpr int max_overdue = 8;
constexpr double max_haste = 4.0;
/// That factor changes by this fraction of itself in a second.
constexpr double haste_rate = 1.0;

DistanceRule distance_rule(const Shape& shape, double view_distance) {
  DistanceRule rule{view_distance};
  while (rule.finest_level < finest_level(shape) && shape.cell_width(rule.finest_level) > finest_tier_width) {
    ++rule.finest_level;
  }
  return rule;
}

/// Returns the initial factor on the allowed error. A view distance far beyond the memory budget starts out shortened,
/// so that the cache is not filled again and again while the factor converges.
double initial_error_scale(const Shape& shape, const LodOptions& options) {
  if (options.rule != LodOptions::Rule::distance) return 1.0;
  const DistanceRule rule = distance_rule(shape, options.view_distance);
  const double widths = rule.view_distance / shape.cell_width(rule.finest_level);
  constexpr double patch_bytes = 150e3;
  if (std::ldexp(patch_bytes * 8.0, 2 * rule.finest_level) < static_cast<double>(options.memory_budget)) return 1.0;
  return std::max(
      widths * std::sqrt(3.0 * rule.finest_level * patch_bytes / static_cast<double>(options.memory_budget)), 1.0);
}

}  // namespace

/// Evaluates each cell once for one eye, and answers the quadtree's questions from the results.
class TerrainLod::Frame : public Refiner {
 public:
  Frame(TerrainLod& lod, const Eye& eye, const Pace& pace, bool moving)
      : lod_(lod),
        shape_(lod.shape_),
        eye_(eye),
        frustum_(eye),
        horizon_(shape_, lod.cache_.ground().height_bounds().low, eye.position),
        rule_(distance_rule(shape_, lod.options_.view_distance)),
        focal_length_(eye.lens.focal_length()),
        finest_level_(finest_level(shape_)),
        pace_(pace),
        hidden_splits_(pace.splits),
        moving_(moving),
        refines_offscreen_(moving && lod.offscreen_scale_ < max_offscreen_scale) {}

  bool wants_split(const Cell& cell) override { return evaluate(cell).wants_split; }

  bool children_ready(const Cell& cell) override {
    bool ready = true;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      const Node& child = evaluate(cell.child(quadrant));
      ready &= child.visibility == Visibility::visible ? child.patch->tile != nullptr : child.patch->mesh != nullptr;
    }
    return ready;
  }

  bool may_split(const Cell& cell) override {
    return --(evaluate(cell).visibility == Visibility::visible ? pace_.splits : hidden_splits_) >= 0.0;
  }

  double max_morph_step(const Cell& cell, double morph) override {
    double pixels = 0.0;
    for (int quadrant = 0; quadrant < 4 && pace_.max_pixels < HUGE_VAL; ++quadrant) {
      const Node& child = evaluate(cell.child(quadrant));
      if (child.visibility != Visibility::visible || !child.patch->morph_extent) continue;
      pixels = std::max(
          pixels, child.patch->morph_extent->pixels(*child.patch->mesh, morph, eye_, frustum_, pace_.uncertainty));
    }
    return pixels <= pace_.max_pixels ? 1.0 : std::max(pace_.max_pixels / pixels, 1.0 / max_morph_frames);
  }

  /// Culls the tree's leaves, and returns the rest in drawing order.
  Selection select() {
    Selection selection;
    CellMap<double> tile_morphs;
    // The leaves are sorted by distance, and then by cell.
    std::vector<std::tuple<double, Cell, const Node*>> leaves;
    leaves.reserve(lod_.nodes_.size());
    lod_.clearance_ = HUGE_VAL;
    lod_.tree_.for_each_cell([&](const Cell& cell) {
      const Node& node = evaluate(cell);
      if (lod_.tree_.is_split(cell)) return;
      lod_.clearance_ = std::min(lod_.clearance_, node.distance);
      if (node.visibility == Visibility::visible && (node.wants_split || (!node.tile && node.parent->wants_split)))
        selection.coarseness = std::max(selection.coarseness, coarseness_of(node));
      const Visibility visibility =
          node.visibility != Visibility::visible ? node.visibility : classify(node.box, node.sampled.high);
      if (visibility == Visibility::visible || !lod_.options_.cull) {
        leaves.emplace_back(node.distance, cell, &node);
        return;
      }
      ++(visibility == Visibility::beyond_horizon ? selection.culled_horizon : selection.culled_view);
    });
    std::ranges::sort(leaves);
    selection.patches.reserve(leaves.size());
    for (const auto& [distance, cell, leaf] : leaves) {
      const Node& node = *leaf;
      DrawnPatch drawn{
          .mesh = node.patch->mesh, .stitch = lod_.tree_.stitch(cell), .box = node.box, .highest = node.sampled.high};
      drawn.lag = lag_of(node, drawn.stitch.morph);
      const Node& tiled = nearest_tiled(&node);
      drawn.tile = tiled.patch->tile;
      drawn.coarser_tile = nearest_tiled(tiled.parent != nullptr ? tiled.parent : &tiled).patch->tile;
      if (node.patch->tile) {
        const double* late = lod_.tile_morphs_.find(cell);
        const double morph = late == nullptr ? 1.0 : *late + pace_.morph_step;
        if (morph < 1.0) tile_morphs[cell] = morph;
        drawn.tile_morph = std::min(drawn.stitch.morph, static_cast<float>(morph));
      } else if (node.visibility == Visibility::visible) {
        tile_morphs[cell] = 0.0;
      }
      selection.triangles += drawn.stitch.triangles();
      selection.patches.push_back(std::move(drawn));
    }
    lod_.tile_morphs_ = std::move(tile_morphs);
    return selection;
  }

  /// Returns whether morphing would take too long to correct the drawn ground, or has left the eye under it. Call it
  /// after `select`.
  bool is_far_behind() {
    if (worst_lag_ > catch_up_lag) return true;
    const Location below = shape_.locate(eye_.position);
    if (!shape_.contains(below.site)) return false;
    const Cell leaf = lod_.tree_.leaf_over(shape_.cell(below.site, Cell::max_level));
    const Node& node = evaluate(leaf);
    const Stitch stitch = lod_.tree_.stitch(leaf);
    return (node.wants_split || stitch.morph < 1.0F) && is_under_patch(shape_, *node.mesh, stitch, below);
  }

 private:
  /// An eye inside a patch's box gives the patch a huge error ratio, which says nothing about how many levels are
  /// missing. A large ratio is therefore scaled as if the eye were a meter away.
  [[nodiscard]] double coarseness_of(const Node& node) const {
    const double error_ratio = node.error_ratio / lod_.error_scale_;
    return std::max(error_ratio * std::min(node.distance, 1.0), std::min(error_ratio, 4.0));
  }

  /// Returns the value of `DrawnPatch::lag`, and updates `worst_lag_`.
  double lag_of(const Node& node, double morph) {
    if (node.visibility != Visibility::visible || (!node.wants_split && morph == 1.0)) return 0.0;
    const double error =
        glm::mix(nearest_tiled(node.parent != nullptr ? node.parent : &node).error, nearest_tiled(&node).error, morph);
    const double lag_at_one_meter = error * focal_length_ / lod_.options_.pixel_error / lod_.error_scale_;
    const double distance = std::max(node.distance, underfoot);
    // Ground that a fast eye is about to leave behind is not worth a visible pop.
    worst_lag_ =
        std::max(worst_lag_, lag_at_one_meter / std::max(distance, passing_frames * lod_.jumps_.recent_step()));
    return lag_at_one_meter / distance > visible_lag ? error : 0.0;
  }

  [[nodiscard]] bool is_too_coarse(const Cell& cell, const Node& node) const {
    if (cell.level >= finest_level_) return false;
    const double leeway = (!moving_                    ? 1.0
                           : lod_.tree_.is_split(cell) ? hysteresis
                                                       : 1.0 / lod_.haste_) /
                          lod_.error_scale_;
    const LodOptions& options = lod_.options_;
    if (options.rule == LodOptions::Rule::distance) return rule_.splits(cell.level, node.distance / leeway);
    return node.error_ratio * leeway > 1.0;
  }

  [[nodiscard]] Visibility classify(const Box& box, double highest) const {
    if (horizon_.hides(box, highest)) return Visibility::beyond_horizon;
    return frustum_.excludes(box) ? Visibility::outside_view : Visibility::visible;
  }

  /// Evaluates a cell on its first use in this frame, and requests any parts that its patch lacks.
  const Node& evaluate(const Cell& cell) {
    std::unique_ptr<Node>& slot = lod_.nodes_[cell];
    if (!slot) slot = std::make_unique<Node>();
    Node& node = *slot;
    if (std::exchange(node.frame, lod_.frame_) == lod_.frame_) return node;
    node.patch = &lod_.cache_.find(cell, node.bookmark);
    refresh_copies(cell, node);
    Range bounds = lod_.cache_.ground().height_bounds();
    node.visibility = Visibility::visible;
    node.error_ratio = 0.0;
    if (cell.level > 0) {
      node.parent = &evaluate(cell.parent());
      bounds = node.parent->tile != nullptr ? node.parent->child_bounds[cell.quadrant()] : node.parent->bounds;
      node.visibility = node.parent->visibility;
      node.error_ratio = node.parent->error_ratio;
    }
    if (bounds.low != node.bounds.low || bounds.high != node.bounds.high)
      node.bounds_box = Box::around(shape_, cell, node.bounds = bounds);
    const bool parent_splits = cell.level == 0 || node.parent->wants_split;
    const bool refine_offscreen = refines_offscreen_ && parent_splits;
    if (node.visibility == Visibility::visible) {
      node.visibility = classify(node.bounds_box, bounds.high);
    } else if (refine_offscreen && horizon_.hides(node.bounds_box, bounds.high)) {
      node.visibility = Visibility::beyond_horizon;
    }
    const bool visible = node.visibility == Visibility::visible;
    const bool refined = visible || (refine_offscreen && node.visibility == Visibility::outside_view);
    if (!visible && !node.patch->mesh) {
      lod_.cache_.request(cell, false, mesh_priority);
    } else if (refined && !node.patch->tile) {
      // A negative priority puts the ground out of view after all the ground in view.
      lod_.cache_.request(cell, true, visible ? node.error_ratio : -1.0 / node.error_ratio);
    }
    if (node.patch->mesh) node.distance = std::max(node.box.distance_to(eye_.position), 1e-3);
    if (node.patch->tile && refined) node.error_ratio = measure_error(cell, node);
    node.wants_split = parent_splits && refined && node.patch->tile && is_too_coarse(cell, node);
    return node;
  }

  /// Refreshes the node's copies if its patch has changed. Comparing addresses is enough, because a replacement is
  /// built while the old patch still exists.
  void refresh_copies(const Cell& cell, Node& node) const {
    const PatchMesh* const old_mesh = std::exchange(node.mesh, node.patch->mesh.get());
    if (node.mesh != old_mesh && node.mesh != nullptr)
      node.box = Box::around(shape_, cell, node.sampled = node.mesh->sampled);
    const PatchTile* const old_tile = std::exchange(node.tile, node.patch->tile.get());
    if (node.tile == old_tile || node.tile == nullptr) return;
    node.error = node.tile->error;
    node.child_bounds = node.tile->bounds;
  }

  /// Returns the cell's error on the screen, divided by the allowed error.
  [[nodiscard]] double measure_error(const Cell& cell, const Node& node) const {
    const LodOptions& options = lod_.options_;
    if (options.rule == LodOptions::Rule::distance) return rule_.range(cell.level) / node.distance;
    // With a telephoto lens, the ground out of view is only as fine as an ordinary lens would need.
    const double focal_length = node.visibility == Visibility::visible
                                    ? focal_length_
                                    : std::min<double>(focal_length_, eye_.lens.height) / lod_.offscreen_scale_;
    double pixels = node.error * focal_length / node.distance;
    if (node.distance < underfoot) pixels = std::max(pixels, node.patch->tile->vertical_error / underfoot_error);
    if (options.for_picture && node.sampled.high > flooded_below(lod_.cache_.ground()) - opaque_depth) {
      // Ground seen at a slant may have longer texels, because it covers few rows of pixels.
      const double above = std::abs(glm::dot(eye_.position - node.box.center, node.box.axes[2]));
      const double slant =
          std::clamp(above / node.distance + 2.0 * node.box.half_size.z / node.box.half_size.x, 0.3, 1.0);
      // From the air, few levels are in view, so there is time to build texels of half the size.
      const double aerial = glm::smoothstep(0.08, 0.35, above / node.distance) * glm::smoothstep(600.0, 4000.0, above);
      const double texel = shape_.cell_width(cell.level) / tile_steps * std::sqrt(slant) * (1.0 + aerial);
      pixels = std::max(pixels, texel * focal_length / node.distance / texel_errors);
    }
    if (pixels > options.pixel_error && lod_.skyline_ && lod_.skyline_->hides(node.box)) pixels /= behind_ridge;
    return pixels / options.pixel_error;
  }

  /// Returns the node itself or its nearest ancestor that has a tile. A root always has one.
  static const Node& nearest_tiled(const Node* node) {
    return node->tile != nullptr || node->parent == nullptr ? *node : nearest_tiled(node->parent);
  }

  TerrainLod& lod_;
  const Shape& shape_;
  const Eye& eye_;
  Frustum frustum_;
  Horizon horizon_;
  DistanceRule rule_;
  double focal_length_;
  int finest_level_;
  Pace pace_;
  /// Cells out of view have their own quota of splits, so that they never delay cells in view.
  double hidden_splits_;
  bool moving_;
  bool refines_offscreen_;
  double worst_lag_ = 0.0;  ///< The largest lag, as a multiple of the allowed error.
};

TerrainLod::TerrainLod(const Ground& ground, Executor& executor, const LodOptions& options, JobRunner<PatchJob> runner)
    : shape_(ground.shape()),
      options_(options),
      cache_(ground, executor, options.memory_budget, std::move(runner)),
      tree_(ground.shape()),
      offscreen_scale_(min_offscreen_scale) {}

Selection TerrainLod::step(const Eye& eye, const Pace& pace, bool moving) {
  cache_.begin_frame();
  ++frame_;
  Frame frame(*this, eye, pace, moving);
  const bool as_wanted = tree_.update(frame, pace.morph_step);
  Selection selection = frame.select();
  const bool moved = std::exchange(last_position_, eye.position) != eye.position;
  catching_up_ = (catching_up_ && !(moved && selection.coarseness < caught_up)) || frame.is_far_behind();
  cache_.end_frame();
  for (std::size_t k = nodes_.size(); k-- > 0;) {
    // Erasing moves the last entry into the gap, and the loop has already visited that entry.
    const auto& [cell, node] = nodes_.begin()[static_cast<std::ptrdiff_t>(k)];
    if (node->frame != frame_) nodes_.erase(cell);
  }
  selection.settled = as_wanted && haste_ == 1.0 && cache_.missing() == 0 && tile_morphs_.empty();
  selection.relaxed = error_scale_;
  catching_up_ &= !selection.settled;
  return selection;
}

void TerrainLod::fit_budget(double rate) {
  const bool over_budget = cache_.pressure() > 1.0;
  const bool has_room = cache_.pressure() < 0.7;
  if (over_budget && offscreen_scale_ < max_offscreen_scale) {
    offscreen_scale_ = std::min(offscreen_scale_ * (1.0 + rate), max_offscreen_scale);
  } else if (over_budget) {
    // The whole view coarsens evenly, instead of only the part that was requested last.
    error_scale_ = std::min(error_scale_ * (1.0 + 0.2 * rate), max_error_scale);
  } else if (has_room && error_scale_ > 1.0) {
    error_scale_ = std::max(error_scale_ / (1.0 + 0.05 * rate), 1.0);
  } else if (has_room) {
    offscreen_scale_ = std::max(offscreen_scale_ / (1.0 + 0.05 * rate), min_offscreen_scale);
  }
}

Selection TerrainLod::update(const Eye& eye, double seconds, double uncertainty) {
  const double morph_step = options_.morph_seconds > 0.0 ? std::min(seconds / options_.morph_seconds, 1.0) : 1.0;
  skyline_.reset();
  catching_up_ |= jumps_.jumped_to(eye.position, clearance_);
  const bool at_once = catching_up_ || options_.morph_seconds == 0.0;
  const Pace gradual{morph_step, morph_pixels * std::max(seconds / slow_frame, 1.0),
                     std::max(seconds * splits_per_second, 1.0), uncertainty};
  const double change = 1.0 + haste_rate * seconds;
  haste_ = std::clamp(cache_.overdue() > max_overdue ? haste_ * change
                      : cache_.overdue() > 0         ? haste_
                                                     : haste_ / change,
                      1.0, max_haste);
  if (at_once) haste_ = 1.0;
  Selection selection = step(eye, at_once ? Pace() : gradual, true);
  fit_budget(at_once ? std::max(morph_step, 0.25) : morph_step);
  return selection;
}

Selection TerrainLod::build(const Eye& eye, bool moving) {
  if (cache_.changing()) nodes_ = {};
  // With only the roots in use, a change of the ground finishes quickly.
  while (cache_.changing()) {
    cache_.begin_frame();
    for (int face = 0; face < shape_.faces(); ++face) cache_.find(Cell{face});
    cache_.end_frame();
    cache_.wait();
  }
  tree_ = Quadtree(shape_);
  haste_ = 1.0;
  error_scale_ = initial_error_scale(shape_, options_);
  offscreen_scale_ = min_offscreen_scale;
  jumps_.jumped_to(eye.position, clearance_);
  skyline_.reset();
  if (options_.for_picture && !moving) skyline_.emplace(cache_.ground(), eye);
  for (;;) {
    Selection selection = step(eye, {}, moving);
    if (selection.settled || error_scale_ >= max_error_scale) return selection;
    if (cache_.pressure() > 1.0) {
      // A still image does not refine the ground out of view, so only the ground in view can get coarser.
      if (!moving) offscreen_scale_ = max_offscreen_scale;
      fit_budget(1.0);
    }
    cache_.wait();
  }
}

}  // namespace stillpoint::engine

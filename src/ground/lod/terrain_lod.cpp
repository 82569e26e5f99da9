#include "ground/lod/terrain_lod.h"

#include <algorithm>
#include <utility>

#include "ground/lod/distance_rule.h"
#include "ground/lod/frustum.h"
#include "ground/lod/horizon.h"

namespace stillpoint::engine {
namespace {

/// However small the picture, the ground this near the eye is this true, in meters for each allowed pixel of error.
constexpr double underfoot = 2.5;
constexpr double underfoot_error = 0.005;
/// The largest texel, in allowed pixel errors.
constexpr double texel_errors = 1.1;
/// A split cell merges only this far below the need that split it, so that a swaying eye does not keep it morphing.
constexpr double hysteresis = 1.15;
/// The sea hides the shading of ground this far down.
constexpr double opaque_depth = 150.0;
/// What the skyline hides may be this many times as coarse.
constexpr double behind_ridge = 4.0;
/// The distance rule's finest patches are at most this wide, which puts their vertices under a meter apart.
constexpr double finest_tier_width = 32.0;
constexpr double max_relaxed = 1e9;
/// A vertex morphs by at most this many pixels a frame. Under half a pixel leaves room for its speed to grow meanwhile.
constexpr double morph_pixels = 0.45;
/// Frames that are farther apart than this may morph by more in proportion, or a slow renderer's ground would never
/// catch up with its eye.
constexpr double slow_frame = 1.0 / 20;
/// Only ground that sweeps right past the eye would need more frames than this.
constexpr double max_morph_frames = 600.0;
/// Each gives the host four patches to upload, which must not all come in one frame.
constexpr double splits_a_second = 130.0;
/// A moving eye may turn at any moment, so the ground out of view is refined too, to this many times the allowed error.
/// That is about half as many patches for each degree of the horizon.
constexpr double least_surroundings = 1.5;
/// At this factor, the ground out of view is no longer refined. The memory budget raises it that far before it lets the
/// ground in view get coarser.
constexpr double max_surroundings = 32.0;
/// A patch that is off by more than this many allowed errors is plainly too coarse, and one that is off by the second
/// number starts the view catching up.
constexpr double visible_lag = 3.0;
constexpr double hopeless_lag = 24.0;
/// For that, a patch is judged from no nearer than the eye travels in this many frames.
constexpr double passing_frames = 120.0;
/// A view that moves is never complete, so it stops catching up at this coarseness.
constexpr double caught_up = 2.0;
/// A split waits for the meshes of all four children, in view or not, and a mesh is quick to make.
constexpr double mesh_priority = 1e30;

DistanceRule distance_rule(const Shape& shape, double view_distance) {
  DistanceRule rule{view_distance};
  while (rule.finest_level < finest_level(shape) && shape.cell_width(rule.finest_level) > finest_tier_width) {
    ++rule.finest_level;
  }
  return rule;
}

/// A view distance far beyond the budget starts out shortened, rather than fill the cache again and again on the way.
double least_relaxed(const Shape& shape, const LodOptions& options) {
  if (options.rule != LodOptions::Rule::distance) return 1.0;
  const DistanceRule rule = distance_rule(shape, options.view_distance);
  const double widths = rule.view_distance / shape.cell_width(rule.finest_level);
  constexpr double patch_bytes = 150e3;
  if (std::ldexp(patch_bytes * 8.0, 2 * rule.finest_level) < static_cast<double>(options.memory_budget)) return 1.0;
  return std::max(
      widths * std::sqrt(3.0 * rule.finest_level * patch_bytes / static_cast<double>(options.memory_budget)), 1.0);
}

}  // namespace

/// What one eye makes of each cell, worked out once.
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
        refines_surroundings_(moving && lod.surroundings_ < max_surroundings) {}

  bool wants_split(const Cell& cell) override { return look_at(cell).wants_split; }

  bool children_ready(const Cell& cell) override {
    bool ready = true;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      const Node& child = look_at(cell.child(quadrant));
      ready &= child.sight == Sight::visible ? child.patch->tile != nullptr : child.patch->mesh != nullptr;
    }
    return ready;
  }

  bool may_split(const Cell& cell) override {
    return --(look_at(cell).sight == Sight::visible ? pace_.splits : hidden_splits_) >= 0.0;
  }

  double max_morph_step(const Cell& cell, double morph) override {
    double pixels = 0.0;
    for (int quadrant = 0; quadrant < 4 && pace_.max_pixels < HUGE_VAL; ++quadrant) {
      const Node& child = look_at(cell.child(quadrant));
      if (child.sight != Sight::visible || !child.patch->morph_extent) continue;
      pixels =
          std::max(pixels, child.patch->morph_extent->pixels(*child.patch->mesh, morph, eye_, frustum_, pace_.doubt));
    }
    return pixels <= pace_.max_pixels ? 1.0 : std::max(pace_.max_pixels / pixels, 1.0 / max_morph_frames);
  }

  Selection select() {
    Selection selection;
    CellMap<double> tile_morphs;
    struct Leaf {
      double distance;
      Cell cell;
      const Node* node;
    };
    std::vector<Leaf> leaves;
    leaves.reserve(lod_.nodes_.size());
    lod_.clearance_ = HUGE_VAL;
    lod_.tree_.for_each_cell([&](const Cell& cell) {
      const Node& node = look_at(cell);
      if (lod_.tree_.is_split(cell)) return;
      lod_.clearance_ = std::min(lod_.clearance_, node.distance);
      if (node.sight == Sight::visible && (node.wants_split || (!node.tile && node.parent->wants_split)))
        selection.coarseness = std::max(selection.coarseness, coarseness_of(node));
      const Sight sight = node.sight != Sight::visible ? node.sight : sight_of(node.box, node.sampled.high);
      if (sight == Sight::visible || !lod_.options_.cull) {
        leaves.push_back({node.distance, cell, &node});
        return;
      }
      ++(sight == Sight::beyond_horizon ? selection.culled_horizon : selection.culled_view);
    });
    std::ranges::sort(leaves, [](const Leaf& a, const Leaf& b) {
      return a.distance != b.distance ? a.distance < b.distance : a.cell < b.cell;
    });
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
      } else if (node.sight == Sight::visible) {
        tile_morphs[cell] = 0.0;
      }
      selection.triangles += drawn.stitch.triangles();
      selection.patches.push_back(std::move(drawn));
    }
    lod_.tile_morphs_ = std::move(tile_morphs);
    return selection;
  }

  /// After `select`: whether morphing would take too long to bring the drawn ground to the true one.
  bool is_far_behind() {
    if (worst_lag_ > hopeless_lag) return true;
    const Location below = shape_.locate(eye_.position);
    if (!shape_.holds(below.site)) return false;
    const Cell leaf = lod_.tree_.leaf_over(shape_.cell(below.site, Cell::max_level));
    const Node& node = look_at(leaf);
    const Stitch stitch = lod_.tree_.stitch(leaf);
    return (node.wants_split || stitch.morph < 1.0F) && buries(shape_, *node.mesh, stitch, below);
  }

 private:
  /// An eye inside a patch's box gives it a need that says nothing of how many levels are left, so a large need is
  /// taken as from a meter away.
  [[nodiscard]] double coarseness_of(const Node& node) const {
    const double need = node.need / lod_.relaxed_;
    return std::max(need * std::min(node.distance, 1.0), std::min(need, 4.0));
  }

  /// See `DrawnPatch::lag`.
  double lag_of(const Node& node, double morph) {
    if (node.sight != Sight::visible || (!node.wants_split && morph == 1.0)) return 0.0;
    const double error =
        glm::mix(nearest_tiled(node.parent != nullptr ? node.parent : &node).error, nearest_tiled(&node).error, morph);
    const double lag_at_a_meter = error * focal_length_ / lod_.options_.pixel_error / lod_.relaxed_;
    const double distance = std::max(node.distance, underfoot);
    // Ground that a fast eye is about to leave behind is not worth a pop.
    worst_lag_ = std::max(worst_lag_, lag_at_a_meter / std::max(distance, passing_frames * lod_.jumps_.recent_step()));
    return lag_at_a_meter / distance > visible_lag ? error : 0.0;
  }

  [[nodiscard]] bool is_too_coarse(const Cell& cell, const Node& node) const {
    if (cell.level >= finest_level_) return false;
    const double leeway = (moving_ && lod_.tree_.is_split(cell) ? hysteresis : 1.0) / lod_.relaxed_;
    const LodOptions& options = lod_.options_;
    if (options.rule == LodOptions::Rule::distance) return rule_.splits(cell.level, node.distance / leeway);
    return node.need * leeway > 1.0;
  }

  [[nodiscard]] Sight sight_of(const Box& box, double highest) const {
    if (horizon_.hides(box, highest)) return Sight::beyond_horizon;
    return frustum_.excludes(box) ? Sight::outside_view : Sight::visible;
  }

  /// Also asks for whatever the cell lacks.
  const Node& look_at(const Cell& cell) {
    std::unique_ptr<Node>& slot = lod_.nodes_[cell];
    if (!slot) slot = std::make_unique<Node>();
    Node& node = *slot;
    if (std::exchange(node.frame, lod_.frame_) == lod_.frame_) return node;
    node.patch = &lod_.cache_.find(cell, node.bookmark);
    take_note(cell, node);
    Range bounds = lod_.cache_.ground().height_bounds();
    node.sight = Sight::visible;
    node.need = 0.0;
    if (cell.level > 0) {
      node.parent = &look_at(cell.parent());
      bounds = node.parent->tile != nullptr ? node.parent->child_bounds[cell.quadrant()] : node.parent->bounds;
      node.sight = node.parent->sight;
      node.need = node.parent->need;
    }
    if (bounds.low != node.bounds.low || bounds.high != node.bounds.high)
      node.bounds_box = Box::around(shape_, cell, node.bounds = bounds);
    const bool parent_splits = cell.level == 0 || node.parent->wants_split;
    const bool surrounds = refines_surroundings_ && parent_splits;
    if (node.sight == Sight::visible) {
      node.sight = sight_of(node.bounds_box, bounds.high);
    } else if (surrounds && horizon_.hides(node.bounds_box, bounds.high)) {
      node.sight = Sight::beyond_horizon;
    }
    const bool visible = node.sight == Sight::visible;
    const bool refined = visible || (surrounds && node.sight == Sight::outside_view);
    if (!visible && !node.patch->mesh) {
      lod_.cache_.request(cell, false, mesh_priority);
    } else if (refined && !node.patch->tile) {
      // The surroundings come after all that is in view.
      lod_.cache_.request(cell, true, visible ? node.need : -1.0 / node.need);
    }
    if (node.patch->mesh) node.distance = std::max(node.box.distance_to(eye_.position), 1e-3);
    if (node.patch->tile && refined) node.need = need_of(cell, node);
    node.wants_split = parent_splits && refined && node.patch->tile && is_too_coarse(cell, node);
    return node;
  }

  /// A patch's replacement is made while the old one lives, so it never has the same address.
  void take_note(const Cell& cell, Node& node) const {
    if (const PatchMesh* const old = std::exchange(node.mesh, node.patch->mesh.get());
        old != node.mesh && node.mesh != nullptr)
      node.box = Box::around(shape_, cell, node.sampled = node.mesh->sampled);
    if (const PatchTile* const old = std::exchange(node.tile, node.patch->tile.get());
        old == node.tile || node.tile == nullptr)
      return;
    node.error = node.tile->error;
    node.child_bounds = node.tile->bounds;
  }

  [[nodiscard]] double need_of(const Cell& cell, const Node& node) const {
    const LodOptions& options = lod_.options_;
    if (options.rule == LodOptions::Rule::distance) return rule_.range(cell.level) / node.distance;
    // Behind a telescope, the surroundings are as fine as an ordinary lens would need.
    const double focal_length = node.sight == Sight::visible
                                    ? focal_length_
                                    : std::min<double>(focal_length_, eye_.lens.height) / lod_.surroundings_;
    double pixels = node.error * focal_length / node.distance;
    if (node.distance < underfoot) pixels = std::max(pixels, node.patch->tile->vertical_error / underfoot_error);
    if (options.for_picture && node.sampled.high - node.patch->mesh->geoid >
                                   lod_.cache_.ground().definition().sea_level.value_or(-HUGE_VAL) - opaque_depth) {
      // Ground seen at a slant may have longer texels: it has few rows of pixels to show them on.
      const double above = std::abs(glm::dot(eye_.position - node.box.center, node.box.axes[2]));
      const double slant =
          std::clamp(above / node.distance + 2.0 * node.box.half_size.z / node.box.half_size.x, 0.3, 1.0);
      // From the air there are few levels in view, and time for texels of half the size.
      const double aerial = glm::smoothstep(0.08, 0.35, above / node.distance) * glm::smoothstep(600.0, 4000.0, above);
      const double texel = shape_.cell_width(cell.level) / tile_steps * std::sqrt(slant) * (1.0 + aerial);
      pixels = std::max(pixels, texel * focal_length / node.distance / texel_errors);
    }
    if (pixels > options.pixel_error && lod_.skyline_ && lod_.skyline_->hides(node.box)) pixels /= behind_ridge;
    return pixels / options.pixel_error;
  }

  /// A root always has a tile.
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
  double hidden_splits_;  ///< Cells out of view have an allowance of their own, so that they hold up none in view.
  bool moving_;
  bool refines_surroundings_;
  double worst_lag_ = 0.0;  ///< In allowed errors.
};

TerrainLod::TerrainLod(const Ground& ground, Executor& executor, const LodOptions& options)
    : shape_(ground.shape()),
      options_(options),
      cache_(ground, executor, options.memory_budget),
      tree_(ground.shape()),
      surroundings_(least_surroundings) {}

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
    // Erasing moves the last entry into the gap, and that one has been looked at already.
    const auto& [cell, node] = nodes_.begin()[static_cast<std::ptrdiff_t>(k)];
    if (node->frame != frame_) nodes_.erase(cell);
  }
  selection.settled = as_wanted && cache_.missing() == 0 && tile_morphs_.empty();
  selection.relaxed = relaxed_;
  catching_up_ &= !selection.settled;
  return selection;
}

void TerrainLod::fit_budget(double rate) {
  if (cache_.pressure() > 1.0) {
    if (surroundings_ < max_surroundings) {
      surroundings_ = std::min(surroundings_ * (1.0 + rate), max_surroundings);
    } else {
      // All of the view gets coarser alike, rather than whichever part came last.
      relaxed_ = std::min(relaxed_ * (1.0 + 0.2 * rate), max_relaxed);
    }
  } else if (cache_.pressure() < 0.7) {
    if (relaxed_ > 1.0) {
      relaxed_ = std::max(relaxed_ / (1.0 + 0.05 * rate), 1.0);
    } else {
      surroundings_ = std::max(surroundings_ / (1.0 + 0.05 * rate), least_surroundings);
    }
  }
}

Selection TerrainLod::update(const Eye& eye, double seconds, double doubt) {
  const double morph_step = options_.morph_seconds > 0.0 ? std::min(seconds / options_.morph_seconds, 1.0) : 1.0;
  skyline_.reset();
  catching_up_ |= jumps_.jumped_to(eye.position, clearance_);
  const bool at_once = catching_up_ || options_.morph_seconds == 0.0;
  const Pace gradual{morph_step, morph_pixels * std::max(seconds / slow_frame, 1.0),
                     std::max(seconds * splits_a_second, 1.0), doubt};
  Selection selection = step(eye, at_once ? Pace() : gradual, true);
  fit_budget(at_once ? std::max(morph_step, 0.25) : morph_step);
  return selection;
}

Selection TerrainLod::build(const Eye& eye, bool moving) {
  if (cache_.changing()) nodes_ = {};
  // With nothing in use but the roots, a change of the ground is soon over.
  while (cache_.changing()) {
    cache_.begin_frame();
    for (int face = 0; face < shape_.faces(); ++face) cache_.find(Cell{face});
    cache_.end_frame();
    cache_.wait();
  }
  tree_ = Quadtree(shape_);
  relaxed_ = least_relaxed(shape_, options_);
  surroundings_ = least_surroundings;
  jumps_.jumped_to(eye.position, clearance_);
  skyline_.reset();
  if (options_.for_picture && !moving) skyline_.emplace(cache_.ground(), eye);
  for (;;) {
    Selection selection = step(eye, {}, moving);
    if (selection.settled || relaxed_ >= max_relaxed) return selection;
    if (cache_.pressure() > 1.0) {
      // A still has no surroundings to give up.
      if (!moving) surroundings_ = max_surroundings;
      fit_budget(1.0);
    }
    cache_.wait();
  }
}

}  // namespace stillpoint::engine

#include "world/query/scatter_rays.h"

#include <algorithm>
#include <utility>

#include "ground/batches.h"
#include "ground/query/ray_cast.h"
#include "ground/query/tile_walk.h"
#include "ground/scatter/scatter_search.h"
#include "ground/water/water.h"

namespace stillpoint::engine {
namespace {

/// A ray that meets a cell that is not cached searches this many cell widths by itself, and then walks on.
constexpr double cells_per_search = 2.0;

bool has_inside_solids(const PlacedInstance& instance, const glm::dvec3& point) {
  const glm::dvec3 own(instance.model_from_body * glm::vec3(point - instance.position) * instance.scale);
  return std::ranges::any_of(
      scatter_solids(instance.kind, instance.own_model, instance.scale),
      [&](const ScatterSolid& part) { return part.solid.gap(own - part.center).distance <= 0.0; });
}

/// Tests one instance, and replaces `nearest` if it finds a nearer hit. The distance depends only on the ray and the
/// instance, so it does not matter how the instance was found.
bool meet(const Ray& ray, const PlacedInstance& instance, ScatterQuery kind, std::optional<ScatterHit>& nearest) {
  if (kind == ScatterQuery::nearest_rock && instance.kind != ScatterKind::rock) return false;
  const double limit = nearest ? nearest->distance : ray.range;
  // The ray restarts beside the instance, where floats are precise enough.
  const double start = std::max(glm::dot(instance.position - ray.origin, ray.direction) - instance.radius, 0.0);
  if (start > limit || instance.size <= ray.tolerance_at(start)) return false;
  ModelBvh::Query query{
      .origin = instance.model_from_body * glm::vec3(ray.origin - instance.position + ray.direction * start),
      .direction = instance.model_from_body * glm::vec3(ray.direction),
      .range = static_cast<float>(std::min(limit - start, 2.0 * instance.radius)) * 1.001F,
      .shadow = kind == ScatterQuery::shadow};
  const std::optional<ModelBvh::Hit> hit = instance.bvh->cast(query);
  const double distance = start + query.range;
  if (!hit || distance >= limit || instance.size <= ray.tolerance_at(distance)) return false;
  if (kind == ScatterQuery::sight_line &&
      (has_inside_solids(instance, ray.origin) || has_inside_solids(instance, ray.at(ray.range))))
    return false;
  nearest = {distance, *hit, instance};
  return true;
}

/// The four columns or rows of a grid, each widened by `pad`, in the order in which a line reaches them.
struct Strips {
  Strips(const GridLine& line, int axis, double pad)
      : flip(line.ahead[axis] == 1 ? 0 : 3),
        step(std::abs(line.inverse[axis])),
        first_entry(((flip == 0 ? -pad : 4.0 + pad) - line.origin[axis]) * line.inverse[axis]),
        length((1.0 + 2.0 * pad) * step) {}

  /// Calls `visit(index, part)` for each strip that the line is in during some part of a span.
  template <class Visit>
  STILLPOINT_INLINE void for_each(const Range span, const Visit& visit) const {
    double entry = first_entry;
    for (int k = 0; k < 4 && entry <= span.high; ++k) {
      if (entry + length >= span.low) visit(k ^ flip, span.clipped_to({entry, entry + length}));
      entry += step;
    }
  }

  int flip;
  double step;
  double first_entry;
  double length;
};

/// Walks rays through the cached cells of every group. Unlike `TileWalk`, it also visits the nodes beside a chord,
/// whose instances may reach over to it.
class CellWalk {
 public:
  CellWalk(const Ground& ground, std::span<const Ray> rays, ScatterQuery kind)
      : ground_(ground),
        kind_(kind),
        dense_(is_dense(rays)),
        groups_(scatter_groups(ground)),
        tiles_(ground, rays.size()),
        cutter_(ground.shape()) {
    for (int index = 0; index < std::ssize(groups_); ++index) {
      readers_.emplace_back(ground, 1 + index, rays.size());
      largest_ = std::max(largest_, groups_[index].largest);
      chord_error_ = std::min(chord_error_, groups_[index].drawn_radius / 4);
    }
  }

  /// Finds the hits in cached cells from `start` on. Returns the first span that the ray must search by itself, if any.
  std::optional<Range> run(const Ray& ray, double start, std::optional<ScatterHit>& hit) {
    ray_ = &ray;
    hit_ = &hit;
    uncached_ = {HUGE_VAL, HUGE_VAL};
    const std::optional<Range> span = shell_span(ground_, ray, 1.2 * largest_);
    if (!span) return std::nullopt;
    Ray whole = ray;
    whole.range = std::min(span->high, reach_of(largest_));
    for (start = std::max(start, span->low); start < std::min(whole.range, limit());) {
      chord_ = cutter_.cut(whole, start, chord_error_, 0.2 * ray.spread);
      tiles_.release();
      for (group_ = 0; group_ < groups_.size(); ++group_) walk_group();
      if (chord_.length >= whole.range - start) break;
      // From very far away, a short chord would not advance.
      start = std::max(start + chord_.length, start * (1.0 + 1e-15));
    }
    if (uncached_.low >= std::min(whole.range, hit ? hit->distance : HUGE_VAL) || is_done()) return std::nullopt;
    return Range{uncached_.low, std::min(uncached_.high, whole.range)};
  }

 private:
  /// Returns the distance at which the ray's tolerance has grown to a size.
  [[nodiscard]] double reach_of(double size) const {
    return size <= ray_->tolerance ? -1.0 : ray_->spread > 0.0 ? (size - ray_->tolerance) / ray_->spread : HUGE_VAL;
  }
  [[nodiscard]] bool is_done() const {
    return *hit_ && (kind_ == ScatterQuery::sight_line || kind_ == ScatterQuery::shadow);
  }
  /// Nothing beyond this distance matters to the current walk.
  [[nodiscard]] double limit() const {
    return is_done() ? -1.0 : std::min(*hit_ ? (*hit_)->distance : ray_->range, uncached_.low);
  }
  void leave_to_search(double from, double length) {
    if (chord_.start + from < uncached_.low) uncached_ = {chord_.start + from, chord_.start + from + length};
  }

  void walk_group() {
    const ScatterGroup& group = groups_[group_];
    const Shape& shape = ground_.shape();
    const Range span{0.0, std::min(chord_.length, std::min(limit(), reach_of(group.largest)) - chord_.start)};
    if (span.high < 0.0) return;
    const glm::dvec2 end = chord_.line.at(span.high);
    const glm::dvec2 least = glm::min(chord_.line.origin, end);
    const glm::dvec2 most = glm::max(chord_.line.origin, end);
    // A globe's cells are narrowest at the edge of a face, and below the datum.
    const double outward = 2.0 * std::max({0.5 - least.x, 0.5 - least.y, most.x - 0.5, most.y - 0.5});
    const double lowest = std::min(chord_.height, chord_.height + chord_.climb * span.high);
    const double narrowest =
        shape.flat() ? 1.0 : (0.86 - 0.29 * outward * outward) * std::clamp(1.0 + lowest * shape.curvature(), 0.1, 1.0);
    const double pad = (group.drawn_radius + chord_.error) / (narrowest * shape.cell_width(0));
    // Near the edge of a face, instances reach over from the next.
    if (group.level == 0 || (!shape.flat() && (outward + 2.0 * pad > 1.0 || pad > 0.01)))
      return leave_to_search(0.0, std::max(span.high, group.drawn_radius));

    const int level = chord_.covering_level(group.level - 2, pad);
    const double side = 1 << level;
    const glm::ivec2 first(glm::clamp((least - pad) * side, 0.0, side - 1.0));
    const GridLine line = chord_.line.zoomed({0.0, 0.0}, side).zoomed(first, 1.0);
    readers_[group_].release();
    for_each_square(line, span, pad * side, [&](int i, int j, const Range& part) {
      const Cell tile{chord_.face, level, first.x + i, first.y + j};
      if (tile.is_valid()) cross(tile, line.zoomed({i, j}, 4.0), part, 4.0 * pad * side);
    });
  }

  template <class Visit>
  STILLPOINT_INLINE void for_each_square(const GridLine& line, const Range& span, double pad,
                                         const Visit& visit) const {
    const Strips columns(line, 0, pad);
    Strips(line, 1, pad).for_each(span, [&](int j, const Range row) {
      columns.for_each(row, [&](int i, const Range part) {
        if (chord_.start + part.low < limit()) visit(i, j, part);
      });
    });
  }

  /// `line` and `pad` are in the tile's nodes.
  void cross(const Cell& cell, const GridLine& line, const Range& whole, double pad) {
    const HeightTile* const tile = tiles_.find(cell, dense_ ? 1 : 8);
    if (tile == nullptr) return leave_to_search(whole.low, HUGE_VAL);
    const ScatterGroup& group = groups_[group_];
    for_each_square(line, whole, pad, [&](int i, int j, Range span) {
      const HeightNode& node = tile->nodes[j * HeightTile::nodes_per_side + i];
      const NodeCrossing crossing(node, cell.level, line.zoomed({i, j}, 4.0), chord_);
      const double margin = ray_->is_exact() ? node.margin : node.likely_margin;
      const double above = node.thickness + margin + 4.0 * pad * (std::abs(node.slope.x) + std::abs(node.slope.y)) +
                           chord_.error + 1.15 * group.largest;
      if (!crossing.clip(span, above) || is_under_sea(node, margin + group.largest)) return;
      const Cell finer{cell.face, cell.level + 2, 4 * cell.i + i, 4 * cell.j + j};
      finer.level < group.level ? cross(finer, crossing.line, span, 4.0 * pad) : test_cell(finer, span);
    });
  }

  /// Nothing stands deeper under the sea than its own size.
  [[nodiscard]] bool is_under_sea(const HeightNode& node, double depth) const {
    return node.base < lowest_sea_ && node.heights().high + depth < lowest_sea_;
  }

  void test_cell(const Cell& key, const Range& span) {
    const ScatterGroup& group = groups_[group_];
    // A cell costs about as much as ten rays' own searches.
    const ScatterCell* const cell =
        readers_[group_].find(key, 10, [&] { return std::make_shared<const ScatterCell>(ground_, group, key); });
    if (cell == nullptr) return leave_to_search(span.low, cells_per_search * ground_.shape().cell_width(key.level));
    const double lowest = chord_.height + std::min(chord_.climb * span.low, chord_.climb * span.high);
    if (lowest - chord_.error > cell->heights.high) return;

    const double start = chord_.start + span.low;
    const auto range_left = [&] { return static_cast<float>(limit() - start) * 1.001F; };
    float range = range_left();
    cell->bvh.traverse((ray_->origin - cell->origin + ray_->direction * start) * cell->axes,
                       ray_->direction * cell->axes, range, [&](int leaf) {
                         if (meet(*ray_, cell->instances[leaf], kind_, *hit_)) range = range_left();
                       });
  }

  const Ground& ground_;
  ScatterQuery kind_;
  bool dense_;
  std::vector<ScatterGroup> groups_;
  std::vector<CacheReader<ScatterCell>> readers_;  ///< There is one for each group.
  HeightTiles tiles_;
  ChordCutter cutter_;
  double lowest_sea_ = flooded_below(ground_);
  double largest_ = 0.0;
  double chord_error_ = HUGE_VAL;

  // These describe the current walk.
  const Ray* ray_ = nullptr;
  std::optional<ScatterHit>* hit_ = nullptr;
  Range uncached_;
  Chord chord_;
  std::size_t group_ = 0;
};

}  // namespace

void cast_at_scatter(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<ScatterHit>> hits,
                     ScatterQuery query) {
  for (std::optional<ScatterHit>& hit : hits) hit.reset();
  if (rays.empty() || ground.definition().scatter.empty()) return;
  CellWalk walk(ground, rays, query);
  struct Waiting {
    std::size_t ray;
    Range span;
  };
  std::vector<Waiting> waiting;
  const auto walk_from = [&](std::size_t k, double start) {
    if (const std::optional<Range> span = walk.run(rays[k], start, hits[k])) waiting.push_back({k, *span});
  };
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (rays[k].range > 0.0) walk_from(k, 0.0);
  }
  while (!waiting.empty()) {
    const std::vector<Waiting> searches = std::exchange(waiting, {});
    std::vector<Probe> probes;
    for (const auto& [k, span] : searches) {
      Ray& part = probes.emplace_back(Probe{rays[k].from(span.low)}).ray;
      const std::optional<ScatterHit>& hit = hits[k];
      part.range = std::min(span.high, hit ? hit->distance : HUGE_VAL) - span.low;
    }
    search_drawn_scatter(
        ground, probes,
        [&](std::size_t n, const ScatterInstance& instance) {
          // Most candidates are far below the ray, which a bounding sphere shows at less cost.
          const Ray& ray = rays[searches[n].ray];
          const glm::dvec3 offset = ground.shape().point({instance.site, instance.height}) - ray.origin;
          if (glm::length(glm::cross(offset, ray.direction)) > 1.1 * instance.size() + instance.drawn_radius())
            return false;
          std::optional<ScatterHit> trial = hits[searches[n].ray];
          return meet(ray, {ground.shape(), instance}, query, trial);
        },
        [&](std::size_t n, const ScatterInstance& instance) {
          std::optional<ScatterHit>& hit = hits[searches[n].ray];
          if (meet(rays[searches[n].ray], {ground.shape(), instance}, query, hit) && hit)
            probes[n].ray.range = std::min(probes[n].ray.range, hit->distance - searches[n].span.low);
        });
    for (const auto& [k, span] : searches) walk_from(k, std::max(span.high, span.low * (1.0 + 1e-15)));
  }
}

}  // namespace stillpoint::engine

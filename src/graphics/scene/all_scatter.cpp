#include "graphics/scene/all_scatter.h"

#include <algorithm>
#include <map>
#include <queue>
#include <utility>

#include "ground/drawing/instance_batcher.h"
#include "ground/lod/cell_bounds.h"
#include "ground/lod/frustum.h"
#include "ground/models/scatter_models.h"

namespace stillpoint::engine {
namespace {

constexpr double max_candidates = 4e6;
/// A cell that is out of view is kept for its shadows within this many times the size of its instances.
constexpr double shadow_reach = 8.0;

/// The instances of one rule in a cell of up to 32 by 32 slots, down to the size of a pixel.
struct VisibleCell {
  double distance = 0.0;
  int rule = 0;
  Cell cell;
  double max_rank = 1.0;

  bool operator>(const VisibleCell& other) const {
    return std::tie(distance, rule, cell) > std::tie(other.distance, other.rule, other.cell);
  }
};

std::vector<VisibleCell> visible_cells(const Ground& ground, const Eye& eye) {
  const Frustum frustum(eye);
  HeightTiles tiles(ground, 1024);
  std::vector<ScatterGenerator> generators;
  std::priority_queue<VisibleCell, std::vector<VisibleCell>, std::greater<>> open;
  for (int rule = 0; rule < std::ssize(ground.definition().scatter); ++rule) {
    generators.emplace_back(ground, rule);
    for (int face = 0; face < ground.shape().faces(); ++face) open.push({0.0, rule, Cell{face}});
  }
  std::vector<VisibleCell> cells;
  for (double candidates = 0.0; !open.empty() && candidates < max_candidates;) {
    VisibleCell next = open.top();
    open.pop();
    const ScatterGenerator& generator = generators[next.rule];
    if (next.cell.level >= generator.slot_level() - 5) {
      next.max_rank = generator.rank_of_size(next.distance / eye.lens.focal_length());
      const double spacings =
          ground.shape().cell_width(next.cell.level) / ground.definition().scatter[next.rule].spacing;
      // Even an empty slot costs a little.
      candidates += spacings * spacings * next.max_rank + 32.0;
      cells.push_back(next);
      continue;
    }
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      const Cell child = next.cell.child(quadrant);
      const Box box = likely_box(tiles, child, 1.2 * generator.largest());
      const double distance = box.distance_to(eye.position);
      if (distance > generator.largest() * eye.lens.focal_length()) continue;
      if (distance < shadow_reach * generator.largest() || !frustum.excludes(box))
        open.push({distance, next.rule, child});
    }
  }
  return cells;
}

}  // namespace

void add_all_scatter(const Ground& ground, Executor& executor, DrawList& list) {
  const std::vector<VisibleCell> cells = visible_cells(ground, list.eye);
  const Frustum frustum(list.eye);
  const double focal_length = list.eye.lens.focal_length();
  // Instances are grouped by their size in pixels, so that the largest are the ones that get their finest level.
  using Group = std::tuple<int, ScatterKind, int, int>;
  std::vector<std::vector<std::pair<Group, Instance>>> found(cells.size());
  executor.for_each(static_cast<int>(cells.size()), [&](int index, int /*thread*/) {
    const VisibleCell& visible = cells[index];
    for (const ScatterInstance& source :
         scatter_in(ground, {&visible.rule, 1}, visible.cell, {0.0, visible.max_rank})) {
      const Instance instance = instance_of(ground.shape(), source, list.eye.position);
      const double pixels = source.size() * focal_length / (glm::length(instance.offset) + 1e-3);
      if (pixels < 1.0 ||
          (focal_length > shadow_reach * pixels && frustum.excludes(instance.offset, 1.2 * source.size())))
        continue;
      found[index].emplace_back(
          Group(-std::ilogb(pixels * pixels), source.kind, source.variant, source.model != nullptr ? source.rule : -1),
          instance);
    }
  });
  std::map<Group, InstanceBatcher> batchers;
  for (auto& instances : found) {
    for (const auto& [group, instance] : std::exchange(instances, {})) {
      const auto& [size, kind, variant, rule] = group;
      const auto& model =
          rule < 0 ? scatter_model(kind, variant) : scatter_model(ground.definition().scatter[rule], variant);
      batchers.try_emplace(group, model, focal_length).first->second.add(instance, glm::length(instance.offset), true);
      ++list.scattered;
    }
  }
  const std::size_t first = list.batches.size();
  for (auto& [group, batcher] : batchers) batcher.finish(list.batches);
  choose_depth_levels(std::span(list.batches).subspan(first));
}

}  // namespace stillpoint::engine

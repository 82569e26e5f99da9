#include "stillpoint/colliders.h"

#include <map>
#include <set>

#include "api/ground/state.h"
#include "base/checks.h"
#include "ground/scatter/scatter.h"

namespace stillpoint {
namespace {

constexpr int collider_steps = 32;
constexpr std::size_t max_colliders = 16384;
/// A collider is refused if its scatter has more than four to this power of slots for one rule.
constexpr int max_slot_levels = 11;

/// Returns the coarsest level whose vertices are within the spacing. No edge is more than 1.2 times a level's mean.
int collider_level(const engine::Shape& shape, double spacing) {
  int level = 0;
  while (level < engine::Cell::max_level && 1.2 * shape.cell_width(level) / collider_steps > spacing) ++level;
  return level;
}

/// Returns the rocks and plants of one rule whose sites are in a cell.
std::vector<engine::ScatterInstance> rooted_in(const engine::Ground& ground, int rule, const engine::Cell& cell,
                                               double min_size) {
  const engine::ScatterGenerator generator(ground, rule);
  if (generator.largest() < min_size) return {};
  if (generator.slot_level() - cell.level > max_slot_levels)
    engine::throw_error(
        "a collider would hold millions of rocks or plants: lower the spacing, or raise the least size of scatter");
  const engine::Cell slots = cell.ancestor(std::min(cell.level, generator.slot_level()));
  auto instances = scatter_in(ground, {&rule, 1}, slots, {0.0, generator.rank_of_size(min_size)});
  std::erase_if(instances, [&](const engine::ScatterInstance& instance) {
    return instance.size() < min_size || (slots != cell && ground.shape().cell(instance.site, cell.level) != cell);
  });
  return instances;
}

/// Returns how far the solids of a rock or a plant can reach from where it is rooted.
double widest_solid(const engine::Ground& ground, double min_size) {
  double widest = 0.0;
  for (int rule = 0; rule < std::ssize(ground.definition().scatter); ++rule) {
    const engine::ScatterGenerator generator(ground, rule);
    if (generator.largest() >= min_size) widest = std::max(widest, generator.solid_radius(0.0));
  }
  return widest;
}

Collider build_collider(const GroundState& state, const engine::Cell& cell, double min_size) {
  const engine::Ground& ground = state.body.ground;
  const engine::Shape& shape = ground.shape();
  state.require_edits(std::array{shape.site(cell.face, cell.face_point(0.5, 0.5))}, shape.cell_width(cell.level));
  Collider collider{to_public(collision_mesh(ground, cell, collider_steps))};
  const glm::dquat local_from_body = glm::conjugate(to_engine(collider.mesh.rotation));
  for (int rule = 0; rule < std::ssize(ground.definition().scatter); ++rule) {
    for (const engine::ScatterInstance& instance : rooted_in(ground, rule, cell, min_size)) {
      const glm::dquat rotation = local_from_body * instance.rotation(shape);
      const glm::dvec3 root =
          local_from_body * (shape.position({instance.site, instance.height}) - to_engine(collider.mesh.origin));
      for (const engine::ScatterSolid& part : instance.solids()) {
        collider.solids.push_back({scatter_id(state.index, rule, instance.slot),
                                   to_public(root + rotation * part.center), to_public(rotation),
                                   to_public(part.solid.half_size), part.solid.radius});
      }
    }
  }
  return collider;
}

/// Adds the cells of a level that come within `reach` meters of the vertical line through a position.
void add_cells_around(const engine::Ground& ground, const engine::Position& position, double reach, int level,
                      std::set<engine::Cell>& cells) {
  const engine::Shape& shape = ground.shape();
  const engine::Location location = shape.locate(position);
  if (location.height - reach > ground.height_bounds().high + largest_scatter(ground.definition())) return;
  // Below the datum, a horizontal meter spans more than a meter between sites.
  reach /= std::max(1.0 + std::min(ground.height_bounds().low, 0.0) * shape.curvature(), 0.1);
  const auto visit = [&](const engine::Cell& cell) {
    const engine::Site middle = shape.site(cell.face, cell.face_point(0.5, 0.5));
    double radius = 0.0;
    for (const glm::ivec2 corner : {glm::ivec2(0, 0), {0, 1}, {1, 0}, {1, 1}})
      radius =
          std::max(radius, glm::distance(shape.site(cell.face, cell.face_point(corner.x, corner.y)).at, middle.at));
    if (glm::distance(middle.at, location.site.at) > reach + radius || cells.size() > 4 * max_colliders) return false;
    if (cell.level == level) cells.insert(cell);
    return cell.level < level;
  };
  for (int face = 0; face < shape.faces(); ++face) walk_cells(engine::Cell{face}, visit);
}

}  // namespace

struct ColliderPager::State {
  GroundSource source;
  engine::Ground built_from;  ///< The snapshot that the colliders agree with.
  int level = 0;
  double min_scatter_size = 0.0;
  std::map<engine::Cell, ColliderId> ids{};
  std::map<ColliderId, Collider> colliders{};
  ColliderId last_id = 0;
};

ColliderPager::ColliderPager(const ColliderOptions& options, std::function<Ground()> latest) {
  const GroundSource source(std::move(latest));
  const engine::Ground& ground = source.current().drawn;
  state_ = std::make_unique<State>(State{
      source, ground, collider_level(ground.shape(), engine::check_range("the spacing", options.spacing, 0.01, 1e4)),
      engine::check_range("the least size of scatter", options.min_scatter_size, 0.0, unlimited)});
}

ColliderPager::ColliderPager(const Ground& ground, const ColliderOptions& options)
    : ColliderPager(options, [ground] { return ground; }) {}

ColliderPager::~ColliderPager() = default;

ColliderChanges ColliderPager::update(std::span<const ColliderRange> ranges) {
  State& state = *state_;
  state.source.refresh();
  const engine::Ground& ground = state.source.current().drawn;
  const double slack = ground.shape().cell_width(state.level) / 2;
  const double largest = largest_scatter(ground.definition());
  const double overhang = widest_solid(ground, state.min_scatter_size);
  std::set<engine::Cell> needed;
  std::set<engine::Cell> kept;
  for (const ColliderRange& range : ranges) {
    const double reach = engine::check_range("a range's radius", range.radius, 0.0, 1e9) + overhang;
    add_cells_around(ground, to_engine(range.position), reach, state.level, needed);
    add_cells_around(ground, to_engine(range.position), reach + slack, state.level, kept);
  }
  if (needed.size() > max_colliders)
    engine::throw_error("the ranges need more than {} colliders: raise the spacing, or lower the radii", max_colliders);
  kept.insert(needed.begin(), needed.end());

  const engine::terrain::EditIndex edited = ground.differences(state.built_from);
  const auto is_stale = [&](const engine::Cell& cell) {
    if (edited.empty()) return false;
    engine::terrain::Area area = engine::terrain::Area::around(ground.shape(), cell);
    area.radius += largest;
    return edited.meets(area);
  };
  // Nothing changes until all of the new colliders have been built, because building can throw.
  std::map<engine::Cell, Collider> built;
  for (const engine::Cell& cell : needed) {
    if (!state.ids.contains(cell) || is_stale(cell))
      built.emplace(cell, build_collider(state.source.current(), cell, state.min_scatter_size));
  }
  ColliderChanges changes;
  std::erase_if(state.ids, [&](const auto& entry) {
    if (kept.contains(entry.first) && !is_stale(entry.first)) return false;
    changes.dropped.push_back(entry.second);
    return state.colliders.erase(entry.second) > 0;
  });
  for (auto& [cell, collider] : built) {
    changes.added.push_back(state.ids[cell] = ++state.last_id);
    state.colliders.emplace(state.last_id, std::move(collider));
  }
  state.built_from = ground;
  return changes;
}

const Collider& ColliderPager::collider(ColliderId id) const {
  const auto found = state_->colliders.find(id);
  if (found == state_->colliders.end())
    engine::throw_error<NotFound>("there is no collider {}: it was dropped, or is of another pager", id);
  return found->second;
}

void ColliderPager::follow(const Ground& ground) { state_->source.follow(ground); }

}  // namespace stillpoint

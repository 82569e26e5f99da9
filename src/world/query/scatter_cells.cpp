#include "world/query/scatter_cells.h"

#include <algorithm>

#include "ground/models/scatter_models.h"

namespace stillpoint::engine {

PlacedInstance::PlacedInstance(const Shape& shape, const ScatterInstance& instance)
    : position(shape.point({instance.site, instance.height})),
      model((instance.model != nullptr ? instance.model->model : scatter_model(instance.kind, instance.variant)).get()),
      bvh(&model->bvh()),
      own_model(instance.model),
      scale(instance.scale),
      size(static_cast<float>(instance.size())),
      radius(1.001F * glm::length(scale * glm::max(-model->low, model->high))),
      color(instance.color),
      rule(instance.rule),
      slot(instance.slot),
      kind(instance.kind) {
  const glm::dmat3 axes = glm::mat3_cast(instance.rotation(shape));
  model_from_body =
      glm::transpose(glm::dmat3(axes[0] / instance.scale.x, axes[1] / instance.scale.y, axes[2] / instance.scale.z));
}

std::vector<ScatterGroup> scatter_groups(const Ground& ground) {
  std::vector<ScatterGroup> groups;
  for (int rule = 0; rule < std::ssize(ground.definition().scatter); ++rule) {
    const ScatterGenerator generator(ground, rule);
    // A cell has at least 4 by 4 slots. Where instances overlap, it has up to 32 by 32, so that a ray visits few cells.
    int level = std::max(generator.slot_level() - 2, 0) & ~1;
    if (level >= 4 && ground.shape().cell_width(level) < 2.0 * generator.drawn_radius()) level -= 2;
    // Small instances are kept apart from large ones, because they drop out of a ray's reach much sooner.
    auto group = std::ranges::find_if(groups, [&](const ScatterGroup& other) {
      return other.level == level && other.largest < 3.0 * generator.largest() &&
             generator.largest() < 3.0 * other.largest;
    });
    if (group == groups.end()) group = groups.insert(group, {.level = level});
    group->rules.push_back(rule);
    group->largest = std::max(group->largest, generator.largest());
    group->drawn_radius = std::max(group->drawn_radius, generator.drawn_radius());
  }
  return groups;
}

ScatterCell::ScatterCell(const Ground& ground, const ScatterGroup& group, const Cell& cell)
    : area(terrain::Area::around(ground.shape(), cell)) {
  const Shape& shape = ground.shape();
  // An edit clears the instances that reach onto it, and changes the slope that decides their surface.
  area.radius += group.largest + group.drawn_radius + 1.0;
  const std::vector<ScatterInstance> found = scatter_in(ground, group.rules, cell);
  if (found.empty()) return;
  origin = shape.point({found.front().site, found.front().height});
  axes = axes_around(shape.up(found.front().site));
  std::vector<PlacedInstance> placed;
  std::vector<Aabb<glm::vec3>> boxes;
  for (const ScatterInstance& instance : found) {
    const PlacedInstance& own = placed.emplace_back(shape, instance);
    const Aabb<glm::vec3> bounds{own.model->low, own.model->high};
    const glm::dmat3 to_cell = glm::transpose(axes) * glm::inverse(glm::dmat3(own.model_from_body));
    const glm::vec3 center = (own.position - origin) * axes + to_cell * glm::dvec3(bounds.center());
    // The box is padded for the rounding of floats.
    glm::vec3 half(1e-3 + 1e-5 * area.radius);
    for (int axis = 0; axis < 3; ++axis) half += glm::abs(glm::vec3(to_cell[axis])) * (bounds.size()[axis] / 2);
    boxes.push_back({center - half, center + half});
    heights.include(Range{instance.height - own.size, instance.height + own.radius});
  }
  bvh = Bvh(boxes, 1);
  instances.reserve(placed.size());
  for (int leaf = 0; leaf < bvh.leaves(); ++leaf) instances.push_back(placed[bvh.primitives(leaf).front()]);
}

}  // namespace stillpoint::engine

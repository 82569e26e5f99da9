#include "ground/edits/clearing.h"

#include <algorithm>

#include "base/checks.h"
#include "base/errors.h"
#include "ground/scatter/scatter_search.h"

namespace stillpoint::engine {
namespace {

/// A plant's branches reach about this many times as far as the solid of its crown.
constexpr double branch_reach = 1.8;

/// Returns the distance from a segment to a box. It is convex along the segment, so a ternary search finds it.
double gap_to_segment(const RoundedBox& box, glm::dvec3 from, glm::dvec3 to) {
  for (int round = 0; round < 24; ++round) {
    const glm::dvec3 third = (to - from) / 3.0;
    if (box.gap(from + third).distance < box.gap(to - third).distance) {
      to -= third;
    } else {
      from += third;
    }
  }
  return box.gap(from).distance;
}

bool grows_through(const Shape& shape, const ScatterInstance& instance, std::span<const Edit::Obstacle> obstacles) {
  const glm::dvec3 root = shape.point({instance.site, instance.height});
  const glm::dquat rotation = instance.rotation(shape);
  std::vector<ScatterSolid> solids = instance.solids();
  // An instance that nothing collides with counts as a stem.
  if (solids.empty())
    solids.push_back({{{0.0, 0.0, 0.4 * instance.size()}, 0.1 * instance.size()}, {0.0, 0.0, 0.5 * instance.size()}});
  const bool is_plant = instance.kind != ScatterKind::rock && instance.model == nullptr;
  for (const Edit::Obstacle& obstacle : obstacles) {
    if (glm::distance(root, obstacle.center) > obstacle.box.outer_radius() + 2.0 * instance.size()) continue;
    for (const ScatterSolid& part : solids) {
      const RoundedBox& solid = part.solid;
      const auto end = [&](double side) {
        return (root + rotation * (part.center + glm::dvec3(0.0, 0.0, side * solid.half_size.z)) - obstacle.center) *
               obstacle.axes;
      };
      const double radius =
          (solid.radius + std::max(solid.half_size.x, solid.half_size.y)) * (is_plant ? branch_reach : 1.0);
      if (gap_to_segment(obstacle.box, end(-1.0), end(1.0)) < radius) return true;
    }
  }
  return false;
}

}  // namespace

bool is_cleared(const Ground& ground, const ScatterInstance& instance) {
  if (ground.edits().empty() && ground.clearings().empty()) return false;
  const terrain::Area area{ground.shape().point({instance.site, 0.0}), instance.footprint_radius()};
  std::vector<const terrain::Piece*> pieces;
  ground.edits().find(area, pieces);
  const auto is_on = [&](const terrain::Piece* piece) {
    return piece->distance_to(area.center) < piece->edit->grading.radius + area.radius;
  };
  if (std::ranges::any_of(pieces, is_on)) return true;
  ground.clearings().find({area.center, 0.0}, pieces);
  return std::ranges::any_of(pieces, [&](const terrain::Piece* piece) {
    const Edit& edit = *piece->edit;
    if (!edit.obstacles.empty()) return grows_through(ground.shape(), instance, edit.obstacles);
    return edit.instance == 0 || edit.instance == clearing_key(ground.definition(), instance);
  });
}

std::shared_ptr<const Edit> accept_clearing(const Ground& ground, const Clearing& clearing) {
  const Shape& shape = ground.shape();
  const Site site = shape.site(clearing.where);
  if (clearing.instance == 0) {
    check_range("the radius", clearing.grading.radius, 0.01, max_clearing_radius);
    return std::make_shared<Edit>(EditKind::clearing, shape.position({site, 0.0}),
                                  Grading{.radius = clearing.grading.radius, .sequence = clearing.grading.sequence});
  }
  const std::optional<ScatterInstance> instance = find_instance(ground, clearing.body, clearing.instance, site);
  if (!instance)
    throw_error<NotFound>("no rock or plant {} stands there: it was removed, or the place is not on it",
                          clearing.instance);
  // The radius allows for the rounding of the center.
  const auto edit = std::make_shared<Edit>(EditKind::clearing, shape.position({instance->site, 0.0}),
                                           Grading{.radius = 0.01, .sequence = clearing.grading.sequence});
  edit->instance = clearing_key(ground.definition(), *instance);
  return edit;
}

std::shared_ptr<const Edit> clearing_around(const Ground& ground, std::vector<Edit::Obstacle> obstacles) {
  const Shape& shape = ground.shape();
  const double largest = largest_scatter(ground.definition());
  if (largest == 0.0 || obstacles.empty()) return nullptr;
  const glm::dvec3 center = obstacles.front().center;
  double radius = 0.0;
  for (const Edit::Obstacle& piece : obstacles)
    radius = std::max(radius, glm::distance(piece.center, center) + piece.box.outer_radius());
  const Location location = shape.locate(center);
  if (location.height - radius > max_height + largest || glm::length(location.site.at) > 1.5 * shape.radius() + radius)
    return nullptr;
  // Below the datum, a horizontal meter spans more than a meter between sites.
  const double spread = 1.01 / std::max(1.0 + std::min(location.height - radius, 0.0) * shape.curvature(), 0.1);
  const auto edit = std::make_shared<Edit>(EditKind::clearing, shape.position({location.site, 0.0}),
                                           Grading{.radius = (radius + largest) * spread});
  edit->obstacles = std::move(obstacles);
  return edit;
}

}  // namespace stillpoint::engine

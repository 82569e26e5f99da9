#include "ground/query/sweep.h"

#include <queue>

namespace stillpoint::engine {
namespace {

/// The tolerance doubles with each this many tiles, which bounds the cost of any sweep.
constexpr int sweep_patience = 20000;

std::optional<SweepHit> touch_of(const Triangle& triangle, const Ray& ray, double radius) {
  return first_touch(ray.direction, ray.range, [&](double distance) {
    const SurfaceDistance gap = triangle.gap(ray.at(distance));
    return SurfaceDistance{gap.distance - radius, gap.normal};
  });
}

bool passes_wide(const Collider::Quad& quad, const Ray& ray, double radius) {
  const glm::dvec3 center = quad.center();
  double size = 0.0;
  for (const glm::dvec3& corner : quad.corners) size = std::max(size, glm::dot(corner - center, corner - center));
  const double along = glm::clamp(glm::dot(center - ray.origin, ray.direction), 0.0, ray.range);
  return glm::distance(ray.at(along), center) > radius + std::sqrt(size);
}

}  // namespace

std::optional<GroundHit> sweep_sphere(Collider& collider, const Ray& ray, double radius, double tolerance) {
  const Ground& ground = collider.ground();
  const Shape& shape = ground.shape();
  const std::optional<Range> span = shell_span(ground, ray, radius);
  if (!span) return std::nullopt;
  Ray rest{ray.at(span->low), ray.direction, span->span()};
  if (const Location start = shape.locate(rest.origin); shape.holds(start.site)) {
    const double height = ground.height(start.site);
    if (start.height < height) return GroundHit{span->low, {start.site, height}, shape.up(start.site)};
  }

  // Tiles are opened in the order in which the sphere could first touch them, and none after it has.
  using Entry = std::pair<double, Collider::Key>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (const Collider::Key& key : collider.tiles_under(rest.origin, rest.at(rest.range), radius))
    open.emplace(0.0, key);
  std::optional<SweepHit> first;
  for (int opened = 1; !open.empty() && (!first || open.top().first < first->distance); ++opened) {
    const Collider::Key key = open.top().second;
    open.pop();
    if (opened % sweep_patience == 0) tolerance *= 2.0;
    for (const Collider::Quad& quad : collider.quads(key)) {
      const bool leaf = quad.true_to(tolerance);
      const double reach = radius + (leaf ? 0.0 : quad.margin - tolerance);
      if (passes_wide(quad, rest, reach)) continue;
      double soonest = HUGE_VAL;
      for (const Triangle& triangle : quad.triangles()) {
        const std::optional<SweepHit> touch = touch_of(triangle, rest, reach);
        if (!touch) continue;
        soonest = std::min(soonest, touch->distance);
        if (!leaf || glm::dot(touch->normal, ray.direction) >= 0.0) continue;
        // One that rests on level ground only brushes the next triangle.
        if (!touch_of(triangle, {rest.origin, rest.direction}, radius - 1e-4)) continue;
        first = touch;
        rest.range = touch->distance;
      }
      if (!leaf && soonest < HUGE_VAL) open.emplace(soonest, quad.finer);
    }
  }
  if (!first) return std::nullopt;
  const Site site = shape.locate(rest.at(first->distance) - first->normal * radius).site;
  return GroundHit{span->low + first->distance, {site, ground.height(site)}, first->normal};
}

}  // namespace stillpoint::engine

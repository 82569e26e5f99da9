#include "ground/query/sweep.h"

#include <queue>

namespace stillpoint::engine {
namespace {

/// The tolerance doubles after each this many tiles, which bounds the cost of any sweep.
constexpr int tiles_per_doubling = 20000;

std::optional<SweepHit> sweep_triangle(const Triangle& triangle, const Ray& ray, double radius) {
  return first_contact(ray.direction, ray.range,
                       [&](double distance) { return triangle.gap(ray.at(distance)).for_sphere(radius); });
}

/// Returns whether the swept sphere misses the quad's bounding sphere.
bool misses_bounds(const Collider::Quad& quad, const Ray& ray, double radius) {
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
  if (const Location start = shape.locate(rest.origin); shape.contains(start.site)) {
    const double height = ground.height(start.site);
    if (start.height < height) return GroundHit{span->low, {start.site, height}, shape.up(start.site)};
  }

  // The search is best-first. It opens tiles in the order in which the sphere could touch them, and stops at the first
  // contact.
  using Entry = std::pair<double, Collider::Key>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (const Collider::Key& key : collider.tiles_under(rest.origin, rest.at(rest.range), radius))
    open.emplace(0.0, key);
  std::optional<SweepHit> first;
  for (int opened = 1; !open.empty() && (!first || open.top().first < first->distance); ++opened) {
    const Collider::Key key = open.top().second;
    open.pop();
    if (opened % tiles_per_doubling == 0) tolerance *= 2.0;
    for (const Collider::Quad& quad : collider.quads(key)) {
      const bool leaf = quad.is_accurate_to(tolerance);
      const double padded_radius = radius + (leaf ? 0.0 : quad.margin - tolerance);
      if (misses_bounds(quad, rest, padded_radius)) continue;
      double soonest = HUGE_VAL;
      for (const Triangle& triangle : quad.triangles()) {
        const std::optional<SweepHit> contact = sweep_triangle(triangle, rest, padded_radius);
        if (!contact) continue;
        soonest = std::min(soonest, contact->distance);
        if (!leaf || glm::dot(contact->normal, ray.direction) >= 0.0) continue;
        // A sphere that rests on level ground only brushes the next triangle, so a slightly smaller sphere must hit it
        // too.
        if (!sweep_triangle(triangle, {rest.origin, rest.direction}, radius - 1e-4)) continue;
        first = contact;
        rest.range = contact->distance;
      }
      if (!leaf && soonest < HUGE_VAL) open.emplace(soonest, quad.finer);
    }
  }
  if (!first) return std::nullopt;
  const Site site = shape.locate(rest.at(first->distance) - first->normal * radius).site;
  return GroundHit{span->low + first->distance, {site, ground.height(site)}, first->normal};
}

}  // namespace stillpoint::engine

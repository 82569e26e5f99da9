#include "ground/query/sweep.h"

#include <algorithm>
#include <queue>

namespace stillpoint::engine {
namespace {

/// The tolerance doubles after each this many nodes, which bounds the cost of any sweep.
constexpr int nodes_per_doubling = 20000;

std::optional<SweepHit> sweep_triangle(const Triangle& triangle, const Ray& ray, double radius) {
  return first_contact(ray.direction, ray.range,
                       [&](double distance) { return triangle.gap(ray.at(distance)).for_sphere(radius); });
}

/// Returns a distance before which a moving sphere cannot touch a quad, or infinity if it never can within the ray's
/// range.
///
/// The sphere must touch the quad's bounding sphere. It must also reach the plane behind which the whole quad lies, as
/// seen from the sphere's center at that moment, which is a much closer bound for a quad that faces the sphere.
double earliest_contact(const Collider::Quad& quad, const Ray& ray, double radius) {
  const glm::dvec3 center = quad.center();
  const glm::dvec3 offset = center - ray.origin;
  double size = 0.0;
  for (const glm::dvec3& corner : quad.corners) size = std::max(size, glm::dot(corner - center, corner - center));
  const double reach = radius + std::sqrt(size);
  const double along = glm::dot(offset, ray.direction);
  const glm::dvec3 aside = offset - ray.direction * along;
  const double squared_half = reach * reach - glm::dot(aside, aside);
  if (squared_half < 0.0 || along + reach < 0.0) return HUGE_VAL;
  double distance = std::max(along - std::sqrt(squared_half), 0.0);

  const glm::dvec3 toward = offset - ray.direction * distance;
  double nearest = HUGE_VAL;
  for (const glm::dvec3& corner : quad.corners) nearest = std::min(nearest, glm::dot(corner - center + toward, toward));
  if (const double gap = nearest - (radius + 1e-6) * glm::length(toward); gap > 0.0) {
    const double closing = glm::dot(toward, ray.direction);
    distance = closing > 0.0 ? distance + gap / closing : HUGE_VAL;
  }
  return distance <= ray.range ? distance : HUGE_VAL;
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

  // The search is best-first. It opens nodes in the order in which the sphere could touch them, and stops at the first
  // contact.
  using Entry = std::pair<double, Collider::Key>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (const Collider::Key& key : collider.nodes_under(rest.origin, rest.at(rest.range), radius, tolerance))
    open.emplace(0.0, key);
  std::optional<SweepHit> first;
  for (int opened = 1; !open.empty() && (!first || open.top().first < first->distance); ++opened) {
    const Collider::Key key = open.top().second;
    open.pop();
    if (opened % nodes_per_doubling == 0) tolerance *= 2.0;
    const std::array<Collider::Quad, 16> quads = collider.quads(key);
    // The quads of a node have the same margin and width.
    const bool leaf = quads.front().is_accurate_to(tolerance);
    const double margin = std::min(2.0 * quads.front().likely_margin, quads.front().margin);
    const double padded_radius = radius + (leaf ? 0.0 : std::max(margin - tolerance, 0.0));
    std::array<std::pair<double, int>, 16> order;
    std::size_t count = 0;
    for (int k = 0; k < 16; ++k) {
      order[count] = {earliest_contact(quads[k], rest, padded_radius), k};
      count += order[count].first < HUGE_VAL ? 1 : 0;
    }
    std::ranges::sort(std::span(order).first(count));
    for (const auto& [earliest, k] : std::span(order).first(count)) {
      if (earliest > rest.range) break;
      if (!leaf) {
        // The bound is loose for a quad that is larger than the sphere, so such a quad's triangles are swept too.
        double soonest = quads[k].width < radius / 2 ? earliest : HUGE_VAL;
        for (const Triangle& triangle : quads[k].triangles()) {
          if (soonest <= earliest) break;
          soonest =
              std::min(soonest, sweep_triangle(triangle, rest, padded_radius).value_or(SweepHit{HUGE_VAL}).distance);
        }
        if (soonest < HUGE_VAL) open.emplace(soonest, quads[k].finer);
        continue;
      }
      for (const Triangle& triangle : quads[k].triangles()) {
        const std::optional<SweepHit> contact = sweep_triangle(triangle, rest, radius);
        if (!contact || glm::dot(contact->normal, ray.direction) >= 0.0) continue;
        // A sphere that rests on level ground only brushes the next triangle, so a slightly smaller sphere must hit it
        // too.
        if (!sweep_triangle(triangle, {rest.origin, rest.direction}, radius - 1e-4)) continue;
        first = contact;
        rest.range = contact->distance;
      }
    }
  }
  if (!first) return std::nullopt;
  const Site site = shape.locate(rest.at(first->distance) - first->normal * radius).site;
  return GroundHit{span->low + first->distance, {site, ground.height(site)}, first->normal};
}

}  // namespace stillpoint::engine

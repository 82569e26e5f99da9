#include "api/ground/edit_check.h"

#include "stillpoint/error.h"

namespace stillpoint {
namespace {

/// Normals, surfaces and scatter depend on the ground near the queried location, so a check extends this many meters
/// beyond the query.
constexpr double edit_margin = 100.0;
/// A ray is checked in segments. The first is this many meters long, and later ones grow with the distance.
constexpr double first_segment = 200.0;

/// Returns the range of distances along a ray at which an edit could have put ground. This uses the limit on all
/// heights, because an unknown edit may be higher than the known ground.
engine::Range span_within_height_limit(const engine::Shape& shape, const engine::Ray& ray, double radius) {
  const double top = engine::max_height + radius;
  if (shape.flat()) {
    const glm::dvec3 corner(shape.radius() + radius, shape.radius() + radius, top);
    return box_span(ray, -corner, corner);
  }
  const double nearest = -glm::dot(ray.origin, ray.direction);
  const double distance_to_center = glm::length(ray.at(nearest));
  const double outer = shape.radius() + top;
  if (distance_to_center > outer) return engine::Range::none();
  const double half_chord = std::sqrt(outer * outer - distance_to_center * distance_to_center);
  return {std::max(nearest - half_chord, 0.0), std::min(nearest + half_chord, ray.range)};
}

}  // namespace

void EditCheck::require(std::size_t body, const engine::Shape& shape, std::span<const engine::Site> sites,
                        double radius) const {
  const double extent = std::min(radius, 4.0 * shape.radius()) + edit_margin;
  bool complete = true;
  for (const engine::Site& site : sites) complete &= has_or_requests(body, shape, {shape.point({site, 0.0}), extent});
  if (!complete) throw_pending();
}

bool EditCheck::has_or_requests_along(std::size_t body, const engine::Shape& shape, const engine::Ray& ray,
                                      double radius) const {
  bool complete = true;
  const auto below = [&](double distance) { return shape.point({shape.locate(ray.at(distance)).site, 0.0}); };
  const engine::Range span = span_within_height_limit(shape, ray, radius);
  for (double from = span.low; from <= span.high;) {
    const double next = from + first_segment + (from - span.low) / 4.0;
    const double to = std::min(next, span.high);
    const glm::dvec3 middle = below((from + to) / 2.0);
    const double extent = std::max(glm::distance(middle, below(from)), glm::distance(middle, below(to)));
    complete &= has_or_requests(body, shape, {middle, extent + radius + edit_margin});
    from = next;
  }
  return complete;
}

void EditCheck::throw_pending() {
  throw Pending("the edits of the ground there have yet to come from the server: update the client, and ask again");
}

}  // namespace stillpoint

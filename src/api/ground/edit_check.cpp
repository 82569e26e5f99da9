#include "api/ground/edit_check.h"

#include "ground/query/shell.h"
#include "stillpoint/error.h"

namespace stillpoint {
namespace {

/// Slopes, surfaces and scatter depend on the ground a little way around the place that is asked about. In meters.
constexpr double edit_margin = 100.0;
/// A ray is checked in segments, which begin at this length in meters and grow with the distance.
constexpr double first_segment = 200.0;

/// The distances along a ray at which an edit could have put ground. The heights of the known ground are no bound.
engine::Range span_within_height_limit(const engine::Shape& shape, const engine::Ray& ray, double radius) {
  const double top = engine::max_height + radius;
  if (shape.flat()) {
    const glm::dvec3 corner(shape.radius() + radius, shape.radius() + radius, top);
    return box_span(ray, -corner, corner);
  }
  const double nearest = -glm::dot(ray.origin, ray.direction);
  const double miss = glm::length(ray.at(nearest));
  const double outer = shape.radius() + top;
  if (miss > outer) return engine::Range::none();
  const double half = std::sqrt(outer * outer - miss * miss);
  return {std::max(nearest - half, 0.0), std::min(nearest + half, ray.range)};
}

}  // namespace

void EditCheck::require(std::size_t body, const engine::Shape& shape, std::span<const engine::Site> sites,
                        double radius) const {
  const double reach = std::min(radius, 4.0 * shape.radius()) + edit_margin;
  bool complete = true;
  for (const engine::Site& site : sites) complete &= has_or_requests(body, shape, {shape.point({site, 0.0}), reach});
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
    const double reach = std::max(glm::distance(middle, below(from)), glm::distance(middle, below(to)));
    complete &= has_or_requests(body, shape, {middle, reach + radius + edit_margin});
    from = next;
  }
  return complete;
}

void EditCheck::throw_pending() {
  throw Pending("the edits of the ground there have yet to come from the server: update the client, and ask again");
}

}  // namespace stillpoint

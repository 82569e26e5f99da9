#include "ground/query/sweep.h"

#include <algorithm>
#include <queue>

#include "base/space/rotation.h"

namespace stillpoint::engine {
namespace {

/// The tolerance doubles after each this many nodes, which bounds the cost of any sweep.
constexpr int nodes_per_doubling = 20000;

std::optional<SweepHit> sweep_triangle(const Triangle& triangle, const Ray& ray, double radius) {
  return first_contact(ray.direction, ray.range,
                       [&](double distance) { return triangle.gap(ray.at(distance)).for_sphere(radius); });
}

/// A sphere that rests on level ground only brushes the next triangle, so a hit counts only if a sphere that is smaller
/// by this much hits too.
constexpr double brush_depth = 1e-4;

/// Returns a distance before which a moving sphere cannot touch a quad, given one that is not after that. The sphere
/// must reach the plane behind which the whole quad lies, as seen from the sphere's center at the given distance.
double tighten_bound(const Collider::Quad& quad, const Ray& ray, double radius, double distance) {
  const glm::dvec3 center = quad.center();
  const glm::dvec3 toward = center - ray.origin - ray.direction * distance;
  double nearest = HUGE_VAL;
  for (const glm::dvec3& corner : quad.corners) nearest = std::min(nearest, glm::dot(corner - center + toward, toward));
  const double gap = nearest - (radius + 1e-6) * glm::length(toward);
  const double closing = glm::dot(toward, ray.direction);
  return gap <= 0.0 ? distance : closing > 0.0 ? distance + gap / closing : HUGE_VAL;
}

/// A best-first search, which opens nodes in the order in which the sphere could touch them.
class SweepSearch {
 public:
  SweepSearch(const Ray& ray, double radius, double tolerance)
      : ray_(ray), axes_(axes_around(ray.direction)), radius_(radius), tolerance_(tolerance) {}

  std::optional<SweepHit> run(Collider& collider) {
    for (const Collider::Key& key : collider.nodes_under(ray_.origin, ray_.at(ray_.range), radius_, tolerance_))
      open_.emplace(0.0, key);
    for (int opened = 1; !open_.empty() && (!first_ || open_.top().first < first_->distance); ++opened) {
      const Collider::Node& node = collider.node(open_.top().second);
      open_.pop();
      if (opened % nodes_per_doubling == 0) tolerance_ *= 2.0;
      visit(node);
    }
    return first_;
  }

 private:
  void visit(const Collider::Node& node) {
    constexpr int side = HeightNode::side;
    // On these axes the ray runs along z.
    std::array<glm::dvec3, std::size_t{side} * side> seen;  // NOLINT(*-member-init)
    for (std::size_t k = 0; k < seen.size(); ++k) {
      seen[k] = (node.points[k] - ray_.origin) * axes_;
      meet_sample(seen[k]);
    }
    const bool leaf = node.quad(0, 0).is_accurate_to(tolerance_);
    const double padded = radius_ + (leaf ? 0.0 : std::max(node.likely_margin - tolerance_, 0.0));
    for (int k = 0; k < 16; ++k) {
      const glm::dvec3* const corner = &seen[k / 4 * side + k % 4];
      const glm::dvec3 low = glm::min(glm::min(corner[0], corner[1]), glm::min(corner[side], corner[side + 1]));
      const glm::dvec3 high = glm::max(glm::max(corner[0], corner[1]), glm::max(corner[side], corner[side + 1]));
      const glm::dvec2 aside = glm::max(glm::max(glm::dvec2(low), -glm::dvec2(high)), 0.0);
      const double squared_half = padded * padded - glm::dot(aside, aside);
      const double gap = std::max(low.z - ray_.range, 0.0);
      if (gap * gap > squared_half || high.z < -padded) continue;
      const Collider::Quad quad = node.quad(k % 4, k / 4);
      const double earliest = tighten_bound(quad, ray_, padded, std::max(low.z - std::sqrt(squared_half), 0.0));
      if (earliest <= ray_.range) leaf ? meet_triangles(quad) : open_finer(quad, padded, earliest);
    }
  }

  /// Every sample is on the ground, so touching one shortens the sweep long before the search reaches its leaves.
  void meet_sample(const glm::dvec3& seen) {
    const double aside = seen.x * seen.x + seen.y * seen.y;
    const double inner = std::max(radius_ - brush_depth, 0.0);
    const double squared_half = radius_ * radius_ - aside;
    const double gap = std::max(seen.z - ray_.range, 0.0);
    if (gap * gap >= squared_half || aside >= inner * inner) return;
    const double half = std::sqrt(squared_half);
    if (seen.z <= half) return;
    ray_.range = seen.z - half;
    first_ = {ray_.range, axes_ * glm::dvec3(seen.x, seen.y, half) / -radius_};
  }

  void open_finer(const Collider::Quad& quad, double padded, double earliest) {
    // The bound is loose for a quad that is larger than the sphere, so such a quad's triangles are swept too.
    double soonest = quad.width < radius_ / 2 ? earliest : HUGE_VAL;
    for (const Triangle& triangle : quad.triangles()) {
      if (soonest <= earliest) break;
      soonest = std::min(soonest, sweep_triangle(triangle, ray_, padded).value_or(SweepHit{HUGE_VAL}).distance);
    }
    if (soonest < HUGE_VAL) open_.emplace(soonest, quad.finer);
  }

  void meet_triangles(const Collider::Quad& quad) {
    for (const Triangle& triangle : quad.triangles()) {
      const std::optional<SweepHit> contact = sweep_triangle(triangle, ray_, radius_);
      if (!contact || glm::dot(contact->normal, ray_.direction) >= 0.0) continue;
      if (!sweep_triangle(triangle, {ray_.origin, ray_.direction}, radius_ - brush_depth)) continue;
      first_ = contact;
      ray_.range = contact->distance;
    }
  }

  using Entry = std::pair<double, Collider::Key>;

  Ray ray_;  ///< It ends at the first contact so far.
  glm::dmat3 axes_;
  double radius_;
  double tolerance_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
  std::optional<SweepHit> first_;
};

}  // namespace

std::optional<GroundHit> sweep_sphere(Collider& collider, const Ray& ray, double radius, double tolerance) {
  const Ground& ground = collider.ground();
  const Shape& shape = ground.shape();
  const std::optional<Range> span = shell_span(ground, ray, radius);
  if (!span) return std::nullopt;
  const Ray rest{ray.at(span->low), ray.direction, span->span()};
  if (const Location start = shape.locate(rest.origin); shape.contains(start.site)) {
    const double height = ground.height(start.site);
    if (start.height < height) return GroundHit{span->low, {start.site, height}, shape.up(start.site)};
  }

  const std::optional<SweepHit> first = SweepSearch(rest, radius, tolerance).run(collider);
  if (!first) return std::nullopt;
  const Site site = shape.locate(rest.at(first->distance) - first->normal * radius).site;
  return GroundHit{span->low + first->distance, {site, ground.height(site)}, first->normal};
}

}  // namespace stillpoint::engine

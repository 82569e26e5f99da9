#include "world/physics/ground_contacts.h"

#include <algorithm>

#include "ground/query/ray_march.h"

namespace stillpoint::engine::physics {
namespace {

constexpr std::size_t max_contacts = 12;
/// The tolerance doubles with each this many tiles, which bounds the cost of a huge solid.
constexpr int patience = 2000;

glm::dvec3 corner_of(const RoundedBox& box, int index) {
  return box.half_size * (2.0 * glm::dvec3(index & 1, (index >> 1) & 1, index >> 2) - 1.0);
}

/// Gathers contacts on the solid's own axes, from its center.
class Search {
 public:
  Search(Collider& collider, const RigidBody& actor, double standoff)
      : collider_(collider),
        solid_{actor.solid.half_size, actor.solid.radius + standoff},
        center_(actor.point()),
        axes_(glm::mat3_cast(actor.motion().rotation)),
        tolerance_(ground_tolerance(solid_)),
        widest_(solid_.radius > 0.0 ? 1.0 : std::max(1.0, solid_.outer_radius() / 4)) {}

  std::vector<Contact> run() {
    for (const Collider::Key& key : collider_.tiles_under(center_, center_, solid_.outer_radius() + skin)) open(key);
    std::vector<Contact> chosen;
    if (solid_.radius == 0.0 && near_) add_corners(chosen);
    choose(chosen);
    for (Contact& contact : chosen) {
      contact.arm = axes_ * (contact.arm + contact.normal * contact.gap);
      contact.normal = axes_ * contact.normal;
    }
    return chosen;
  }

 private:
  struct Candidate {
    Contact contact;  ///< Its arm is to the point of the ground.
    bool on_edge = false;
  };

  void open(const Collider::Key& key) {
    if (++opened_ % patience == 0) {
      tolerance_ *= 2.0;
      widest_ *= 2.0;
    }
    for (Collider::Quad& quad : collider_.quads(key)) {
      for (glm::dvec3& corner : quad.corners) corner = (corner - center_) * axes_;
      // The solid is convex, so it lies wholly behind the plane that faces the quad's center.
      const SurfaceDistance gap = solid_.gap(quad.center());
      double nearest = HUGE_VAL;
      for (const glm::dvec3& corner : quad.corners)
        nearest = std::min(nearest, glm::dot(corner - quad.center(), gap.normal));
      if (gap.distance + nearest - quad.margin > skin) continue;
      const double slack = std::max(-gap.distance, 0.0) / 8;
      if (quad.width > widest_ + slack || !quad.true_to(tolerance_ + slack)) {
        open(quad.finer);
      } else if (solid_.radius == 0.0) {
        meet_box(quad);
      } else {
        for (const Triangle& triangle : quad.triangles()) meet_round(triangle);
      }
    }
  }

  void meet_round(const Triangle& triangle) {
    const glm::dvec3 front = triangle.normal();
    const auto meet_sphere = [&](double along) {
      const glm::dvec3 center(0.0, 0.0, along);
      const SurfaceDistance gap = triangle.gap(center);
      const double facing = glm::dot(gap.normal, front);
      if (facing <= 0.0 || gap.distance - solid_.radius > skin) return;
      candidates_.push_back(
          {{.arm = center - gap.normal * gap.distance, .normal = gap.normal, .gap = gap.distance - solid_.radius},
           facing < 1.0 - 1e-12});
    };
    const double half = solid_.half_size.z;
    meet_sphere(std::clamp((triangle.a.z + triangle.b.z + triangle.c.z) / 3, -half, half));
    if (half == 0.0) return;
    meet_sphere(-half);
    meet_sphere(half);
  }

  /// The ground's vertices meet the face that is turned to them. The nearest face would do so too, but by a box's
  /// lower edge that is its side, and level ground would stop it dead.
  void meet_box(const Collider::Quad& quad) {
    near_ = true;
    const glm::dvec3 front = glm::cross(quad.corners[2] - quad.corners[0], quad.corners[3] - quad.corners[1]);
    const glm::dvec3 size = glm::abs(front);
    const int axis = size.z >= size.x && size.z >= size.y ? 2 : size.x >= size.y ? 0 : 1;
    glm::dvec3 normal(0.0);
    normal[axis] = std::copysign(1.0, front[axis]);
    for (const glm::dvec3& vertex : quad.corners) {
      glm::dvec3 outside = glm::abs(vertex) - solid_.half_size;
      outside[axis] = 0.0;
      const double gap = -glm::dot(vertex, normal) - solid_.half_size[axis];
      if (gap > skin || std::max({outside.x, outside.y, outside.z}) > 0.0 || gap < solid_.gap(vertex).distance - skin)
        continue;
      candidates_.push_back({{.arm = vertex, .normal = normal, .gap = gap}});
    }
  }

  /// A box's own corners meet the exact ground.
  void add_corners(std::vector<Contact>& contacts) const {
    const Ground& ground = collider_.ground();
    const Shape& shape = ground.shape();
    std::array<Location, 8> corners;
    std::array<Site, 24> sites;
    std::array<double, 24> heights{};
    const glm::dmat3 level = axes_around(shape.up(shape.locate(center_).site));
    for (int k = 0; k < 8; ++k) {
      corners[k] = shape.locate(center_ + axes_ * corner_of(solid_, k));
      sites[3 * k] = corners[k].site;
      for (const int axis : {0, 1}) sites[3 * k + 1 + axis] = {corners[k].site.at + level[axis] * skin};
    }
    ground.heights(sites, heights);
    for (int k = 0; k < 8; ++k) {
      const double* height = &heights[3 * k];
      const glm::dvec3 slant = glm::normalize(glm::dvec3(height[0] - height[1], height[0] - height[2], skin));
      const double gap = (corners[k].height - height[0]) * slant.z;
      const glm::dvec3 normal = (level * slant) * axes_;
      if (gap < skin && shape.holds(corners[k].site)) {
        contacts.push_back({.arm = corner_of(solid_, k) - normal * gap, .normal = normal, .gap = gap});
      }
    }
  }

  /// The deepest first, and then those that are not beside one that was chosen.
  void choose(std::vector<Contact>& chosen) {
    std::ranges::stable_sort(candidates_, {}, [](const Candidate& candidate) { return candidate.contact.gap; });
    const auto corners = static_cast<std::ptrdiff_t>(chosen.size());
    const glm::dvec3 spacing = 0.45 * solid_.half_size + 0.2 * solid_.radius;
    for (const Candidate& candidate : candidates_) {
      const Contact& contact = candidate.contact;
      const auto covers = [&](const Contact& other) {
        // An edge that does not stand out of a chosen contact's plane is no bump, though its normal leans like one's.
        if (candidate.on_edge && glm::dot(contact.arm - other.arm, other.normal) < 1e-3) return true;
        return glm::length((contact.arm - other.arm) / spacing) < 1.0 && glm::dot(contact.normal, other.normal) > 0.5;
      };
      if (std::none_of(chosen.begin() + corners, chosen.end(), covers)) chosen.push_back(contact);
      if (chosen.size() - corners == max_contacts) return;
    }
  }

  Collider& collider_;
  RoundedBox solid_;
  glm::dvec3 center_;
  glm::dmat3 axes_;
  double tolerance_;
  double widest_;  ///< A wider quad on a globe would lean enough to set a ball rolling.
  int opened_ = 0;
  bool near_ = false;
  std::vector<Candidate> candidates_;
};

}  // namespace

double ground_tolerance(const RoundedBox& solid) {
  return collider_tolerance / (solid.outer_radius() < 4 * collider_tolerance ? 4 : 1);
}

bool is_open_air(Collider& collider, const glm::dvec3& center, double radius) {
  std::vector<Collider::Key> keys = collider.tiles_under(center, center, radius);
  // Past a few tiles it would cost more than it saves.
  for (std::size_t next = 0; next < keys.size() && keys.size() <= 12; ++next) {
    for (const Collider::Quad& quad : collider.quads(keys[next])) {
      const auto is_near = [&](const Triangle& triangle) {
        return triangle.gap(center).distance < radius + quad.margin;
      };
      if (std::ranges::any_of(quad.triangles(), is_near)) keys.push_back(quad.finer);
    }
  }
  return keys.size() <= 12;
}

std::vector<Contact> ground_contacts(Collider& collider, const RigidBody& actor, double standoff) {
  if (actor.stays_in_open_air({})) return {};
  if (!shell_span(collider.ground(), {.origin = actor.point(), .range = 0.0},
                  actor.solid.outer_radius() + skin + standoff))
    return {};
  return Search(collider, actor, standoff).run();
}

std::optional<SweepHit> ground_stop(Collider& collider, const RigidBody& actor, const glm::dvec3& from,
                                    const glm::dvec3& travel) {
  const RoundedBox& solid = actor.solid;
  const double length = glm::length(travel);
  const double inner = solid.inner_radius();
  const double give = std::min(1.5 * skin, inner / 4);
  if (length <= std::min(skin, give) || actor.stays_in_open_air(from - actor.point() + travel)) return std::nullopt;
  Ray ray{from, travel / length, length};
  const double radius = actor.on_ground && actor.is(Mobility::dynamic) ? inner - give : inner;
  std::optional<GroundHit> first = sweep_sphere(collider, ray, radius, ground_tolerance(solid));

  if (solid.half_size != glm::dvec3(0.0) && !actor.on_ground) {
    std::array<Ray, 8> rays;
    std::array<std::optional<GroundHit>, 8> hits;
    for (int k = 0; k < 8; ++k) {
      rays[k] = {from + actor.motion().rotation * corner_of(solid, k) + ray.direction * solid.radius, ray.direction,
                 length};
    }
    cast_rays(collider.ground(), rays, hits);
    for (const std::optional<GroundHit>& hit : hits) {
      if (hit && (!first || hit->distance < first->distance)) first = hit;
    }
  }
  return first ? std::optional(SweepHit{first->distance, first->normal}) : std::nullopt;
}

}  // namespace stillpoint::engine::physics

#include "world/physics/ground_contacts.h"

#include <algorithm>

#include "ground/query/ray_cast.h"

namespace stillpoint::engine::physics {
namespace {

constexpr std::size_t max_contacts = 12;
/// The tolerance doubles each time that this many nodes have been visited, which bounds the cost of a huge shape.
constexpr int nodes_per_doubling = 2000;

/// Returns the greatest error of the ground collider under a shape, in meters.
double ground_tolerance(const RoundedBox& solid) {
  return collider_tolerance / (solid.outer_radius() < 4 * collider_tolerance ? 4 : 1);
}

glm::dvec3 corner_of(const RoundedBox& box, int index) {
  return box.half_size * (2.0 * glm::dvec3(index & 1, (index >> 1) & 1, index >> 2) - 1.0);
}

/// Descends the collider's quadtree near a shape, collects candidate contact points, and reduces them to a manifold. It
/// works on the shape's own axes, with the origin at its center.
class GroundContactSearch {
 public:
  GroundContactSearch(Collider& collider, const RigidBody& rigid_body, double standoff)
      : collider_(collider),
        solid_{rigid_body.solid.half_size, rigid_body.solid.radius + standoff},
        center_(rigid_body.point()),
        axes_(glm::mat3_cast(rigid_body.motion().rotation)),
        tolerance_(ground_tolerance(solid_)),
        max_quad_width_(solid_.radius > 0.0 ? 1.0 : std::max(1.0, solid_.outer_radius() / 4)) {}

  std::vector<ContactPoint> run() {
    for (const Collider::Key& key :
         collider_.nodes_under(center_, center_, solid_.outer_radius() + speculative_margin, tolerance_))
      visit_node(key);
    std::vector<ContactPoint> chosen;
    if (solid_.radius == 0.0 && box_is_close_) add_corners(chosen);
    reduce(chosen);
    for (ContactPoint& contact : chosen) {
      contact.arm = axes_ * (contact.arm + contact.normal * contact.separation);
      contact.normal = axes_ * contact.normal;
    }
    return chosen;
  }

 private:
  struct Candidate {
    ContactPoint contact;  ///< Here the arm ends on the ground, and not on the shape.
    bool on_edge = false;
  };

  void visit_node(const Collider::Key& key) {
    if (++visited_ % nodes_per_doubling == 0) {
      tolerance_ *= 2.0;
      max_quad_width_ *= 2.0;
    }
    Collider::Node node = collider_.node(key);
    for (glm::dvec3& point : node.points) point = (point - center_) * axes_;
    for (int k = 0; k < 16; ++k) {
      const Collider::Quad quad = node.quad(k % 4, k / 4);
      // The shape is convex, so it lies wholly behind its tangent plane that faces the quad's center.
      const SurfaceDistance surface = solid_.gap(quad.center());
      double nearest = HUGE_VAL;
      for (const glm::dvec3& corner : quad.corners)
        nearest = std::min(nearest, glm::dot(corner - quad.center(), surface.normal));
      if (surface.distance + nearest - node.likely_margin > speculative_margin) continue;
      const double slack = std::max(-surface.distance, 0.0) / 8;
      if (quad.width > max_quad_width_ + slack || !quad.is_accurate_to(tolerance_ + slack)) {
        visit_node(quad.finer);
      } else if (solid_.radius == 0.0) {
        collide_box(quad);
      } else {
        for (const Triangle& triangle : quad.triangles()) collide_round(triangle);
      }
    }
  }

  void collide_round(const Triangle& triangle) {
    const glm::dvec3 front = triangle.normal();
    const auto collide_sphere = [&](double along) {
      const glm::dvec3 center(0.0, 0.0, along);
      const SurfaceDistance surface = triangle.gap(center);
      const double facing = glm::dot(surface.normal, front);
      if (facing <= 0.0 || surface.distance - solid_.radius > speculative_margin) return;
      candidates_.push_back({{.arm = center - surface.normal * surface.distance,
                              .normal = surface.normal,
                              .separation = surface.distance - solid_.radius},
                             facing < 1.0 - 1e-12});
    };
    const double half = solid_.half_size.z;
    collide_sphere(std::clamp((triangle.a.z + triangle.b.z + triangle.c.z) / 3, -half, half));
    if (half == 0.0) return;
    collide_sphere(-half);
    collide_sphere(half);
  }

  /// Tests the quad's vertices against the face of the box that is turned toward the quad. Using the nearest face would
  /// be wrong: near a lower edge that is a side face, and level ground would stop a sliding box.
  void collide_box(const Collider::Quad& quad) {
    box_is_close_ = true;
    const glm::dvec3 front = glm::cross(quad.corners[2] - quad.corners[0], quad.corners[3] - quad.corners[1]);
    const glm::dvec3 size = glm::abs(front);
    const int axis = size.z >= size.x && size.z >= size.y ? 2 : size.x >= size.y ? 0 : 1;
    glm::dvec3 normal(0.0);
    normal[axis] = std::copysign(1.0, front[axis]);
    for (const glm::dvec3& vertex : quad.corners) {
      glm::dvec3 outside = glm::abs(vertex) - solid_.half_size;
      outside[axis] = 0.0;
      const double separation = -glm::dot(vertex, normal) - solid_.half_size[axis];
      if (separation > speculative_margin || std::max({outside.x, outside.y, outside.z}) > 0.0 ||
          separation < solid_.gap(vertex).distance - speculative_margin)
        continue;
      candidates_.push_back({{.arm = vertex, .normal = normal, .separation = separation}});
    }
  }

  /// Tests the box's corners against the exact ground, with a normal from finite differences.
  void add_corners(std::vector<ContactPoint>& contacts) const {
    const Ground& ground = collider_.ground();
    const Shape& shape = ground.shape();
    std::array<Location, 8> corners;
    std::array<Site, 24> sites;
    std::array<double, 24> heights{};
    const glm::dmat3 level = axes_around(shape.up(shape.locate(center_).site));
    for (int k = 0; k < 8; ++k) {
      corners[k] = shape.locate(center_ + axes_ * corner_of(solid_, k));
      sites[3 * k] = corners[k].site;
      for (const int axis : {0, 1}) sites[3 * k + 1 + axis] = {corners[k].site.at + level[axis] * speculative_margin};
    }
    ground.heights(sites, heights);
    for (int k = 0; k < 8; ++k) {
      const double* height = &heights[3 * k];
      const glm::dvec3 slant =
          glm::normalize(glm::dvec3(height[0] - height[1], height[0] - height[2], speculative_margin));
      const double separation = (corners[k].height - height[0]) * slant.z;
      const glm::dvec3 normal = (level * slant) * axes_;
      if (separation < speculative_margin && shape.contains(corners[k].site)) {
        contacts.push_back(
            {.arm = corner_of(solid_, k) - normal * separation, .normal = normal, .separation = separation});
      }
    }
  }

  /// Reduces the manifold: it takes the deepest candidates first, and skips those that are close to one already taken.
  void reduce(std::vector<ContactPoint>& chosen) {
    std::ranges::stable_sort(candidates_, {}, [](const Candidate& candidate) { return candidate.contact.separation; });
    const auto corners = static_cast<std::ptrdiff_t>(chosen.size());
    const glm::dvec3 spacing = 0.45 * solid_.half_size + 0.2 * solid_.radius;
    for (const Candidate& candidate : candidates_) {
      const ContactPoint& contact = candidate.contact;
      const auto covers = [&](const ContactPoint& other) {
        // An edge that does not rise above a chosen contact's plane is an internal edge, and its tilted normal is
        // false.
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
  double max_quad_width_;  ///< The widest quad to use. On a globe, a wider one would tilt enough to set a ball rolling.
  int visited_ = 0;
  bool box_is_close_ = false;  ///< Whether any quad came within the margin of a box.
  std::vector<Candidate> candidates_;
};

}  // namespace

bool is_clear_of_ground(Collider& collider, const glm::dvec3& center, double radius) {
  std::vector<Collider::Key> keys = collider.nodes_under(center, center, radius, collider_tolerance);
  // Beyond a few nodes, the search would cost more than it saves.
  for (std::size_t next = 0; next < keys.size() && keys.size() <= 12; ++next) {
    const Collider::Node& node = collider.node(keys[next]);
    for (int k = 0; k < 16; ++k) {
      const Collider::Quad quad = node.quad(k % 4, k / 4);
      const auto is_near = [&](const Triangle& triangle) {
        return triangle.gap(center).distance < radius + quad.margin;
      };
      if (!std::ranges::any_of(quad.triangles(), is_near)) continue;
      if (quad.width == 0.0) return false;
      keys.push_back(quad.finer);
    }
  }
  return keys.size() <= 12;
}

std::vector<ContactPoint> ground_contacts(Collider& collider, const RigidBody& rigid_body, double standoff) {
  if (rigid_body.stays_clear_of_ground({})) return {};
  if (!shell_span(collider.ground(), {.origin = rigid_body.point(), .range = 0.0},
                  rigid_body.solid.outer_radius() + speculative_margin + standoff))
    return {};
  return GroundContactSearch(collider, rigid_body, standoff).run();
}

std::optional<SweepHit> sweep_against_ground(Collider& collider, const RigidBody& rigid_body, const glm::dvec3& from,
                                             const glm::dvec3& travel) {
  const RoundedBox& solid = rigid_body.solid;
  const double length = glm::length(travel);
  const double inner = solid.inner_radius();
  const double slop = std::min(1.5 * speculative_margin, inner / 4);
  if (length <= std::min(speculative_margin, slop) ||
      rigid_body.stays_clear_of_ground(from - rigid_body.point() + travel))
    return std::nullopt;
  Ray ray{from, travel / length, length};
  const double radius = rigid_body.on_ground && rigid_body.is(Mobility::dynamic) ? inner - slop : inner;
  std::optional<GroundHit> first = sweep_sphere(collider, ray, radius, ground_tolerance(solid));

  // The inscribed sphere misses the corners of a box and the ends of a capsule, so rays are cast from those.
  if (solid.half_size != glm::dvec3(0.0) && !rigid_body.on_ground) {
    std::array<Ray, 8> rays;
    std::array<std::optional<GroundHit>, 8> hits;
    for (int k = 0; k < 8; ++k) {
      rays[k] = {from + rigid_body.motion().rotation * corner_of(solid, k) + ray.direction * solid.radius,
                 ray.direction, length};
    }
    cast_rays(collider.ground(), rays, hits);
    for (const std::optional<GroundHit>& hit : hits) {
      if (hit && (!first || hit->distance < first->distance)) first = hit;
    }
  }
  return first ? std::optional(SweepHit{first->distance, first->normal}) : std::nullopt;
}

}  // namespace stillpoint::engine::physics

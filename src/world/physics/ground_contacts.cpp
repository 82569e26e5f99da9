#include "world/physics/ground_contacts.h"

#include <algorithm>

namespace stillpoint::engine::physics {
namespace {

constexpr std::size_t max_piece_contacts = 8;
constexpr std::size_t max_contacts = 16;
/// The tolerance doubles each time that this many nodes have been visited, which bounds the cost of a huge shape.
constexpr int nodes_per_doubling = 2000;
/// A flyer, which carries a camera, meets the ground to within this many meters whatever its size.
constexpr double flyer_tolerance = 0.01;

/// Returns the width of the quads that a piece meets on rough ground. It is 20 cm for a bounding radius of a meter, and
/// a smaller share of a larger piece, because stones do not grow with what lands on them.
double quad_width_for(const Convex& piece) {
  const double size = piece.radius > 0.0 ? std::max(piece.radius, piece.outer_radius() / 3) : piece.outer_radius();
  return size < 1.0 ? std::max(0.2 * size, std::min(0.05, size)) : std::max(0.2 * std::sqrt(size), size / 16);
}

/// Descends the collider's quadtree near one convex piece, and collects candidate contact points. It works on the
/// piece's own axes, with the origin at its center. A contact's arm ends on the ground.
class GroundContactSearch {
 public:
  /// `piece` is placed in the ground's frame, where it will be after moving by `travel`.
  GroundContactSearch(Collider& collider, const Convex& piece, const glm::dvec3& travel, double margin,
                      double quad_width)
      : collider_(collider),
        piece_(piece),
        margin_(margin),
        quad_width_(quad_width),
        tolerance_(std::clamp(quad_width / 10, 0.001, 0.01 + quad_width / 50)),
        max_quad_width_(piece.radius > 0.0 ? std::max(1.0, quad_width) : std::max(1.0, piece.outer_radius() / 4)) {
    // A thin piece may be wholly under the ground after the move, so the search covers where it came from.
    const glm::dvec3 way =
        piece.radius > 0.0 ? glm::dvec3(0.0) : clamp_length(travel, piece.outer_radius()) * piece.axes;
    bounds_ = {piece.half_size + glm::abs(way) / 2.0, piece.radius};
    bounds_center_ = way / -2.0;
    if (piece.radius == 0.0) std::tie(polyhedron_, scale_) = piece.polyhedron();
    candidates.clear();
    near_quads.clear();
  }

  /// Appends the contacts on the frame's axes, with arms that run from the piece's center to its surface.
  void run(std::vector<ContactPoint>& contacts) {
    const double radius = bounds_.outer_radius() + glm::length(bounds_center_) + margin_;
    for (const Collider::Key& key :
         collider_.nodes_under(piece_.center, piece_.center, radius, quad_width_ / Collider::widths_per_tolerance))
      visit_node(key);
    if (polyhedron_ == nullptr) {
      drop_internal_edges();
    } else if (!near_quads.empty()) {
      add_corners();
    }
    reduce_contacts(candidates, max_piece_contacts, piece_.outer_radius());
    for (const ContactPoint& contact : candidates) {
      contacts.push_back({.arm = piece_.axes * (contact.arm + contact.normal * contact.separation),
                          .normal = piece_.axes * contact.normal,
                          .separation = contact.separation});
    }
  }

 private:
  using Corners = std::array<glm::dvec3, 4>;

  void visit_node(const Collider::Key& key) {
    if (++visited_ % nodes_per_doubling == 0) {
      quad_width_ *= 2.0;
      max_quad_width_ *= 2.0;
    }
    Collider::Node node = collider_.node(key);
    const bool is_smooth = node.error <= tolerance_ / 4 || node.margin <= tolerance_;
    const double max_width = is_smooth ? max_quad_width_ : quad_width_;
    // Most quads are wholly beyond one side of the bounds, which their corners' outcodes show at little cost.
    const glm::dvec3 limit =
        bounds_.half_size + (bounds_.radius + margin_ + (node.width > max_width ? node.likely_margin : 0.0));
    std::array<int, std::size_t{HeightNode::side} * HeightNode::side> outcodes{};
    for (std::size_t k = 0; k < outcodes.size(); ++k) {
      node.points[k] = (node.points[k] - piece_.center) * piece_.axes;
      const glm::dvec3 point = node.points[k] - bounds_center_;
      for (int axis = 0; axis < 3; ++axis)
        outcodes[k] |= ((point[axis] > limit[axis] ? 1 : 0) | (point[axis] < -limit[axis] ? 2 : 0)) << 2 * axis;
    }
    for (int k = 0; k < 16; ++k) {
      const int* const codes = &outcodes[k / 4 * HeightNode::side + k % 4];
      if ((codes[0] & codes[1] & codes[HeightNode::side] & codes[HeightNode::side + 1]) != 0) continue;
      const Collider::Quad quad = node.quad(k % 4, k / 4);
      // The bounds are convex, so they lie wholly behind their tangent plane that faces the quad's center.
      const SurfaceDistance surface = bounds_.gap(quad.center() - bounds_center_);
      double nearest = HUGE_VAL;
      for (const glm::dvec3& corner : quad.corners)
        nearest = std::min(nearest, glm::dot(corner - quad.center(), surface.normal));
      if (surface.distance + nearest - node.likely_margin > margin_) continue;
      const double slack = piece_.radius > 0.0 ? std::max(-surface.distance, 0.0) / 2 : 0.0;
      if (quad.width > max_width + slack) {
        visit_node(quad.finer);
      } else if (surface.distance + nearest > margin_) {
        continue;
      } else if (polyhedron_ != nullptr) {
        near_quads.push_back(quad.corners);
        const glm::dvec3 front = front_of(quad.corners);
        // Each sample is one of these two corners in some quad.
        for (const int corner : {0, 2}) add_sample(quad.corners[corner], front);
      } else {
        for (const Triangle& triangle : quad.triangles()) collide_round(triangle);
      }
    }
  }

  static glm::dvec3 front_of(const Corners& quad) {
    return glm::normalize(glm::cross(quad[2] - quad[0], quad[3] - quad[1]));
  }

  void collide_round(const Triangle& triangle) const {
    const glm::dvec3 front = triangle.normal();
    const auto collide_sphere = [&](double along) {
      const glm::dvec3 center(0.0, 0.0, along);
      const SurfaceDistance surface = triangle.gap(center);
      const double facing = glm::dot(surface.normal, front);
      if (facing < -1.0 + 1e-9) {
        candidates.push_back({.arm = center + front * surface.distance,
                              .normal = front,
                              .separation = -surface.distance - piece_.radius});
      } else if (facing > 0.0 && surface.distance - piece_.radius <= margin_) {
        candidates.push_back({.arm = center - surface.normal * surface.distance,
                              .normal = surface.normal,
                              .separation = surface.distance - piece_.radius,
                              .swept = facing < 1.0 - 1e-12});
      }
    };
    const double half = piece_.half_size.z;
    collide_sphere(std::clamp((triangle.a.z + triangle.b.z + triangle.c.z) / 3, -half, half));
    if (half == 0.0) return;
    collide_sphere(-half);
    collide_sphere(half);
  }

  /// An edge that does not rise above a deeper contact's plane is an internal edge, and its tilted normal is false.
  /// `swept` marks the contacts that are on an edge.
  static void drop_internal_edges() {
    std::ranges::stable_sort(candidates, {}, &ContactPoint::separation);
    std::size_t kept = 0;
    for (const ContactPoint& contact : candidates) {
      const auto hides = [&](const ContactPoint& other) {
        return glm::dot(contact.arm - other.arm, other.normal) < 1e-3;
      };
      if (!contact.swept || std::ranges::none_of(std::span(candidates).first(kept), hides))
        candidates[kept++] = contact;
    }
    candidates.resize(kept);
  }

  /// Tests a sample of the ground against the face through which the ground's normal enters the piece. Using the
  /// nearest face would be wrong: near a lower edge that is a side face, and level ground would stop a sliding box.
  void add_sample(const glm::dvec3& sample, const glm::dvec3& front) {
    Range inside{-HUGE_VAL, HUGE_VAL};
    SurfaceDistance entered;
    double outside = -HUGE_VAL;
    for (const Polyhedron::Face& face : polyhedron_->faces) {
      // The faces of the scaled solids keep their normals, and the scale along a normal is the same for all of them.
      const double above = glm::dot(face.normal, sample) - face.offset * glm::length(face.normal * scale_);
      if (above > margin_) return;
      outside = std::max(outside, above);
      const double rate = glm::dot(face.normal, front);
      if (rate > -1e-9) {
        inside.high = std::min(inside.high, rate > 1e-9 ? -above / rate : above > 0.0 ? -HUGE_VAL : HUGE_VAL);
      } else if (-above / rate > inside.low) {
        inside.low = -above / rate;
        entered = {above, -face.normal};
      }
    }
    if (inside.low > inside.high) return;
    if (const double across = glm::length(glm::dvec2(sample));
        piece_.kind == Convex::Kind::cylinder && std::abs(entered.normal.z) < 0.5 && across > 0.0)
      entered = {across - scale_.x, glm::dvec3(glm::dvec2(sample) / -across, 0.0)};
    if (glm::dot(entered.normal, front) < 0.7) entered = {inside.low, front};
    if (entered.distance <= margin_ && entered.distance >= outside - margin_ - glm::length(bounds_center_) * 2.0)
      candidates.push_back({.arm = sample, .normal = entered.normal, .separation = entered.distance});
  }

  /// Tests the piece's vertices against the quads that are near it.
  void add_corners() const {
    if (piece_.kind != Convex::Kind::cylinder) {
      for (const glm::dvec3& vertex : polyhedron_->vertices) add_corner(vertex * scale_);
      return;
    }
    // A cylinder's vertices begin at the lowest point of each rim, so that it rolls smoothly.
    glm::dvec3 front(0.0);
    for (const Corners& quad : near_quads) front += front_of(quad);
    const glm::dvec2 down = -glm::dvec2(front);
    glm::dvec2 spoke =
        (glm::length(down) > 0.01 * glm::length(front) ? glm::normalize(down) : glm::dvec2(1.0, 0.0)) * scale_.x;
    for (int k = 0; k < 8; ++k) {
      for (const double end : {-scale_.z, scale_.z}) add_corner({spoke, end});
      spoke = glm::dvec2(spoke.x - spoke.y, spoke.x + spoke.y) / std::sqrt(2.0);
    }
  }

  void add_corner(const glm::dvec3& corner) const {
    // The quad whose center is nearest gives a first bound, which rules most of the others out.
    const auto to_center = [&](const Corners& quad) {
      const glm::dvec3 offset = (quad[0] + quad[2]) * 0.5 - corner;
      return glm::dot(offset, offset);
    };
    const Corners& first = *std::ranges::min_element(near_quads, {}, to_center);
    SurfaceDistance nearest{HUGE_VAL};
    glm::dvec3 front(0.0);
    const auto try_quad = [&](const Corners& quad) {
      for (const Triangle& triangle : {Triangle{quad[0], quad[1], quad[2]}, Triangle{quad[0], quad[2], quad[3]}}) {
        const SurfaceDistance surface = triangle.gap(corner);
        if (surface.distance < nearest.distance) std::tie(nearest, front) = std::pair(surface, triangle.normal());
      }
    };
    try_quad(first);
    if (glm::dot(nearest.normal, front) > 0.0 && nearest.distance > margin_ + glm::distance(first[0], first[2])) return;
    for (const Corners& quad : near_quads) {
      const glm::dvec3 diagonals = glm::max(glm::abs(quad[2] - quad[0]), glm::abs(quad[3] - quad[1]));
      const double bound = nearest.distance + 0.75 * glm::length(diagonals);
      if (&quad != &first && to_center(quad) < bound * bound) try_quad(quad);
    }
    const double facing = glm::dot(nearest.normal, front);
    // A corner that is off to the side of every quad is over ground that the search has ruled out.
    if (facing > 0.0 ? nearest.distance > margin_ : facing > -0.7 && nearest.distance > 1e-6) return;
    if (facing > 0.0 && facing < 0.7 && nearest.distance > 1e-6) return;
    const double separation = nearest.distance * facing;
    candidates.push_back({.arm = corner - front * separation, .normal = front, .separation = separation});
  }

  static inline thread_local std::vector<ContactPoint> candidates;
  static inline thread_local std::vector<Corners> near_quads;  ///< The quads that may touch a polyhedron.

  Collider& collider_;
  Convex piece_;
  double margin_;
  double quad_width_;
  double tolerance_;
  double max_quad_width_;  ///< The widest quad to use. On a globe, a wider one would tilt enough to set a ball rolling.
  RoundedBox bounds_;
  glm::dvec3 bounds_center_{0.0};
  const Polyhedron* polyhedron_ = nullptr;  ///< It is null for a sphere or a capsule.
  glm::dvec3 scale_{1.0};
  int visited_ = 0;
};

}  // namespace

bool is_clear_of_ground(Collider& collider, const glm::dvec3& center, double radius) {
  std::vector<Collider::Key> keys = collider.nodes_under(center, center, radius, flyer_tolerance);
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

std::vector<ContactPoint> ground_contacts(Collider& collider, const RigidBody& rigid_body, const glm::dvec3& travel,
                                          double margin) {
  std::vector<ContactPoint> contacts;
  const glm::dvec3 end = rigid_body.point() + travel;
  const bool flies = rigid_body.is(Mobility::flyer);
  if (rigid_body.object->shape.form == Form::mesh || rigid_body.stays_clear_of_ground(travel) ||
      !shell_span(collider.ground(), {.origin = end, .range = 0.0}, rigid_body.reach + margin + flyer_standoff))
    return contacts;
  const glm::dvec3 from_root = rigid_body.root->offset_to(rigid_body);
  rigid_body.object->for_each_convex({}, {}, {}, HUGE_VAL, [&](Convex piece) {
    if (flies) piece.radius += flyer_standoff;
    const double quad_width = flies ? Collider::widths_per_tolerance * flyer_tolerance : quad_width_for(piece);
    const std::size_t first = contacts.size();
    GroundContactSearch(collider, piece.moved(end), travel, margin, quad_width).run(contacts);
    for (ContactPoint& contact : std::span(contacts).subspan(first)) {
      const glm::dvec3 offset = piece.center + contact.arm;
      contact.place = from_root + offset + travel - contact.normal * contact.separation;
      contact.arm = rigid_body.arm_to(offset);
      contact.separation -= glm::dot(contact.normal, travel);
    }
  });
  if (contacts.size() > max_contacts) reduce_contacts(contacts, max_contacts, rigid_body.reach);
  return contacts;
}

bool needs_sweep(const RigidBody& rigid_body, const glm::dvec3& travel) {
  const Convex& core = rigid_body.core;
  const double safe =
      rigid_body.is(Mobility::flyer) ? speculative_margin : (core.radius > 0.0 ? core.radius : core.outer_radius()) / 2;
  return glm::dot(travel, travel) > safe * safe && !rigid_body.stays_clear_of_ground(travel);
}

std::optional<SweepHit> sweep_against_ground(Collider& collider, const RigidBody& rigid_body, const glm::dvec3& offset,
                                             const glm::dvec3& travel, double share) {
  const double length = glm::length(travel);
  const double radius = rigid_body.core.inner_radius() * share;
  const double tolerance = rigid_body.is(Mobility::flyer) ? flyer_tolerance : std::max(radius / 10, 0.0025);
  const Ray ray{rigid_body.point() + rigid_body.core_offset() + offset, travel / length, length};
  const std::optional<GroundHit> hit = length > 0.0 ? sweep_sphere(collider, ray, radius, tolerance) : std::nullopt;
  return hit ? std::optional(SweepHit{hit->distance, hit->normal}) : std::nullopt;
}

}  // namespace stillpoint::engine::physics

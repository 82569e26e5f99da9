#include "world/physics/narrow_phase.h"

#include "base/random.h"
#include "world/physics/character_controller.h"

namespace stillpoint::engine::physics {
namespace {

constexpr std::size_t max_manifold_points = 16;
/// Surfaces that are level with each other to within this many meters are flush.
constexpr double seam_tolerance = 0.005;

/// Returns an arbitrary direction that depends only on two ids, to push apart shapes that have the same center.
glm::dvec3 parting_direction(const ObjectId& first, const ObjectId& second) {
  const std::uint64_t bits = Hasher().add_bits(first.serial).add_bits(second.serial).value();
  return glm::normalize(glm::dvec3(bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023) - 511.5);
}

ContactPoint reversed(ContactPoint contact, const glm::dvec3& to_second) {
  std::swap(contact.arm, contact.other_arm);
  contact.normal = -contact.normal;
  contact.place -= to_second;
  return contact;
}

}  // namespace

double turning_margin(const RigidBody& rigid_body, double seconds) {
  if (rigid_body.object->shape.form == Form::sphere && !rigid_body.is_attached()) return 0.0;
  return std::min(glm::length(rigid_body.motion().spin) * seconds, 0.2) * rigid_body.reach;
}

void NarrowPhase::start(RigidBody& rigid_body, double seconds) {
  rigid_body_ = &rigid_body;
  seconds_ = seconds;
  patches_.clear();
}

void NarrowPhase::add_pieces(const Convex& own, const Convex& other, const Obstacle& obstacle, const glm::dvec3& travel,
                             double margin) {
  const double apart = glm::distance(nearest_on_segment(own.center, travel, other.center), other.center);
  if (apart > own.outer_radius() + other.outer_radius() + margin) return;
  Patch patch{own, other, obstacle, travel, 0.0, margin, closest_points(own, other)};
  if (own.is_sphere() && other.is_sphere() && glm::distance(own.center, other.center) < 1e-3 * own.radius) {
    patch.closest.normal = parting_direction(rigid_body_->id(), obstacle.id);
    patch.closest.point = other.center + patch.closest.normal * other.radius;
  }
  // This is conservative advancement. It goes on until the pieces touch, or no longer cross the plane between them, so
  // that a near miss leaves no contact that would deflect them.
  const auto closing = [&] { return -glm::dot(travel, patch.closest.normal) * (1.0 - patch.time_of_impact); };
  for (int round = 0; round < 32 && patch.closest.separation > 1e-3 && closing() > patch.closest.separation; ++round) {
    patch.time_of_impact += (patch.closest.separation - 5e-4) / -glm::dot(travel, patch.closest.normal);
    patch.own.center = own.center + travel * patch.time_of_impact;
    patch.closest = closest_points(patch.own, other);
  }
  patch.margin += std::max(closing(), 0.0);
  if (patch.closest.separation <= patch.margin) patches_.push_back(patch);
}

bool NarrowPhase::add(RigidBody& other) {
  const RigidBody& own = *rigid_body_;
  const std::size_t before = patches_.size();
  const glm::dvec3 offset = own.offset_to(other);
  const glm::dvec3 travel = other.awake ? own.travel - other.travel : own.travel;
  const double margin = speculative_margin + turning_margin(own, seconds_) + turning_margin(other, seconds_);
  own.object->for_each_convex({}, offset, -travel, other.reach + margin, [&](const Convex& piece) {
    other.object->for_each_convex(offset, piece.center, travel, piece.outer_radius() + margin, [&](const Convex& met) {
      add_pieces(piece, met, {other.id(), &other}, travel, margin);
    });
  });
  return patches_.size() > before;
}

void NarrowPhase::add_scatter() {
  const RigidBody& own = *rigid_body_;
  const double margin = speculative_margin + turning_margin(own, seconds_);
  for (const ScatterCollider& scatter : own.scatter_colliders) {
    const Convex met = scatter.piece.moved(-own.point());
    if (met.gap(own.core_offset()).distance > own.core.outer_radius() + margin + glm::length(own.travel) &&
        !own.object->shape.geometry)
      continue;
    own.object->for_each_convex({}, met.center, -own.travel, met.outer_radius() + margin,
                                [&](const Convex& piece) { add_pieces(piece, met, {scatter.id}, own.travel, margin); });
  }
}

bool NarrowPhase::passes_through(RigidBody& other) {
  const std::size_t before = patches_.size();
  add(other);
  const bool passes = std::ranges::any_of(std::span(patches_).subspan(before), [](const Patch& patch) {
    const double closing = -glm::dot(patch.travel, patch.closest.normal) * (1.0 - patch.time_of_impact);
    return patch.closest.separation < std::max(closing, 0.0);
  });
  patches_.erase(patches_.begin() + static_cast<std::ptrdiff_t>(before), patches_.end());
  return passes;
}

void NarrowPhase::limit_travel(double allowed) {
  glm::dvec3& travel = rigid_body_->travel;
  const glm::dvec3 before = travel;
  for (const Patch& patch : patches_) {
    const glm::dvec3& normal = patch.closest.normal;
    const double gap = std::max(patch.closest.separation - glm::dot(patch.travel, normal) * patch.time_of_impact, 0.0);
    const double excess =
        std::min(-glm::dot(patch.travel + (travel - before), normal) - gap, -glm::dot(travel, normal));
    if (excess > allowed) travel += normal * excess;
  }
}

/// A shape that slides over flush tiles, or over the triangles of a mesh, meets the edges and the side faces between
/// them. A piece that lies wholly behind a surface on which the shape already rests cannot block it, so its contact
/// takes that surface's normal.
void NarrowPhase::remove_seams(std::span<const ContactPoint> on_ground) {
  struct Plane {
    glm::dvec3 normal;
    double offset;
  };
  thread_local std::vector<Plane> planes;
  planes.clear();
  const RigidBody& own = *rigid_body_;
  const double tolerance = std::min(seam_tolerance, own.reach / 20);
  for (const ContactPoint& contact : on_ground) {
    const glm::dvec3 place = contact.place - own.root->offset_to(own);
    if (contact.separation < tolerance && planes.empty())
      planes.push_back({contact.normal, glm::dot(contact.normal, place)});
  }
  const double max_depth = 4 * tolerance + own.reach / 20;
  for (const Patch& patch : patches_) {
    const ClosestPoints& closest = patch.closest;
    const auto is_same = [&](const glm::dvec3& normal) { return glm::dot(normal, closest.normal) > 1.0 - 1e-9; };
    const bool rests = closest.separation < tolerance && closest.separation > -max_depth;
    if (rests && planes.size() < 8 && is_same(patch.other.face_normal(closest.normal)) &&
        std::ranges::none_of(planes, is_same, &Plane::normal))
      planes.push_back({closest.normal, patch.other.extent(closest.normal)});
  }
  for (Patch& patch : patches_) {
    for (const Plane& plane : planes) {
      if (glm::dot(plane.normal, patch.closest.normal) > 1.0 - 1e-9) continue;
      if (patch.other.extent(plane.normal) > plane.offset + tolerance) continue;
      // The piece must be above the surface too, unlike the leg of a table that stands beside it.
      if (-patch.own.extent(-plane.normal) < plane.offset - max_depth) continue;
      patch.closest.normal = plane.normal;
      patch.across_seam = true;
      break;
    }
  }
}

void NarrowPhase::add_points(const Patch& patch, std::vector<ContactPoint>& contacts) {
  const RigidBody& own = *rigid_body_;
  const RigidBody* const other = patch.obstacle.owner;
  const glm::dvec3& normal = patch.closest.normal;
  points_.clear();
  if (patch.across_seam || !(patch.own.is_sphere() || patch.other.is_sphere()))
    clip_features(patch.own, patch.other, normal, patch.margin, points_);
  const auto is_deepest = [&](const PairPoint& point) { return point.separation < patch.closest.separation + 1e-3; };
  if (!patch.across_seam && std::ranges::none_of(points_, is_deepest)) points_.push_back(patch.closest);
  if (points_.empty()) return;

  const glm::dvec3 shift = patch.travel * patch.time_of_impact;
  const glm::dvec3 offset = other != nullptr ? own.offset_to(*other) : glm::dvec3(0.0);
  const glm::dvec3 from_root = own.root->offset_to(own) + (own.travel - patch.travel) * patch.time_of_impact;
  const std::size_t first = contacts.size();
  for (const auto& [point, separation] : points_) {
    if (own.is(Mobility::walker) && steps_onto(own, patch.obstacle, point - shift, normal)) continue;
    if (other != nullptr && other->is(Mobility::walker) &&
        steps_onto(*other, {own.id(), rigid_body_}, point + normal * separation - offset, -normal))
      continue;
    contacts.push_back({.arm = own.arm_to(point + normal * separation - shift),
                        .other_arm = other != nullptr ? other->arm_to(point - offset) : glm::dvec3(0.0),
                        .normal = normal,
                        .separation = separation - glm::dot(shift, normal),
                        .place = from_root + point,
                        .time_of_impact = patch.time_of_impact});
  }

  // At high speed, a contact at a corner would only spin the smaller shape and let the rest of it tunnel through, so a
  // contact acts through its center.
  const bool own_is_smaller = other == nullptr || !other->responds() || own.root->reach < other->root->reach;
  const RigidBody& smaller = own_is_smaller ? own : *other;
  const double closing = -glm::dot(patch.travel, normal);
  const double thickness = smaller.core.inner_radius();
  if (contacts.size() == first || closing < thickness / 2 || !smaller.is(Mobility::dynamic) ||
      smaller.object->shape.form == Form::sphere)
    return;
  ContactPoint backstop = *std::ranges::min_element(std::span(contacts).subspan(first), {}, &ContactPoint::separation);
  glm::dvec3& arm = own_is_smaller ? backstop.arm : backstop.other_arm;
  if (closing > 2.0 * smaller.reach) {
    contacts.resize(first);
  } else if (smaller.object->shape.form == Form::compound) {
    return;
  } else {
    backstop.separation = std::max(backstop.separation + std::abs(glm::dot(arm, normal)) - thickness / 2, 0.0);
  }
  arm = glm::dvec3(0.0);
  backstop.swept = true;
  contacts.push_back(backstop);
}

void NarrowPhase::finish(std::span<const ContactPoint> on_ground, std::vector<ContactManifold>& manifolds) {
  RigidBody& own = *rigid_body_;
  if (patches_.size() + on_ground.size() > 1 && !patches_.empty()) remove_seams(on_ground);
  for (auto patch = patches_.begin(); patch != patches_.end();) {
    const Obstacle obstacle = patch->obstacle;
    std::vector<ContactPoint> contacts;
    std::size_t pieces = 0;
    for (; patch != patches_.end() && patch->obstacle.id == obstacle.id; ++patch, ++pieces)
      add_points(*patch, contacts);
    RigidBody* const other = obstacle.owner;
    if (pieces > 1 || contacts.size() > 8)
      reduce_contacts(contacts, pieces > 1 ? max_manifold_points : 8,
                      std::min(own.reach, other != nullptr ? other->reach : HUGE_VAL));
    make_walls_upright(own, other, contacts);
    if (other != nullptr) make_walls_upright(*other, &own, contacts);
    if (contacts.empty()) continue;
    const bool other_is_first = other != nullptr && other->responds() && other->id() < own.id();
    if (other_is_first) {
      for (ContactPoint& contact : contacts) contact = reversed(contact, own.root->offset_to(*other->root));
    }
    manifolds.push_back(other_is_first ? make_manifold(*other, &own)
                                       : make_manifold(own, other, other == nullptr ? obstacle.id : ObjectId{}));
    manifolds.back().contacts = std::move(contacts);
  }
}

}  // namespace stillpoint::engine::physics

#include "world/physics/narrow_phase.h"

// g++ warns about a line in Bullet's box shape, even though that is a system header.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

#include "world/physics/bullet_vectors.h"

namespace stillpoint::engine::physics {
namespace {

/// A `RoundedBox` as a Bullet shape. Bullet's box is a core with a collision margin around it, which is the same thing.
class BulletRoundedBox : public btBoxShape {
 public:
  BulletRoundedBox(const glm::dvec3& half_size, double radius) : btBoxShape(btVector3(1.0, 1.0, 1.0)) {
    m_collisionMargin = radius;
    m_implicitShapeDimensions = to_bullet(half_size);
  }
};

ContactPoint reversed(const ContactPoint& contact) {
  return {contact.other_arm, contact.arm, -contact.normal, contact.separation};
}

/// Two rigid bodies, placed with the center of the second at the origin.
struct ShapePair {
  const RigidBody& first;
  const RigidBody& second;
  glm::dvec3 offset;  ///< The center of the first.

  [[nodiscard]] btDiscreteCollisionDetectorInterface::ClosestPointInput input() const {
    btDiscreteCollisionDetectorInterface::ClosestPointInput placed;
    placed.m_transformA = to_bullet(first.motion().rotation, offset);
    placed.m_transformB = to_bullet(second.motion().rotation, glm::dvec3(0.0));
    return placed;
  }

  [[nodiscard]] ContactPoint contact(const glm::dvec3& on_second, const glm::dvec3& normal, double separation) const {
    return {on_second + normal * separation - offset, on_second, normal, separation};
  }

  /// Returns the contact of the second shape with a sphere of the first's radius around a point of the first's core.
  [[nodiscard]] ContactPoint sphere_of_first(const glm::dvec3& point = {}) const {
    const glm::dvec3 center = offset + first.motion().rotation * point;
    const SurfaceDistance surface = second.solid.gap(glm::conjugate(second.motion().rotation) * center);
    const glm::dvec3 normal = second.motion().rotation * surface.normal;
    return contact(center - normal * surface.distance, normal, surface.distance - first.solid.radius);
  }

  [[nodiscard]] ShapePair reversed() const { return {second, first, -offset}; }
  [[nodiscard]] ContactPoint sphere_of_second(const glm::dvec3& point = {}) const {
    return physics::reversed(reversed().sphere_of_first(point));
  }

  /// Returns the closest points: in closed form if either shape is a sphere, and otherwise by GJK and EPA.
  [[nodiscard]] ContactPoint nearest() const {
    if (first.solid.half_size == glm::dvec3(0.0)) return sphere_of_first();
    if (second.solid.half_size == glm::dvec3(0.0)) return sphere_of_second();
    const BulletRoundedBox own(first.solid.half_size, first.solid.radius);
    const BulletRoundedBox other(second.solid.half_size, second.solid.radius);
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depth;
    btPointCollector found;
    btGjkPairDetector(&own, &other, &simplex, &depth).getClosestPoints(input(), found, nullptr);
    if (found.m_hasResult)
      return contact(from_bullet(found.m_pointInWorld), from_bullet(found.m_normalOnBInWorld), found.m_distance);
    // GJK gives no result where the shapes touch exactly or share their center.
    ContactPoint guess = sphere_of_first();
    guess.separation = std::min(guess.separation, 0.0);
    return guess;
  }
};

/// Runs Bullet's box-box detector. It reports only overlaps, so the boxes are enlarged by the speculative margin.
struct BoxContacts : btDiscreteCollisionDetectorInterface::Result {
  explicit BoxContacts(const ShapePair& boxes) : shapes(boxes) {
    const BulletRoundedBox own(shapes.first.solid.half_size + speculative_margin / 2, 0.0);
    const BulletRoundedBox other(shapes.second.solid.half_size + speculative_margin / 2, 0.0);
    btBoxBoxDetector(&own, &other).getClosestPoints(shapes.input(), *this, nullptr);
  }

  void setShapeIdentifiersA(int /*part*/, int /*index*/) override {}
  void setShapeIdentifiersB(int /*part*/, int /*index*/) override {}
  void addContactPoint(const btVector3& normal, const btVector3& point, btScalar separation) override {
    contacts.push_back(shapes.contact(from_bullet(point - normal * (speculative_margin / 2)), from_bullet(normal),
                                      separation + speculative_margin));
  }

  const ShapePair& shapes;
  std::vector<ContactPoint> contacts;
};

/// If `normal` is a face normal of the second box, clips the first box's incident face against that reference face
/// (Sutherland-Hodgman) and returns every corner. Bullet keeps only four of up to eight, and different ones from step
/// to step, so a stack of turned boxes would rock forever.
std::vector<ContactPoint> face_contacts(const ShapePair& shapes, const glm::dvec3& normal) {
  const glm::dmat3 axes = glm::mat3_cast(shapes.second.motion().rotation);
  const glm::dvec3& half = shapes.second.solid.half_size;
  const auto largest = [](const glm::dvec3& v) { return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2; };
  const int up = largest(glm::abs(normal * axes));
  if (std::abs(glm::dot(normal, axes[up])) < 1.0 - 1e-9) return {};

  const glm::dmat3 own = glm::mat3_cast(shapes.first.motion().rotation);
  const int facing = largest(glm::abs(normal * own));
  std::vector<glm::dvec3> polygon;
  for (const glm::dvec2& around : {glm::dvec2(-1, -1), glm::dvec2(1, -1), glm::dvec2(1, 1), glm::dvec2(-1, 1)}) {
    glm::dvec3 corner;
    corner[facing] = -std::copysign(1.0, glm::dot(normal, own[facing]));
    corner[(facing + 1) % 3] = around.x;
    corner[(facing + 2) % 3] = around.y;
    polygon.push_back((shapes.offset + own * (corner * shapes.first.solid.half_size)) * axes);
  }
  for (int side = 0; side < 4; ++side) {
    const int axis = (up + 1 + side / 2) % 3;
    const auto beyond = [&](const glm::dvec3& point) {
      return (side % 2 == 0 ? point[axis] : -point[axis]) - half[axis];
    };
    std::vector<glm::dvec3> clipped;
    for (std::size_t k = 0; k < polygon.size(); ++k) {
      const glm::dvec3& from = polygon[k];
      const glm::dvec3& to = polygon[(k + 1) % polygon.size()];
      if (beyond(from) <= 0.0) clipped.push_back(from);
      if (beyond(from) * beyond(to) < 0.0)
        clipped.push_back(glm::mix(from, to, beyond(from) / (beyond(from) - beyond(to))));
    }
    polygon = std::move(clipped);
  }
  std::vector<ContactPoint> contacts;
  for (const glm::dvec3& point : polygon) {
    const double separation = glm::dot(axes * point, normal) - half[up];
    if (separation <= speculative_margin)
      contacts.push_back(shapes.contact(axes * point - normal * separation, normal, separation));
  }
  return contacts;
}

std::vector<ContactPoint> closest_contacts(const ShapePair& shapes) {
  std::vector<ContactPoint> contacts;
  const RoundedBox& own = shapes.first.solid;
  const RoundedBox& other = shapes.second.solid;
  if (own.radius == 0.0 && other.radius == 0.0) {
    contacts = BoxContacts(shapes).contacts;
    if (contacts.empty()) return contacts;
    std::vector<ContactPoint> clipped = face_contacts(shapes, contacts.front().normal);
    if (!clipped.empty()) return clipped;
    for (const ContactPoint& contact : face_contacts(shapes.reversed(), -contacts.front().normal))
      clipped.push_back(reversed(contact));
    return clipped.empty() ? contacts : clipped;
  }
  contacts.push_back(shapes.nearest());
  // One point is not enough for resting: a lying capsule needs both its ends, and a box on a boulder its corners.
  const bool boxes = own.half_size.x > 0.0 && other.half_size.x > 0.0;
  for (int k = 0; k < (boxes ? 8 : 2) && own.half_size != glm::dvec3(0.0) && other.half_size != glm::dvec3(0.0); ++k) {
    const glm::dvec3 corner = 2.0 * glm::dvec3(k >> 2, (k >> 1) & 1, k & 1) - 1.0;
    if (boxes || own.half_size.x == 0.0) contacts.push_back(shapes.sphere_of_first(corner * own.half_size));
    if (boxes || other.half_size.x == 0.0) contacts.push_back(shapes.sphere_of_second(corner * other.half_size));
  }
  std::erase_if(contacts, [](const ContactPoint& contact) { return contact.separation > speculative_margin; });
  return contacts;
}

}  // namespace

std::vector<ContactPoint> find_contacts(const RigidBody& first, const RigidBody& second, const glm::dvec3& travel) {
  const ShapePair shapes{first, second, second.offset_to(first)};
  const double length = glm::length(travel);
  const glm::dvec3 direction = length > 0.0 ? travel / length : travel;
  const glm::dvec3 pass = shapes.offset + direction * glm::clamp(-glm::dot(shapes.offset, direction), 0.0, length);
  if (glm::length(pass) > first.solid.outer_radius() + second.solid.outer_radius() + speculative_margin) return {};

  std::vector<ContactPoint> contacts = closest_contacts(shapes);
  const bool first_is_smaller = !second.is_pushable() || first.solid.outer_radius() < second.solid.outer_radius();
  const RigidBody& smaller = first_is_smaller ? first : second;
  // At high speed, a contact at a corner would only spin the smaller shape and let the rest of it tunnel through, so
  // the contact acts through its center.
  const auto through_center = [&](ContactPoint contact) {
    (first_is_smaller ? contact.arm : contact.other_arm) = glm::dvec3(0.0);
    contact.swept = true;
    return contact;
  };
  if (!contacts.empty() && length > smaller.solid.inner_radius() / 2 && smaller.object->shape.form != Form::sphere) {
    ContactPoint backstop = contacts.front();
    const double arm = std::abs(glm::dot(first_is_smaller ? backstop.arm : backstop.other_arm, backstop.normal));
    backstop.separation = std::max(backstop.separation + arm - smaller.solid.inner_radius(), 0.0);
    if (smaller.is(Mobility::dynamic)) contacts.push_back(through_center(backstop));
  }
  if (!contacts.empty() || length < speculative_margin / 2) return contacts;
  ContactPoint contact;
  const std::optional<SweepHit> impact = first_contact(direction, length, [&](double distance) {
    contact = ShapePair{first, second, shapes.offset + direction * distance}.nearest();
    // The sweep stops just short of touching, where the normal is still reliable.
    return SurfaceDistance{contact.separation - 1e-4, contact.normal};
  });
  if (!impact) return {};
  contact.separation -= impact->distance * glm::dot(direction, contact.normal);
  contact.time_of_impact = impact->distance / length;
  return {through_center(contact)};
}

}  // namespace stillpoint::engine::physics

#include "world/physics/pair_contacts.h"

// g++ warns of a line in Bullet's box shape, though that is a system header.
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

/// In Bullet, a box is a smaller one with its margin around it, which is just what a solid is.
class Rounded : public btBoxShape {
 public:
  Rounded(const glm::dvec3& half_size, double radius) : btBoxShape(btVector3(1.0, 1.0, 1.0)) {
    m_collisionMargin = radius;
    m_implicitShapeDimensions = to_bullet(half_size);
  }
};

Contact reversed(const Contact& contact) {
  return {.arm = contact.other_arm, .other_arm = contact.arm, .normal = -contact.normal, .gap = contact.gap};
}

/// Two actors, with the second's center at the origin.
struct Scene {
  const RigidBody& first;
  const RigidBody& second;
  glm::dvec3 offset;  ///< Of the first's center.

  [[nodiscard]] btDiscreteCollisionDetectorInterface::ClosestPointInput input() const {
    btDiscreteCollisionDetectorInterface::ClosestPointInput placed;
    placed.m_transformA = to_bullet(first.motion().rotation, offset);
    placed.m_transformB = to_bullet(second.motion().rotation, glm::dvec3(0.0));
    return placed;
  }

  [[nodiscard]] Contact contact(const glm::dvec3& on_second, const glm::dvec3& normal, double gap) const {
    return {.arm = on_second + normal * gap - offset, .other_arm = on_second, .normal = normal, .gap = gap};
  }

  /// Of a sphere of the first's, around a point of its core.
  [[nodiscard]] Contact sphere_of_first(const glm::dvec3& point = {}) const {
    const glm::dvec3 center = offset + first.motion().rotation * point;
    const SurfaceDistance gap = second.solid.gap(glm::conjugate(second.motion().rotation) * center);
    const glm::dvec3 normal = second.motion().rotation * gap.normal;
    return contact(center - normal * gap.distance, normal, gap.distance - first.solid.radius);
  }

  [[nodiscard]] Scene reversed() const { return {second, first, -offset}; }
  [[nodiscard]] Contact sphere_of_second(const glm::dvec3& point = {}) const {
    return physics::reversed(reversed().sphere_of_first(point));
  }

  [[nodiscard]] Contact nearest() const {
    if (first.solid.half_size == glm::dvec3(0.0)) return sphere_of_first();
    if (second.solid.half_size == glm::dvec3(0.0)) return sphere_of_second();
    const Rounded own(first.solid.half_size, first.solid.radius);
    const Rounded other(second.solid.half_size, second.solid.radius);
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depth;
    btPointCollector found;
    btGjkPairDetector(&own, &other, &simplex, &depth).getClosestPoints(input(), found, nullptr);
    if (found.m_hasResult)
      return contact(from_bullet(found.m_pointInWorld), from_bullet(found.m_normalOnBInWorld), found.m_distance);
    // It gives up where they touch exactly, or share their centers.
    Contact guess = sphere_of_first();
    guess.gap = std::min(guess.gap, 0.0);
    return guess;
  }
};

/// Bullet reports only boxes that overlap, so it is given larger ones.
class BoxContacts : public btDiscreteCollisionDetectorInterface::Result {
 public:
  BoxContacts(const Scene& scene, std::vector<Contact>& contacts) : scene_(scene), contacts_(contacts) {
    const Rounded own(scene.first.solid.half_size + skin / 2, 0.0);
    const Rounded other(scene.second.solid.half_size + skin / 2, 0.0);
    btBoxBoxDetector(&own, &other).getClosestPoints(scene.input(), *this, nullptr);
  }

  void setShapeIdentifiersA(int /*part*/, int /*index*/) override {}
  void setShapeIdentifiersB(int /*part*/, int /*index*/) override {}
  void addContactPoint(const btVector3& normal, const btVector3& point, btScalar gap) override {
    contacts_.push_back(scene_.contact(from_bullet(point - normal * (skin / 2)), from_bullet(normal), gap + skin));
  }

 private:
  const Scene& scene_;
  std::vector<Contact>& contacts_;
};

/// All the corners of the area that two faces share, if `normal` is that of one of the second's. Bullet keeps four of
/// up to eight, other ones from step to step, and a stack of turned boxes then rocks for ever.
std::vector<Contact> face_contacts(const Scene& scene, const glm::dvec3& normal) {
  const glm::dmat3 axes = glm::mat3_cast(scene.second.motion().rotation);
  const glm::dvec3& half = scene.second.solid.half_size;
  const auto largest = [](const glm::dvec3& v) { return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2; };
  const int up = largest(glm::abs(normal * axes));
  if (std::abs(glm::dot(normal, axes[up])) < 1.0 - 1e-9) return {};

  const glm::dmat3 own = glm::mat3_cast(scene.first.motion().rotation);
  const int facing = largest(glm::abs(normal * own));
  std::vector<glm::dvec3> polygon;
  for (const glm::dvec2& around : {glm::dvec2(-1, -1), glm::dvec2(1, -1), glm::dvec2(1, 1), glm::dvec2(-1, 1)}) {
    glm::dvec3 corner;
    corner[facing] = -std::copysign(1.0, glm::dot(normal, own[facing]));
    corner[(facing + 1) % 3] = around.x;
    corner[(facing + 2) % 3] = around.y;
    polygon.push_back((scene.offset + own * (corner * scene.first.solid.half_size)) * axes);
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
  std::vector<Contact> contacts;
  for (const glm::dvec3& point : polygon) {
    const double gap = glm::dot(axes * point, normal) - half[up];
    if (gap <= skin) contacts.push_back(scene.contact(axes * point - normal * gap, normal, gap));
  }
  return contacts;
}

std::vector<Contact> near_contacts(const Scene& scene) {
  std::vector<Contact> contacts;
  const RoundedBox& own = scene.first.solid;
  const RoundedBox& other = scene.second.solid;
  if (own.radius == 0.0 && other.radius == 0.0) {
    const BoxContacts detected(scene, contacts);
    if (contacts.empty()) return contacts;
    std::vector<Contact> whole = face_contacts(scene, contacts.front().normal);
    if (!whole.empty()) return whole;
    for (const Contact& contact : face_contacts(scene.reversed(), -contacts.front().normal))
      whole.push_back(reversed(contact));
    return whole.empty() ? contacts : whole;
  }
  contacts.push_back(scene.nearest());
  // A capsule that lies on something rests on both its ends, and a box on a boulder on its corners.
  const bool boxes = own.half_size.x > 0.0 && other.half_size.x > 0.0;
  for (int k = 0; k < (boxes ? 8 : 2) && own.half_size != glm::dvec3(0.0) && other.half_size != glm::dvec3(0.0); ++k) {
    const glm::dvec3 corner = 2.0 * glm::dvec3(k >> 2, (k >> 1) & 1, k & 1) - 1.0;
    if (boxes || own.half_size.x == 0.0) contacts.push_back(scene.sphere_of_first(corner * own.half_size));
    if (boxes || other.half_size.x == 0.0) contacts.push_back(scene.sphere_of_second(corner * other.half_size));
  }
  std::erase_if(contacts, [](const Contact& contact) { return contact.gap > skin; });
  return contacts;
}

}  // namespace

std::vector<Contact> pair_contacts(const RigidBody& first, const RigidBody& second, const glm::dvec3& travel) {
  const Scene scene{first, second, second.offset_to(first)};
  const double length = glm::length(travel);
  const glm::dvec3 direction = length > 0.0 ? travel / length : travel;
  const glm::dvec3 pass = scene.offset + direction * glm::clamp(-glm::dot(scene.offset, direction), 0.0, length);
  if (glm::length(pass) > first.solid.outer_radius() + second.solid.outer_radius() + skin) return {};

  std::vector<Contact> contacts = near_contacts(scene);
  const bool first_is_smaller = !second.object->yields() || first.solid.outer_radius() < second.solid.outer_radius();
  const RigidBody& smaller = first_is_smaller ? first : second;
  // A corner that is stopped at such a speed would only spin the smaller one, and let the rest of it go through.
  const auto through_center = [&](Contact contact) {
    (first_is_smaller ? contact.arm : contact.other_arm) = glm::dvec3(0.0);
    contact.ahead = true;
    return contact;
  };
  if (!contacts.empty() && length > smaller.solid.inner_radius() / 2 && smaller.object->shape.form != Form::sphere) {
    Contact backstop = contacts.front();
    const double arm = std::abs(glm::dot(first_is_smaller ? backstop.arm : backstop.other_arm, backstop.normal));
    backstop.gap = std::max(backstop.gap + arm - smaller.solid.inner_radius(), 0.0);
    if (smaller.is(Mobility::dynamic)) contacts.push_back(through_center(backstop));
  }
  if (!contacts.empty() || length < skin / 2) return contacts;
  Contact contact;
  const std::optional<SweepHit> touch = first_touch(direction, length, [&](double distance) {
    contact = Scene{first, second, scene.offset + direction * distance}.nearest();
    // Short of touching, where the normal is still sure.
    return SurfaceDistance{contact.gap - 1e-4, contact.normal};
  });
  if (!touch) return {};
  contact.gap -= touch->distance * glm::dot(direction, contact.normal);
  contact.when = touch->distance / length;
  return {through_center(contact)};
}

}  // namespace stillpoint::engine::physics

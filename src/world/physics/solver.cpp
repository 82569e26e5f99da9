#include "world/physics/solver.h"

#include <algorithm>
#include <deque>

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include "world/physics/bullet_vectors.h"
#include "world/physics/integrator.h"

namespace stillpoint::engine::physics {
namespace {

/// Impacts slower than this many meters per second do not bounce, or nothing would come to rest.
constexpr double restitution_threshold = 0.5;

double friction_of(const ContactManifold& manifold) {
  // Walkers and flyers have no friction, because their controller sets their speed along a surface.
  const auto own = [](const RigidBody& rigid_body) {
    return rigid_body.object->mobility > Mobility::dynamic ? 0.0 : rigid_body.object->material.friction;
  };
  return manifold.second == nullptr ? own(*manifold.first) : std::sqrt(own(*manifold.first) * own(*manifold.second));
}

double restitution_of(const ContactManifold& manifold) {
  return std::max(manifold.first->object->material.restitution,
                  manifold.second == nullptr ? 0.0 : manifold.second->object->material.restitution);
}

double separating_speed(const ContactManifold& manifold, const ContactPoint& contact) {
  const glm::dvec3 other =
      manifold.second == nullptr ? glm::dvec3(0.0) : manifold.second->velocity_at(contact.other_arm);
  return glm::dot(manifold.first->velocity_at(contact.arm) - other, contact.normal);
}

/// Returns the separating speed that a unit impulse gives at a contact, which is the inverse of its effective mass.
double inverse_mass_at(const ContactManifold& manifold, const ContactPoint& contact) {
  const auto side = [&](const RigidBody* rigid_body, const glm::dvec3& arm) {
    if (rigid_body == nullptr) return 0.0;
    const glm::dvec3 lever = glm::cross(arm, contact.normal);
    return rigid_body->inverse_mass + glm::dot(lever, rigid_body->apply_inverse_inertia(lever));
  };
  return side(manifold.first, contact.arm) + side(manifold.second, contact.other_arm);
}

/// Applies restitution in a pass after the solver, as Box2D does. Bullet's own restitution loses the speed that it
/// takes to close a speculative contact.
void apply_restitution(const ContactManifold& manifold, ContactPoint& contact) {
  const double restitution = restitution_of(manifold);
  if (contact.impulse <= 0.0 || contact.approach_speed < restitution_threshold || restitution == 0.0) return;
  const double wanted = restitution * contact.approach_speed - separating_speed(manifold, contact);
  const double impulse = std::max(wanted / inverse_mass_at(manifold, contact), -contact.impulse);
  contact.impulse += impulse;
  manifold.first->apply_impulse(contact.normal * impulse, contact.arm);
  if (manifold.second != nullptr) manifold.second->apply_impulse(-contact.normal * impulse, contact.other_arm);
}

/// Returns the coefficient of rolling friction as Bullet takes it: the lever arm at which the load resists rolling.
double rolling_friction_of(const RigidBody* rigid_body) {
  if (rigid_body == nullptr || !rigid_body->is(Mobility::dynamic)) return 0.0;
  return rigid_body->object->material.rolling_resistance * rigid_body->solid.radius;
}

/// Returns the applied impulse plus the impulse still needed to stop the approach, at the impulse-weighted mean point.
double total_impulse_of(const ContactManifold& manifold) {
  ContactPoint mean;
  for (const ContactPoint& contact : manifold.contacts) {
    if (contact.impulse <= 0.0) continue;
    mean.impulse += contact.impulse;
    const double share = contact.impulse / mean.impulse;
    mean.arm = glm::mix(mean.arm, contact.arm, share);
    mean.other_arm = glm::mix(mean.other_arm, contact.other_arm, share);
    mean.normal = glm::mix(mean.normal, contact.normal, share);
  }
  if (mean.impulse == 0.0) return 0.0;
  return mean.impulse + std::max(-separating_speed(manifold, mean), 0.0) / inverse_mass_at(manifold, mean);
}

}  // namespace

/// Bullet's objects, which are reused from island to island. Deques keep their addresses stable.
struct Solver::Bullet {
  /// Returns the Bullet body for a rigid body, and sets it up on its first use in the island. Null stands for the
  /// ground.
  btRigidBody& bullet_body_of(RigidBody* rigid_body) {
    if (rigid_body == nullptr) return ground;
    if (rigid_body->solver_index >= 0) return body_pool[rigid_body->solver_index];
    rigid_body->solver_index = static_cast<int>(rigid_bodies.size());
    rigid_bodies.push_back(rigid_body);
    if (body_pool.size() < rigid_bodies.size()) body_pool.emplace_back(0.0, nullptr, nullptr);
    btRigidBody& body = body_pool[rigid_body->solver_index];
    const Object& object = *rigid_body->object;
    // A ghost's mass is hidden, because Bullet's solver moves any body that has a mass, even a kinematic one.
    body.setMassProps(object.is_pushable() ? object.mass / mass_unit : 0.0, to_bullet(rigid_body->inertia / mass_unit));
    body.setCollisionFlags(object.is_pushable() ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
    body.setFlags(0);
    body.setWorldArrayIndex(rigid_body->solver_index);
    body.setWorldTransform(to_bullet(object.motion.rotation, rigid_bodies.front()->offset_to(*rigid_body)));
    body.updateInertiaTensor();
    body.setLinearVelocity(to_bullet(object.motion.velocity));
    body.setAngularVelocity(to_bullet(object.motion.spin));
    island_bodies.push_back(&body);
    return body;
  }

  /// Adds a manifold, as several of Bullet's if it has more than the four points that those hold.
  void add(ContactManifold& manifold) {
    const btRigidBody& first = bullet_body_of(manifold.first);
    const btRigidBody& second = bullet_body_of(manifold.second);
    const glm::dvec3 relative_acceleration =
        manifold.first->acceleration - (manifold.second == nullptr ? glm::dvec3(0.0) : manifold.second->acceleration);
    for (std::size_t k = 0; k < manifold.contacts.size(); ++k) {
      if (k % MANIFOLD_CACHE_SIZE == 0) {
        if (manifold_pool.size() == island_manifolds.size()) manifold_pool.emplace_back();
        btPersistentManifold& bullet_manifold = manifold_pool[island_manifolds.size()];
        bullet_manifold = btPersistentManifold(&first, &second, 0, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
        island_manifolds.push_back(&bullet_manifold);
      }
      ContactPoint& contact = manifold.contacts[k];
      contact.approach_speed =
          glm::dot(relative_acceleration, contact.normal) * info.m_timeStep - separating_speed(manifold, contact);
      btManifoldPoint point(to_bullet(contact.arm), to_bullet(contact.other_arm), to_bullet(contact.normal),
                            contact.separation);
      point.m_positionWorldOnA = first.getWorldTransform().getOrigin() + to_bullet(contact.arm);
      point.m_positionWorldOnB = second.getWorldTransform().getOrigin() + to_bullet(contact.other_arm);
      point.m_combinedFriction = contact.swept ? 0.0 : friction_of(manifold);
      point.m_combinedRollingFriction =
          contact.swept ? 0.0 : std::max(rolling_friction_of(manifold.first), rolling_friction_of(manifold.second));
      point.m_combinedSpinningFriction = point.m_combinedRollingFriction;
      point.m_appliedImpulse = contact.impulse / mass_unit;
      btPersistentManifold& last = *island_manifolds.back();
      points.emplace_back(&contact, &last.getContactPoint(last.addManifoldPoint(point, true)));
    }
  }

  void read_back() {
    for (RigidBody* rigid_body : rigid_bodies) {
      const btRigidBody& body = body_pool[rigid_body->solver_index];
      rigid_body->solver_index = -1;
      if (!rigid_body->is_pushable()) continue;
      Motion& motion = rigid_body->motion();
      motion.velocity = clamp_length(from_bullet(body.getLinearVelocity()), Object::max_speed);
      motion.spin = clamp_length(from_bullet(body.getAngularVelocity()), Object::max_spin);
      rigid_body->travel = motion.velocity * info.m_timeStep;
      rigid_body->position_correction =
          clamp_length(from_bullet(body.getWorldTransform().getOrigin()) - rigid_bodies.front()->offset_to(*rigid_body),
                       ColliderShape::max_size);
      const btQuaternion pushed = body.getWorldTransform().getRotation();
      rigid_body->rotation_correction =
          rotation_vector(glm::dquat(pushed.w(), pushed.x(), pushed.y(), pushed.z()) * glm::conjugate(motion.rotation));
    }
    for (const auto& [contact, point] : points) contact->impulse = point->m_appliedImpulse * mass_unit;
  }

  btSequentialImpulseConstraintSolver solver;
  /// Bullet's rolling friction stops growing with the load at an impulse of 1, so masses are scaled to stay below that.
  double mass_unit = 1.0;
  btContactSolverInfo info;
  btRigidBody ground{0.0, nullptr, nullptr};
  std::deque<btRigidBody> body_pool;
  std::deque<btPersistentManifold> manifold_pool;
  std::vector<RigidBody*> rigid_bodies;
  std::vector<btCollisionObject*> island_bodies;
  std::vector<btPersistentManifold*> island_manifolds;
  std::vector<std::pair<ContactPoint*, const btManifoldPoint*>> points;  ///< Each contact with Bullet's copy of it.
};

Solver::Solver() : bullet_(std::make_unique<Bullet>()) {
  btContactSolverInfo& info = bullet_->info;
  info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
  // Split impulses resolve every penetration, so that depenetration never adds velocity.
  info.m_splitImpulsePenetrationThreshold = 0.0;
  info.m_splitImpulseTurnErp = 1.0;
  info.m_warmstartingFactor = 1.0;
  info.m_erp2 = 0.4;
  info.m_linearSlop = 2e-4;
}

Solver::~Solver() = default;

void Solver::solve(std::span<ContactManifold* const> island, double seconds) {
  Bullet& bullet = *bullet_;
  bullet.rigid_bodies.clear();
  bullet.island_bodies.clear();
  bullet.island_manifolds.clear();
  bullet.points.clear();
  // A load needs about one iteration for each rigid body that it passes through.
  bullet.info.m_numIterations = static_cast<int>(std::min<std::size_t>(20 + 5 * island.size(), 80));
  bullet.info.m_timeStep = seconds;
  bullet.mass_unit = 0.0;
  for (const ContactManifold* manifold : island)
    bullet.mass_unit +=
        100.0 * (manifold->first->object->mass + (manifold->second == nullptr ? 0.0 : manifold->second->object->mass));
  for (ContactManifold* manifold : island) bullet.add(*manifold);
  bullet.solver.solveGroup(bullet.island_bodies.data(), static_cast<int>(bullet.island_bodies.size()),
                           bullet.island_manifolds.data(), static_cast<int>(bullet.island_manifolds.size()), nullptr, 0,
                           bullet.info, nullptr, nullptr);
  bullet.read_back();

  for (int round = 0; round < 8; ++round) {
    for (ContactManifold* manifold : island) {
      for (ContactPoint& contact : manifold->contacts) apply_restitution(*manifold, contact);
    }
  }
  for (ContactManifold* manifold : island) manifold->total_impulse = total_impulse_of(*manifold);
}

}  // namespace stillpoint::engine::physics

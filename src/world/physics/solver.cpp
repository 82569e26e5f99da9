#include "world/physics/solver.h"

#include <algorithm>
#include <deque>

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include "world/physics/bullet_vectors.h"
#include "world/physics/flight.h"

namespace stillpoint::engine::physics {
namespace {

/// Slower impacts do not bounce, or nothing would come to rest.
constexpr double least_bounce = 0.5;

double friction_of(const Pair& pair) {
  // A walker or a flyer sets its own pace along whatever it brushes.
  const auto own = [](const RigidBody& actor) {
    return actor.object->mobility > Mobility::dynamic ? 0.0 : actor.object->material.friction;
  };
  return pair.second == nullptr ? own(*pair.first) : std::sqrt(own(*pair.first) * own(*pair.second));
}

double restitution_of(const Pair& pair) {
  return std::max(pair.first->object->material.restitution,
                  pair.second == nullptr ? 0.0 : pair.second->object->material.restitution);
}

double parting_speed(const Pair& pair, const Contact& contact) {
  const glm::dvec3 other = pair.second == nullptr ? glm::dvec3(0.0) : pair.second->velocity_at(contact.other_arm);
  return glm::dot(pair.first->velocity_at(contact.arm) - other, contact.normal);
}

/// The speed along a contact's normal that a unit impulse gives one side.
double mobility_at(const RigidBody* actor, const glm::dvec3& arm, const glm::dvec3& normal) {
  if (actor == nullptr) return 0.0;
  const glm::dvec3 lever = glm::cross(arm, normal);
  return actor->inverse_mass + glm::dot(lever, actor->spin_from(lever));
}

/// Bullet's own restitution loses whatever speed it takes to close the gap, so bounces come after, as in Catto's Box2D.
void bounce(const Pair& pair, Contact& contact) {
  if (contact.impulse <= 0.0 || contact.closing < least_bounce || restitution_of(pair) == 0.0) return;
  const double wanted = restitution_of(pair) * contact.closing - parting_speed(pair, contact);
  const double mobility = mobility_at(pair.first, contact.arm, contact.normal) +
                          mobility_at(pair.second, contact.other_arm, contact.normal);
  const double impulse = std::max(wanted / mobility, -contact.impulse);
  contact.impulse += impulse;
  pair.first->apply(contact.normal * impulse, contact.arm);
  if (pair.second != nullptr) pair.second->apply(-contact.normal * impulse, contact.other_arm);
}

/// The arm by which a rolling thing's load resists its rolling.
double rolling_arm(const RigidBody* actor) {
  return actor != nullptr && actor->is(Mobility::dynamic)
             ? actor->object->material.rolling_resistance * actor->solid.radius
             : 0.0;
}

double whole_blow(const Pair& pair) {
  Contact mean;
  for (const Contact& contact : pair.contacts) {
    if (contact.impulse <= 0.0) continue;
    mean.impulse += contact.impulse;
    const double share = contact.impulse / mean.impulse;
    mean.arm = glm::mix(mean.arm, contact.arm, share);
    mean.other_arm = glm::mix(mean.other_arm, contact.other_arm, share);
    mean.normal = glm::mix(mean.normal, contact.normal, share);
  }
  if (mean.impulse == 0.0) return 0.0;
  const double mobility =
      mobility_at(pair.first, mean.arm, mean.normal) + mobility_at(pair.second, mean.other_arm, mean.normal);
  return mean.impulse + std::max(-parting_speed(pair, mean), 0.0) / mobility;
}

}  // namespace

struct Solver::Parts {
  /// Gives the actor a body, if it has none yet.
  btRigidBody& body_of(RigidBody* actor) {
    if (actor == nullptr) return ground;
    if (actor->slot >= 0) return bodies[actor->slot];
    actor->slot = static_cast<int>(actors.size());
    actors.push_back(actor);
    if (bodies.size() < actors.size()) bodies.emplace_back(0.0, nullptr, nullptr);
    btRigidBody& body = bodies[actor->slot];
    const Object& object = *actor->object;
    // Bullet's solver moves whatever has a mass, though it be flagged as kinematic, and a ghost has one.
    body.setMassProps(object.yields() ? object.mass / mass_unit : 0.0, to_bullet(actor->inertia / mass_unit));
    body.setCollisionFlags(object.yields() ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
    body.setFlags(0);
    body.setWorldArrayIndex(actor->slot);
    body.setWorldTransform(to_bullet(object.motion.rotation, actors.front()->offset_to(*actor)));
    body.updateInertiaTensor();
    body.setLinearVelocity(to_bullet(object.motion.velocity));
    body.setAngularVelocity(to_bullet(object.motion.spin));
    listed_bodies.push_back(&body);
    return body;
  }

  void add(Pair& pair) {
    const btRigidBody& first = body_of(pair.first);
    const btRigidBody& second = body_of(pair.second);
    const glm::dvec3 gained =
        pair.first->acceleration - (pair.second == nullptr ? glm::dvec3(0.0) : pair.second->acceleration);
    for (std::size_t k = 0; k < pair.contacts.size(); ++k) {
      if (k % MANIFOLD_CACHE_SIZE == 0) {
        if (manifolds.size() == listed_manifolds.size()) manifolds.emplace_back();
        btPersistentManifold& manifold = manifolds[listed_manifolds.size()];
        manifold = btPersistentManifold(&first, &second, 0, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
        listed_manifolds.push_back(&manifold);
      }
      Contact& contact = pair.contacts[k];
      contact.closing = glm::dot(gained, contact.normal) * info.m_timeStep - parting_speed(pair, contact);
      btManifoldPoint point(to_bullet(contact.arm), to_bullet(contact.other_arm), to_bullet(contact.normal),
                            contact.gap);
      point.m_positionWorldOnA = first.getWorldTransform().getOrigin() + to_bullet(contact.arm);
      point.m_positionWorldOnB = second.getWorldTransform().getOrigin() + to_bullet(contact.other_arm);
      point.m_combinedFriction = contact.ahead ? 0.0 : friction_of(pair);
      point.m_combinedRollingFriction =
          contact.ahead ? 0.0 : std::max(rolling_arm(pair.first), rolling_arm(pair.second));
      point.m_combinedSpinningFriction = point.m_combinedRollingFriction;
      point.m_appliedImpulse = contact.impulse / mass_unit;
      listed_manifolds.back()->addManifoldPoint(point, true);
    }
  }

  void read_back(std::span<Pair* const> island) {
    for (RigidBody* actor : actors) {
      const btRigidBody& body = bodies[actor->slot];
      actor->slot = -1;
      if (!actor->object->yields()) continue;
      Motion& motion = actor->motion();
      motion.velocity = no_longer_than(from_bullet(body.getLinearVelocity()), Object::max_speed);
      motion.spin = no_longer_than(from_bullet(body.getAngularVelocity()), Object::max_spin);
      actor->travel = motion.velocity * info.m_timeStep;
      actor->push =
          no_longer_than(from_bullet(body.getWorldTransform().getOrigin()) - actors.front()->offset_to(*actor),
                         ColliderShape::max_size);
      const btQuaternion pushed = body.getWorldTransform().getRotation();
      actor->turn_push =
          turn_of(glm::dquat(pushed.w(), pushed.x(), pushed.y(), pushed.z()) * glm::conjugate(motion.rotation));
    }
    auto manifold = listed_manifolds.begin();
    for (Pair* pair : island) {
      for (std::size_t k = 0; k < pair->contacts.size(); ++k) {
        const int index = static_cast<int>(k % MANIFOLD_CACHE_SIZE);
        pair->contacts[k].impulse =
            manifold[k / MANIFOLD_CACHE_SIZE]->getContactPoint(index).m_appliedImpulse * mass_unit;
      }
      manifold += (std::ssize(pair->contacts) + MANIFOLD_CACHE_SIZE - 1) / MANIFOLD_CACHE_SIZE;
    }
  }

  btSequentialImpulseConstraintSolver solver;
  /// Bullet's rolling friction stops growing with the load at an impulse of 1, so masses are in units that keep under
  /// it.
  double mass_unit = 1.0;
  btContactSolverInfo info;
  btRigidBody ground{0.0, nullptr, nullptr};
  std::deque<btRigidBody> bodies;
  std::deque<btPersistentManifold> manifolds;
  std::vector<RigidBody*> actors;
  std::vector<btCollisionObject*> listed_bodies;
  std::vector<btPersistentManifold*> listed_manifolds;
};

Solver::Solver() : parts_(std::make_unique<Parts>()) {
  btContactSolverInfo& info = parts_->info;
  info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
  // Every overlap is pushed out, and none is turned into speed.
  info.m_splitImpulsePenetrationThreshold = 0.0;
  info.m_splitImpulseTurnErp = 1.0;
  info.m_warmstartingFactor = 1.0;
  info.m_erp2 = 0.4;
  info.m_linearSlop = 2e-4;
}

Solver::~Solver() = default;

void Solver::solve(std::span<Pair* const> island, double seconds) {
  Parts& parts = *parts_;
  parts.actors.clear();
  parts.listed_bodies.clear();
  parts.listed_manifolds.clear();
  // A load takes about one round for each thing that it is handed down through.
  parts.info.m_numIterations = static_cast<int>(std::min<std::size_t>(20 + 5 * island.size(), 80));
  parts.info.m_timeStep = seconds;
  parts.mass_unit = 0.0;
  for (const Pair* pair : island)
    parts.mass_unit +=
        100.0 * (pair->first->object->mass + (pair->second == nullptr ? 0.0 : pair->second->object->mass));
  for (Pair* pair : island) parts.add(*pair);
  parts.solver.solveGroup(parts.listed_bodies.data(), static_cast<int>(parts.listed_bodies.size()),
                          parts.listed_manifolds.data(), static_cast<int>(parts.listed_manifolds.size()), nullptr, 0,
                          parts.info, nullptr, nullptr);
  parts.read_back(island);

  for (int round = 0; round < 8; ++round) {
    for (Pair* pair : island) {
      for (Contact& contact : pair->contacts) bounce(*pair, contact);
    }
  }
  for (Pair* pair : island) pair->blow = whole_blow(*pair);
}

}  // namespace stillpoint::engine::physics

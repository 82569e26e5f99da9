#include <tuple>

#include "world/physics/time_step.h"

namespace stillpoint::engine::physics {
namespace {

/// A supported rigid body sleeps once it has moved less than this many meters in `sleep_seconds`.
constexpr double sleep_distance = 0.004;
/// A rigid body tries to go on rails after this many seconds of free flight.
constexpr double rails_seconds = 0.5;

/// Returns whether a walker stands still on something that cannot move without waking it.
bool is_idle_walker(PhysicsState& state, const RigidBody& walker) {
  const Object& object = *walker.object;
  const RigidBody* const support = walker.support ? state.rigid_bodies.find(walker.support) : nullptr;
  const bool is_steady = support == nullptr || support->root->is(Mobility::fixed) ||
                         (walker.parent != nullptr && support->root == walker.parent->root);
  return walker.ground_state == Footing::standing && is_steady && object.control == Control() &&
         glm::length(object.motion.velocity) < 1e-9;
}

void time_rest(RigidBody& rigid_body, double seconds) {
  const Motion& motion = rigid_body.motion();
  const glm::dquat turn = motion.rotation * glm::conjugate(rigid_body.sleep_rotation);
  const double moved = glm::distance(motion.position - Position{}, rigid_body.sleep_position - Position{}) +
                       2.0 * glm::length(glm::dvec3(turn.x, turn.y, turn.z)) * rigid_body.reach;
  rigid_body.sleep_time += seconds;
  // A running engine burns fuel, and a motor turns, however slowly.
  const auto is_driven = [](const JointLink* link) {
    const stillpoint::Joint& settings = link->joint().settings;
    const std::optional<double> limit = settings.motor_speed > 0.0 ? settings.max : settings.min;
    const bool is_at_limit = limit && std::abs(*limit - link->joint().position) < 0.01;
    return settings.motor_force > 0.0 && settings.motor_speed != 0.0 && !settings.motor_target && !is_at_limit;
  };
  const bool is_powered = (rigid_body.object->is_controlled() && rigid_body.object->control.throttle != 0.0) ||
                          std::ranges::any_of(rigid_body.joints, is_driven);
  if (!rigid_body.supported || is_powered || moved > sleep_distance) {
    std::tie(rigid_body.sleep_time, rigid_body.sleep_position, rigid_body.sleep_rotation) =
        std::tuple(0.0, motion.position, motion.rotation);
  }
}

/// Returns whether a rigid body that is not attached must stay awake.
bool stays_awake(PhysicsState& state, RigidBody& rigid_body, double seconds) {
  const Motion& motion = rigid_body.motion();
  if (rigid_body.is(Mobility::kinematic))
    return rigid_body.target || motion.velocity != glm::dvec3(0.0) || motion.spin != glm::dvec3(0.0);
  if (rigid_body.is(Mobility::walker))
    rigid_body.sleep_time = is_idle_walker(state, rigid_body) ? rigid_body.sleep_time + seconds : 0.0;
  if (rigid_body.is(Mobility::dynamic)) time_rest(rigid_body, seconds);
  return !rigid_body.can_sleep;
}

}  // namespace

void update_sleep(PhysicsState& state, double seconds) {
  for (RigidBody* rigid_body : state.awake) {
    if (!rigid_body->is_attached() && rigid_body->coast == nullptr)
      rigid_body->awake = stays_awake(state, *rigid_body, seconds);
    const bool flies_free = rigid_body->awake && rigid_body->is_pushable() && rigid_body->depth == 0 &&
                            !rigid_body->low && !rigid_body->supported;
    rigid_body->free_time = flies_free ? rigid_body->free_time + seconds : 0.0;
    if (rigid_body->free_time >= rails_seconds) state.rails.try_start(*rigid_body);
  }
  std::erase_if(state.awake, [&](RigidBody* rigid_body) {
    if (rigid_body->is_attached()) rigid_body->awake = rigid_body->root->awake;
    if (rigid_body->awake) return false;
    if (rigid_body->coast != nullptr) return true;
    Motion& motion = rigid_body->motion();
    motion.velocity = motion.spin = rigid_body->acceleration = rigid_body->travel = glm::dvec3(0.0);
    state.broad_phase.update(*rigid_body, {});
    state.rails.note_obstacle(*rigid_body->object);
    return true;
  });
}

}  // namespace stillpoint::engine::physics

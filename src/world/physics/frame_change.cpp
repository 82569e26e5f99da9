#include "world/physics/time_step.h"

namespace stillpoint::engine::physics {
namespace {

/// Objects that are within this many meters of each other, or will be during the step, share a frame.
constexpr double neighbor_distance = 10.0;

void enter_frame(PhysicsState& state, RigidBody& rigid_body, Frame frame) {
  Object& object = *rigid_body.object;
  if (frame == object.frame) return;
  const std::optional<Motion> motion = state.world.ephemeris().try_convert(object.motion, object.frame, frame);
  if (!motion) return;
  const glm::dquat turn = motion->rotation * glm::conjugate(object.motion.rotation);
  if (!object.thrust.own_axes) object.thrust = {turn * object.thrust.force, turn * object.thrust.torque};
  rigid_body.support_velocity = motion->velocity + turn * (rigid_body.support_velocity - object.motion.velocity);
  rigid_body.remainder = turn * rigid_body.remainder;
  rigid_body.force = turn * rigid_body.force;
  rigid_body.torque = turn * rigid_body.torque;
  rigid_body.forget_surroundings();
  state.set_motion(rigid_body, frame, *motion);
  for (RigidBody* child : rigid_body.children) enter_frame(state, *child, frame);
}

/// Returns the object whose frame a rigid body should take, which is its own if no neighbor or partner in a joint ranks
/// before it.
const Object& leader_of(PhysicsState& state, const RigidBody& rigid_body, double seconds) {
  const World& world = state.world;
  const Ephemeris ephemeris = world.ephemeris();
  const Object& own = *rigid_body.object;
  const Object* leader = &own;
  const auto consider = [&](const Object& other) {
    // An object that has a parent follows that, and one on rails is not where it seems to be.
    const RigidBody* const known = state.rigid_bodies.find(other.id);
    if (known != nullptr && (known->parent != nullptr || known->coast != nullptr)) return;
    if (std::pair(other.is_pushable(), other.id) < std::pair(leader->is_pushable(), leader->id)) leader = &other;
  };
  for (const JointLink* link : rigid_body.joints)
    consider(*(link->first == &rigid_body ? link->second : link->first)->root->object);
  for (const auto& [frame, index] : world.objects.indexes()) {
    const auto seen = ephemeris.convert_if_shared(own.motion, own.frame, frame);
    if (!seen) continue;
    const double radius = own.bounding_radius() + neighbor_distance + 2.0 * glm::length(seen->velocity) * seconds;
    world.objects.for_each_overlapping(frame, seen->position, radius,
                                       [&](const ObjectId& id) { consider(world.objects.at(id)); });
  }
  return *leader;
}

}  // namespace

void change_frames(PhysicsState& state, double seconds) {
  const World& world = state.world;
  const Ephemeris ephemeris = world.ephemeris();
  const auto next_frame = [&](const Object& object) {
    return ephemeris.next_frame(object.motion, object.frame, 2.0 * seconds);
  };
  std::vector<RigidBody*> high;
  bool all_settled = true;
  for (RigidBody* rigid_body : state.awake) {
    const Object& object = *rigid_body->object;
    if (!rigid_body->is_pushable() || rigid_body->parent != nullptr) continue;
    if (ephemeris.is_low(object.motion, object.frame, 2.0 * seconds)) {
      enter_frame(state, *rigid_body, {object.frame.body, true});
    } else {
      high.push_back(rigid_body);
      all_settled = all_settled && next_frame(object) == object.frame;
    }
  }
  if (all_settled && world.objects.indexes().size() == 1) return;

  // The oldest go first, so that a leader has already changed frames when its followers look for it.
  sort_by_id(high);
  for (RigidBody* rigid_body : high) {
    const Object& object = *rigid_body->object;
    const Object& leader = leader_of(state, *rigid_body, seconds);
    if (&leader != &object) enter_frame(state, *rigid_body, leader.frame);
    // The limit allows for leaving one body's frames and entering another's.
    for (int hop = 0; hop < 6 && (&leader == &object || ephemeris.is_low(object.motion, object.frame, 2.0 * seconds));
         ++hop) {
      if (next_frame(object) == object.frame) break;
      enter_frame(state, *rigid_body, next_frame(object));
    }
  }
}

}  // namespace stillpoint::engine::physics

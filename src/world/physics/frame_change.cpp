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
  rigid_body.ground_free_sphere = {};
  state.world.objects.move(object, frame, motion->position);
  object.motion = *motion;
}

/// Returns the object whose frame `own` should take, which is `own` itself if no neighbor ranks before it.
const Object& leader_of(const World& world, const Object& own, double seconds) {
  const Ephemeris ephemeris = world.ephemeris();
  const Object* leader = &own;
  for (const auto& [frame, index] : world.objects.indexes()) {
    const auto seen =
        ephemeris.share_space(own.frame, frame) ? ephemeris.try_convert(own.motion, own.frame, frame) : std::nullopt;
    if (!seen) continue;
    const double radius = own.bounding_radius() + neighbor_distance + 2.0 * glm::length(seen->velocity) * seconds;
    world.objects.for_each_overlapping(frame, seen->position, radius, [&](const ObjectId& id) {
      const Object& other = world.objects.at(id);
      if (std::pair(other.is_pushable(), other.id) < std::pair(leader->is_pushable(), leader->id)) leader = &other;
    });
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
  bool all_settled = world.objects.indexes().size() == 1;
  for (RigidBody* rigid_body : state.awake) {
    const Object& object = *rigid_body->object;
    if (!object.is_pushable()) continue;
    if (ephemeris.is_low(object.motion, object.frame, 2.0 * seconds)) {
      enter_frame(state, *rigid_body, {object.frame.body, true});
    } else {
      high.push_back(rigid_body);
    }
    all_settled = all_settled && world.objects.indexes().size() == 1 && next_frame(object) == object.frame;
  }
  if (all_settled) return;

  // The oldest go first, so that a leader has already changed frames when its followers look for it.
  sort_by_id(high);
  for (RigidBody* rigid_body : high) {
    const Object& object = *rigid_body->object;
    const Object& leader = leader_of(world, object, seconds);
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

#include "world/physics/frame_change.h"

#include <algorithm>

namespace stillpoint::engine::physics {
namespace {

/// Things that are within this of each other, or will be in the step, share a frame.
constexpr double company = 10.0;

void enter(PhysicsState& stage, RigidBody& actor, Frame frame) {
  Object& object = *actor.object;
  if (frame == object.frame) return;
  const std::optional<Motion> motion = stage.world.ephemeris().try_convert(object.motion, object.frame, frame);
  if (!motion) return;
  const glm::dquat turn = motion->rotation * glm::conjugate(object.motion.rotation);
  if (!object.thrust.own_axes) object.thrust = {turn * object.thrust.force, turn * object.thrust.torque};
  actor.carried = motion->velocity + turn * (actor.carried - object.motion.velocity);
  actor.remainder = turn * actor.remainder;
  actor.open_air = {};
  stage.world.objects.move(object, frame, motion->position);
  object.motion = *motion;
}

/// Itself, if nothing near it comes first.
const Object& leader_of(const World& world, const Object& own, double seconds) {
  const Ephemeris ephemeris = world.ephemeris();
  const Object* leader = &own;
  for (const auto& [frame, index] : world.objects.indexes()) {
    const auto seen =
        ephemeris.share_space(own.frame, frame) ? ephemeris.try_convert(own.motion, own.frame, frame) : std::nullopt;
    if (!seen) continue;
    const double radius = own.reach() + company + 2.0 * glm::length(seen->velocity) * seconds;
    world.objects.for_each_reaching(frame, seen->position, radius, [&](const ObjectId& id) {
      const Object& other = world.objects.at(id);
      if (std::pair(other.yields(), other.id) < std::pair(leader->yields(), leader->id)) leader = &other;
    });
  }
  return *leader;
}

}  // namespace

void change_frames(PhysicsState& stage, double seconds) {
  const World& world = stage.world;
  const Ephemeris ephemeris = world.ephemeris();
  const auto next_frame = [&](const Object& object) {
    return ephemeris.next_frame(object.motion, object.frame, 2.0 * seconds);
  };
  std::vector<RigidBody*> aloft;
  bool all_settled = world.objects.indexes().size() == 1;
  for (RigidBody* actor : stage.awake) {
    const Object& object = *actor->object;
    if (!object.yields()) continue;
    if (ephemeris.is_low(object.motion, object.frame, 2.0 * seconds)) {
      enter(stage, *actor, {object.frame.body, true});
    } else {
      aloft.push_back(actor);
    }
    all_settled = all_settled && world.objects.indexes().size() == 1 && next_frame(object) == object.frame;
  }
  if (all_settled) return;

  // Oldest first, so that each finds its leader where that will be.
  std::ranges::sort(aloft, [](const RigidBody* a, const RigidBody* b) { return a->object->id < b->object->id; });
  for (RigidBody* actor : aloft) {
    const Object& object = *actor->object;
    const Object& leader = leader_of(world, object, seconds);
    if (&leader != &object) enter(stage, *actor, leader.frame);
    // At most out of one body's frames and into another's.
    for (int hop = 0; hop < 6 && (&leader == &object || ephemeris.is_low(object.motion, object.frame, 2.0 * seconds));
         ++hop) {
      if (next_frame(object) == object.frame) break;
      enter(stage, *actor, next_frame(object));
    }
  }
}

}  // namespace stillpoint::engine::physics

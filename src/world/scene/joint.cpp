#include "world/scene/joint.h"

#include "world/scene/field_numbers.h"
#include "world/scene/object.h"

namespace stillpoint::engine {

void check_joint(const stillpoint::Joint& settings) {
  check_fields(settings);
  check_direction("the joint's axis", vector_of(settings.axis));
  if (settings.name.size() > 256) throw Error("the name is past the limit of 256 bytes: shorten it");
  if (settings.min && settings.max && *settings.min > *settings.max)
    throw_error("the joint's min of {} is above its max of {}: swap them", *settings.min, *settings.max);
  const auto forbid = [&](bool has, std::string_view what) {
    if (has)
      throw_error("a {} joint has no {}: leave that out", joint_kind_names.at(static_cast<int>(settings.kind)), what);
  };
  if (settings.kind == JointKind::fixed || settings.kind == JointKind::ball) {
    forbid(settings.motor_force != 0.0 || settings.motor_speed != 0.0 || settings.motor_target, "motor");
    forbid(settings.stiffness != 0.0, "stiffness");
    forbid(settings.min.has_value(), "min");
  }
  if (settings.kind == JointKind::fixed) {
    forbid(settings.max.has_value(), "max");
    forbid(settings.damping != 0.0, "damping");
  }
  if (settings.max && settings.kind == JointKind::ball) check_range("a ball joint's max", *settings.max, 0.0, 180.0);
  if (settings.max && settings.kind == JointKind::spring) check_range("a spring's max", *settings.max, 0.0, 1e9);
}

Joint make_joint(const Ephemeris& ephemeris, const stillpoint::Joint& settings, const Object& first,
                 const Object& second) {
  check_joint(settings);
  if (first.id == second.id) throw Error("a joint needs two different objects");
  if (first.mobility != Mobility::dynamic && second.mobility != Mobility::dynamic &&
      first.mobility != Mobility::walker && second.mobility != Mobility::walker)
    throw Error("neither of the joint's objects is dynamic: give one a mass");
  if (second.joints.size() >= Joint::max_per_object)
    throw_error("an object can be the second of {} joints: make it the first of the others", Joint::max_per_object);
  if (!ephemeris.share_space(first.frame, second.frame))
    throw Error("the joint's objects are on bodies that cannot meet");
  const Motion seen = ephemeris.convert(second.motion, second.frame, first.frame);
  const glm::dquat second_from_frame = glm::conjugate(seen.rotation);
  const glm::dvec3 anchor =
      second_from_frame * (first.motion.position - seen.position + first.motion.rotation * vector_of(settings.anchor));
  if (glm::length(anchor) > ColliderShape::max_size)
    throw Error("the joint's second object is over 100 km from its anchor: bring them together");
  Joint joint{.first = first.id,
              .settings = settings,
              .first_from_second = glm::conjugate(first.motion.rotation) * seen.rotation};
  const bool is_spring = settings.kind == JointKind::spring;
  if (is_spring) {
    joint.position = glm::distance(anchor, vector_of(settings.second_anchor));
    if (settings.stiffness == 0.0 && settings.damping == 0.0 && settings.motor_force == 0.0 && !settings.min &&
        !settings.max)
      throw Error("the spring does nothing: give it a stiffness, or a max for a rope");
  } else {
    joint.settings.second_anchor = vec3_of(anchor);
  }
  joint.settings.rest = settings.rest.value_or(joint.position);
  joint.settings.collide = settings.collide.value_or(is_spring);
  return joint;
}

}  // namespace stillpoint::engine

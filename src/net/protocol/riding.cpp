#include "net/protocol/riding.h"

#include "net/protocol/numbers.h"

namespace stillpoint::engine::protocol {

void encode(const Ride& ride, wire::Ride& message) {
  message.set_carrier(text_of(ride.carrier));
  write_vector(ride.position, message.mutable_position());
  write_vector(glm::dvec4(ride.rotation.x, ride.rotation.y, ride.rotation.z, ride.rotation.w),
               message.mutable_rotation());
}

Ride decode(const wire::Ride& message) {
  if (message.carrier().empty()) return {};
  const glm::dvec4 parts = read_vector<4>(message.rotation(), "the rotation", {0.0, 0.0, 0.0, 1.0});
  return {decode_id(message.carrier()),
          check_length("the position on the carrier", read_vector<3>(message.position(), "the position"), 1e7),
          check_rotation("the rotation on the carrier", {parts.w, parts.x, parts.y, parts.z})};
}

void encode(const Control& control, WorldTime time, wire::Input& message) {
  message.set_time(time.count());
  message.set_throttle(static_cast<float>(control.throttle));
  message.set_brake(static_cast<float>(control.brake));
  message.set_steer(static_cast<float>(control.steer));
  message.set_pitch(static_cast<float>(control.pitch));
  message.set_roll(static_cast<float>(control.roll));
}

Control decode(const wire::Input& message) {
  const Control control{.throttle = message.throttle(),
                        .brake = message.brake(),
                        .steer = message.steer(),
                        .pitch = message.pitch(),
                        .roll = message.roll()};
  check_control(control);
  return control;
}

void encode(const Abilities& abilities, wire::Update::Abilities& message) {
  if (abilities.speed_limit) message.set_speed_limit(*abilities.speed_limit);
  message.set_jump_speed(abilities.jump_speed);
  message.set_jetpack(abilities.jetpack);
  message.set_flying(abilities.flying);
  message.set_no_clip(abilities.no_clip);
}

Abilities decode(const wire::Update::Abilities& message) {
  const Abilities abilities{message.has_speed_limit() ? std::optional(message.speed_limit()) : std::nullopt,
                            message.jump_speed(), message.jetpack(), message.flying(), message.no_clip()};
  check_abilities(abilities);
  return abilities;
}

void check_abilities(const Abilities& abilities) {
  if (abilities.speed_limit) check_range("the speed limit", *abilities.speed_limit, 0.1, Object::max_speed);
  check_range("the jump's speed", abilities.jump_speed, 0.0, 1e4);
  check_range("the jetpack's acceleration", abilities.jetpack, 0.0, 1e4);
}

WorldTime decode_time(std::int64_t microseconds) {
  check_range("the time", seconds_of(WorldTime(microseconds)), -max_seconds, max_seconds);
  return WorldTime(microseconds);
}

}  // namespace stillpoint::engine::protocol

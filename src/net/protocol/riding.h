#pragma once

#include "net/protocol/codec.h"

namespace stillpoint::engine::protocol {

// The values that describe riding and driving, and their messages. A function that reads one throws an `Error` if it is
// invalid.

/// A dynamic object of at most this many kilograms does not stop a player. The player walks on, and pushes it away.
inline constexpr double max_yielding_mass = Object::player_mass / 2;

inline bool yields_to_players(const Object& object) {
  return object.mobility == Mobility::dynamic && object.mass <= max_yielding_mass;
}

/// Where something is on the object that carries it.
struct Ride {
  ObjectId carrier;  ///< It is empty if nothing carries it.
  glm::dvec3 position{0.0};
  glm::dquat rotation = no_rotation;

  static Ride of(const ObjectId& id, const Motion& carrier, const Motion& rider) {
    const glm::dquat own = glm::conjugate(carrier.rotation);
    return {id, own * ((rider.position - Position{}) - (carrier.position - Position{})), own * rider.rotation};
  }
  /// Returns the motion of a rider that is at rest on a carrier.
  [[nodiscard]] Motion on(const Motion& motion, const glm::dvec3& center = glm::dvec3(0.0)) const {
    return motion_on(motion, center, {Position{} + position, rotation});
  }
};

void encode(const Ride& ride, wire::Ride& message);
Ride decode(const wire::Ride& message);

void encode(const Control& control, WorldTime time, wire::Input& message);
Control decode(const wire::Input& message);

void encode(const Abilities& abilities, wire::Update::Abilities& message);
Abilities decode(const wire::Update::Abilities& message);
/// Throws an `Error` if a value is out of range.
void check_abilities(const Abilities& abilities);

/// Converts the microseconds of a message.
WorldTime decode_time(std::int64_t microseconds);

}  // namespace stillpoint::engine::protocol

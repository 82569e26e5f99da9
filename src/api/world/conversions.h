#pragma once

#include "api/ground/conversions.h"
#include "stillpoint/object.h"
#include "world/scene/object.h"

// Converts the public value types that only a `World` uses to the engine's types, and back. The engine's angular
// velocities are in radians per second.
namespace stillpoint {

inline engine::Frame to_engine(const Frame& frame) { return {frame.body, frame.spinning}; }
inline engine::ObjectId to_engine(const ObjectId& id) { return {id.issuer, id.serial}; }
inline engine::Motion to_engine(const Motion& motion) {
  return {to_engine(motion.position), to_engine(motion.rotation), to_engine(motion.velocity),
          to_engine(motion.angular_velocity) * engine::radians_per_degree};
}

inline Frame to_public(const engine::Frame& frame) { return {frame.body, frame.spinning}; }
inline ObjectId to_public(const engine::ObjectId& id) { return {id.issuer, id.serial}; }
inline Motion to_public(engine::Frame frame, const engine::Motion& motion) {
  return {to_public(frame), to_public(motion.position), to_public(motion.rotation), to_public(motion.velocity),
          to_public(motion.spin / engine::radians_per_degree)};
}

}  // namespace stillpoint

#pragma once

#include "api/ground/values.h"
#include "base/space/trigonometry.h"
#include "stillpoint/object.h"
#include "world/scene/object.h"

// Converts the public values that only a `World` has to the engine's, and back.
namespace stillpoint {

inline engine::Frame in(const Frame& frame) { return {frame.body, frame.spinning}; }
inline engine::ObjectId in(const ObjectId& id) { return {id.issuer, id.serial}; }
inline engine::Motion in(const Motion& motion) {
  return {in(motion.position), in(motion.rotation), in(motion.velocity),
          in(motion.angular_velocity) * engine::radians_per_degree};
}

inline Frame out(const engine::Frame& frame) { return {frame.body, frame.spinning}; }
inline ObjectId out(const engine::ObjectId& id) { return {id.issuer, id.serial}; }
inline Motion out(engine::Frame frame, const engine::Motion& motion) {
  return {out(frame), out(motion.position), out(motion.rotation), out(motion.velocity),
          out(motion.spin / engine::radians_per_degree)};
}

}  // namespace stillpoint

#pragma once

#include "net/protocol/codec.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {

/// Returns the id of a player's object. It is the same in every session and on every server, so a game can store it.
inline ObjectId player_id(const std::string& name) {
  return {std::stoull(net::sha256(name).substr(0, 16), nullptr, 16) | std::uint64_t{1} << 63, 1};
}

/// Returns the object that stands for a player in the world.
inline Object player_body(const std::string& name, const std::string& owner, const protocol::Pose& pose) {
  return {.id = player_id(name),
          .name = name,
          .network = {.owner = owner, .player = true},
          .stands = true,
          .frame = pose.frame,
          .motion = {pose.motion.position},
          // The capsule is a little wider than the client's own walker, so that it still pushes an object at which the
          // walker has stopped.
          .shape = {.form = Form::capsule, .radius = Object::player_radius + 0.05},
          .mobility = Mobility::kinematic};
}

}  // namespace stillpoint::engine::server

#pragma once

#include "net/protocol/codec.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {

/// The same in every session and on every server, so that a game can keep it.
inline ObjectId player_id(const std::string& name) {
  return {std::stoull(net::sha256(name).substr(0, 16), nullptr, 16) | std::uint64_t{1} << 63, 1};
}

inline Object player_body(const std::string& name, const std::string& owner, const protocol::Pose& pose) {
  return {.id = player_id(name),
          .name = name,
          .network = {.owner = owner, .player = true},
          .stands = true,
          .frame = pose.frame,
          .motion = {pose.motion.position},
          // A little wider than a client's own walker, which stops at what it meets, so that this pushes on.
          .shape = {.form = Form::capsule, .radius = Object::player_radius + 0.05},
          .mobility = Mobility::kinematic};
}

}  // namespace stillpoint::engine::server

#pragma once

#include <variant>

#include "net/protocol/codec.h"
#include "net/storage/tokens.h"

namespace stillpoint::engine::server {

using protocol::NewEdit;
using store::Account;

/// An account's request to change an object or the ground.
struct Command {
  Account account;
  /// A protocol message, or else an object or an edit to add that an HTTP route has already parsed. The last two are
  /// encoded only if the command must travel to another server.
  std::variant<wire::Request, Object, NewEdit> action;
  std::string patch;             ///< A JSON patch for the object that a `change` request names, or empty.
  std::uint32_t file_parts = 0;  ///< If not zero, a `change` request applies only these `SeedChange::parts`.
};

/// The result of a command.
struct Outcome {
  int status = 200;     ///< An HTTP status.
  std::string failure;  ///< The error message, or empty if the change is durable.
  ObjectId object;
  std::uint64_t edit = 0;
  std::optional<Object> changed;  ///< The object after a change, for the reply to a PATCH.
  Stroke moved{};                 ///< What a brush has moved.
};
using Completion = std::function<void(const Outcome&)>;

/// Returns the id of the existing object that a request changes or removes, or nothing for any other request.
inline std::optional<ObjectId> target_of(const wire::Request& request) {
  if (!request.has_change() && !request.has_remove()) return std::nullopt;
  return protocol::decode_id(request.has_change() ? request.change().id() : request.remove());
}

}  // namespace stillpoint::engine::server

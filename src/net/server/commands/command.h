#pragma once

#include <functional>
#include <variant>

#include "net/protocol/codec.h"
#include "net/storage/tokens.h"
#include "stillpoint/game.h"

namespace stillpoint::engine::server {

using protocol::NewEdit;
using store::Account;

/// The most changes in anyone's batch.
inline constexpr std::size_t max_batch_changes = 5000;

/// One change of an object or of the ground.
struct Action {
  /// A protocol message, or else an object or an edit to add that an HTTP route has already parsed. The last two are
  /// encoded only if the command must travel to another server.
  std::variant<wire::Request, Object, NewEdit> request;
  /// For a `change` request, a JSON patch or nothing. For an `add` request, it may be the whole object, whose parent
  /// the message then names.
  std::string json{};
  ObjectId vehicle{};  ///< For docking, the vehicle that the sender drives.
};

/// An account's request for changes, which succeed or fail together.
struct Command {
  Account account;
  std::vector<Action> actions;
  bool is_batch = false;
  std::vector<protocol::Pose> places{};  ///< Where the account sees and reaches from.
  ObjectId player{};                     ///< The sender, unless the command came over HTTP.
  std::uint32_t file_parts = 0;          ///< If not zero, a `change` request applies only these `SeedChange::parts`.
  std::uint64_t number = 0;              ///< If not zero, the game reviews the command under this number.
};

/// What one action has made or changed.
struct Effect {
  ObjectId object;
  Stroke stroke{};     ///< The edit, and what a brush has moved.
  std::string json{};  ///< The object after a JSON patch.
};

/// The result of a command.
struct Outcome {
  int status = 200;               ///< An HTTP status.
  std::string failure;            ///< The error message, or empty if the change is durable.
  std::vector<Effect> effects{};  ///< If the command has succeeded, there is one for each action.
};
using Completion = std::function<void(const Outcome&)>;

/// An action, or another request of a player, as the rules and the game see it. It mirrors the public `Request`.
struct Proposal {
  Request::Kind kind = Request::Kind::add;
  ObjectId target{};
  std::optional<Object> object{};
  NewEdit edit{};
  std::uint64_t edit_id = 0;
  protocol::Pose pose{};
  std::string refusal{};
};

/// Returns the existing object whose server must execute an action, or nothing if there is none.
inline std::optional<ObjectId> target_of(const wire::Request& request, const ObjectId& vehicle = {}) {
  if (request.has_change()) return protocol::decode_id(request.change().id());
  if (request.has_remove()) return protocol::decode_id(request.remove());
  // The joint of two docked objects belongs to the older.
  if (request.has_dock() || request.has_undock())
    return std::min(vehicle, protocol::decode_id(request.has_dock() ? request.dock() : request.undock()));
  return std::nullopt;
}

/// These convert an outcome to the fields of an `Answer` other than its id, and an answer's effects back.
void encode(const Outcome& outcome, bool is_batch, wire::Answer& answer);
Effect effect_of(const wire::Answer& answer);

}  // namespace stillpoint::engine::server

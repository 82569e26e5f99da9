#pragma once

#include <map>

#include "net/server/commands/command.h"
#include "net/transport/loop.h"

namespace stillpoint::engine::server {

struct LocalWorld;

/// Applies commands to the world in memory. Each action is resolved into a `Proposal`, judged by the rules and then by
/// the game, and applied. Making the result durable is the job of the `Storage` that calls this class.
class CommandExecutor {
 public:
  /// A command that has been applied, and how to undo it if it cannot be saved.
  struct Change {
    Outcome outcome;
    std::function<void()> roll_back;
  };

  explicit CommandExecutor(const LocalWorld& local) : local_(local) {}

  /// Throws an `Error`, and changes nothing, if any action is invalid or refused.
  Change execute(const Command& command);
  /// Lets the game review a proposal that the rules have judged, and throws an `HttpError` if it ends up refused.
  void decide(const Command& command, Proposal& proposal) const;

  /// Returns an action as a message that another server can execute.
  wire::Request encode(const Action& action);

  /// Removes the object with this id, if there is one, and then adds `object`, if there is one. It checks no
  /// permission.
  void replace_object(ObjectId id, std::optional<Object> object);

 private:
  using Rollbacks = std::vector<std::function<void()>>;

  [[nodiscard]] Object with_fields(Object object, const wire::Thing& message) const;
  [[nodiscard]] Object new_object(const wire::Thing& message) const;
  /// Throws unless the object exists, the sender can see it, and it is no player.
  [[nodiscard]] const Object& target(const Command& command, const ObjectId& id) const;
  [[nodiscard]] Proposal resolve(const Command& command, const Action& action) const;
  [[nodiscard]] Proposal resolve(const Command& command, const wire::Request& request, const std::string& json) const;
  Effect execute(const Command& command, const Action& action, Rollbacks& rollbacks);
  Effect apply(const Command& command, Proposal proposal, Rollbacks& rollbacks);
  /// Replaces or removes an object that exists.
  void change_object(const ObjectId& id, std::optional<Object> object, Rollbacks& rollbacks);
  Effect dock(const Command& command, const Action& action, Rollbacks& rollbacks);

  const LocalWorld& local_;
  /// When the driver of each first object last asked to dock with the second.
  std::map<std::pair<ObjectId, ObjectId>, net::Clock::time_point> docking_offers_;
};

}  // namespace stillpoint::engine::server

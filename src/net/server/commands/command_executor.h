#pragma once

#include "net/server/commands/permissions.h"
#include "net/server/persistence/storage.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::server {

/// Applies commands to the world in memory. Making the result durable is the job of the `Storage` that calls it.
class CommandExecutor {
 public:
  /// A command that has been applied, and how to undo it if it cannot be saved.
  struct Change {
    Outcome outcome;
    std::function<void()> roll_back;
  };

  explicit CommandExecutor(const LocalWorld& local) : local_(local) {}

  /// Throws an `Error`, and changes nothing, if the command is invalid or not permitted.
  Change execute(const Command& command);
  /// Returns a command's action as a message that another server can execute.
  wire::Request encode(const Command& command);
  /// Removes the object with this id, if there is one, and then adds `object`, if there is one. It checks no
  /// permission.
  void replace_object(ObjectId id, std::optional<Object> object);

 private:
  [[nodiscard]] Object with_fields(Object object, const wire::Thing& message) const;
  [[nodiscard]] Object new_object(const wire::Thing& message) const;
  /// `wanted` is empty, except for an object of the world file that others refer to.
  Change add_object(const Account& account, Object object, const ObjectId& wanted);
  Change change_object(const Account& account, const Object& old, Object object);
  Change add_edit(const Account& account, NewEdit new_edit);
  Change undo_edit(const Account& account, std::uint64_t edit);

  const LocalWorld& local_;
};

}  // namespace stillpoint::engine::server

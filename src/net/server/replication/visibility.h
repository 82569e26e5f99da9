#pragma once

#include <set>
#include <span>

#include "net/server/commands/command.h"
#include "net/server/replication/sight.h"

namespace stillpoint::engine::server {

/// Decides what an account may read. An admin sees the whole world, and a player only what the protocol would show it
/// at its `places`, and what it or its team owns.
class Visibility {
 public:
  /// The result is valid only until the world changes, and must not outlive its arguments.
  Visibility(const LocalWorld& local, const Account& account, std::span<const protocol::Pose> places);

  [[nodiscard]] bool shows(const Object& object) const;
  /// Throws `NotFound` for a hidden object, exactly as for one that does not exist.
  const Object& object(const ObjectId& id) const;  // NOLINT(modernize-use-nodiscard): it also serves as a check.
  [[nodiscard]] bool shows_player(const std::string& name, const protocol::Pose& pose) const;

  /// These two list the objects, other than players, and the edits that a player sees. They are not for admins.
  [[nodiscard]] std::set<ObjectId> objects() const;
  [[nodiscard]] std::set<std::uint64_t> edits() const;

 private:
  const LocalWorld& local_;
  const Account& account_;
  std::vector<WorldTransform> eyes_;
};

/// Returns the error for an object that is hidden or does not exist.
inline NotFound no_such_object(const ObjectId& id) {
  return NotFound("there is no object " + text_of(id) + ": it was removed, or is out of your sight");
}

}  // namespace stillpoint::engine::server

#pragma once

#include "net/server/sessions/sessions.h"

namespace stillpoint::engine::server {

/// Decides what an account may read. An admin sees the whole world, and a player only what the protocol would show it.
///
/// A player sees from wherever each of its token's names is, or would be on joining. It also sees what it owns.
class Visibility {
 public:
  /// The result is valid only until the world changes, and must not outlive its arguments.
  Visibility(const AuthoritativeWorld& authority, const Sessions& sessions, const Account& account);

  /// Throws `NotFound` for a hidden object, exactly as for one that does not exist.
  const Object& object(const ObjectId& id) const;  // NOLINT(modernize-use-nodiscard): it also serves as a check.
  [[nodiscard]] bool shows_player(const std::string& name, const protocol::Pose& pose) const;

  /// These two list the objects, other than players, and the edits that a player sees. They are not for admins.
  [[nodiscard]] std::set<ObjectId> objects() const;
  [[nodiscard]] std::set<std::uint64_t> edits() const;

 private:
  [[nodiscard]] bool shows(const Object& object) const;

  const AuthoritativeWorld& authority_;
  const Account& account_;
  std::vector<WorldTransform> eyes_;
};

}  // namespace stillpoint::engine::server

#pragma once

#include "net/server/lobby.h"

namespace stillpoint::engine::server {

/// What an account may read: all of the world for an admin, and for a player only what the protocol would show it.
///
/// A player sees from wherever each of its token's names is, or would be on joining. It also sees what it owns.
class Visibility {
 public:
  /// It is a view of one moment, and must not outlive its arguments.
  Visibility(const AuthoritativeWorld& authority, const Lobby& lobby, const Account& account);

  /// Throws `NotFound` for a hidden object, exactly as for one that does not exist.
  const Object& object(const ObjectId& id) const;  // NOLINT(modernize-use-nodiscard): it also serves as a check.
  [[nodiscard]] bool shows_player(const std::string& name, const protocol::Pose& pose) const;

  // These two list what a player sees. An admin needs no list.
  /// Players are left out.
  [[nodiscard]] std::set<ObjectId> objects() const;
  [[nodiscard]] std::set<std::uint64_t> edits() const;

 private:
  [[nodiscard]] bool shows(const Object& object) const;

  const AuthoritativeWorld& authority_;
  const Account& account_;
  std::vector<WorldTransform> eyes_;
};

}  // namespace stillpoint::engine::server

#pragma once

#include <map>
#include <set>
#include <string>

#include "net/server/commands/command.h"

namespace stillpoint::engine::server {

/// Knows who owns what, and which team each account is in. An owner is an account's name, or `team/` and a team's name.
class Ownership {
 public:
  struct Counts {
    std::int64_t objects = 0;
    std::int64_t movable = 0;
  };
  /// What one owner has on this server. The copies of other servers' objects are left out.
  struct Holdings {
    std::set<ObjectId> objects;
    std::set<ObjectId> movable;
    std::set<std::uint64_t> edits;
    std::size_t stroke_count = 0;  ///< How many of the edits are strokes or clearings.
  };

  explicit Ownership(const Rules& rules);

  void set_team(const std::string& account, const std::string& team);
  [[nodiscard]] std::string team_of(const std::string& account) const;
  /// Returns the owner of whatever an account makes, which is its team if it has one.
  [[nodiscard]] std::string owner_for(const Account& account) const;
  /// Returns whether an owner is the account itself or its team.
  [[nodiscard]] bool owns(const Account& account, const std::string& owner) const;
  /// Returns the number of accounts whose quotas an owner has.
  [[nodiscard]] std::size_t member_count(const std::string& owner) const;

  [[nodiscard]] const std::map<std::string, Holdings>& all() const { return holdings_; }
  [[nodiscard]] const Holdings& holdings_of(const std::string& owner) const;
  /// Counts an owner's objects on all servers.
  [[nodiscard]] Counts counts_of(const std::string& owner) const;
  /// What each owner has on other servers, which a cluster keeps up to date.
  std::map<std::string, Counts> elsewhere;

  /// Records that an object or an edit was added to the world or removed from it.
  void count(const Object& object, bool added);
  void count(const World::BodyEdit& edit, bool added);

 private:
  std::map<std::string, std::string> teams_;
  std::map<std::string, int> team_sizes_;  ///< By the team's name as an owner.
  std::map<std::string, Holdings> holdings_;
};

}  // namespace stillpoint::engine::server

#pragma once

#include <map>
#include <string>

#include "net/server/commands/ownership.h"
#include "net/server/rate_limiter.h"

namespace stillpoint::engine::server {

/// Enforces the world's rules on what players change: ownership, reach, quotas and the rate of changes.
///
/// Each check throws an `HttpError` if it fails. Admins are exempt from all of them.
class Permissions {
 public:
  static constexpr const char* secret_refusal = "a secret is for the game to set: leave it out";

  /// A batch of a player has at most this many edits, because each may take milliseconds.
  static constexpr std::size_t max_batch_edits = 16;

  Permissions(const World& world, const Ownership& ownership) : world_(world), ownership_(ownership) {}

  /// Counts changes against the account's rate limit.
  void check_rate(const Account& account, double changes = 1.0);
  /// Checks the size and the rate of a command, before any of it is executed.
  void check_size(const Command& command);
  void check_owner(const Account& account, const std::string& owner) const;
  /// Checks a proposal to change an object or the ground. Its target must exist.
  void check(const Command& command, const Proposal& proposal) const;
  /// `bytes` is the total size of the account's models, including the new one.
  void check_model_quota(const Account& account, std::uint64_t bytes) const;

 private:
  void check_reach(const Command& command, const Object& object) const;
  void check_reach(const Command& command, std::size_t body, std::span<const Site> sites, double radius) const;
  /// Checks an object that replaces `old`, or a new object if `old` is null.
  void check_object(const Object& object, const Object* old) const;
  void check_edit(const Command& command, const NewEdit& edit) const;

  const World& world_;
  const Ownership& ownership_;
  std::map<std::string, RateLimiter> change_rates_;
};

/// Runs a check, and returns the message of its `HttpError`, or an empty string if it passes.
std::string refusal_of(const std::function<void()>& check);

}  // namespace stillpoint::engine::server

#pragma once

#include <set>

#include "net/server/commands/command.h"
#include "net/server/rate_limiter.h"

namespace stillpoint::engine::server {

/// Tracks what each account owns, and enforces ownership, quotas and the rate limit on changes.
///
/// Each check throws an `HttpError` if it fails. Admins are exempt from ownership, quotas and the rate limit.
class Permissions {
 public:
  static constexpr std::uint64_t max_player_model_bytes = std::uint64_t{64} << 20;

  /// The objects and edits that one account owns.
  struct Holdings {
    std::set<ObjectId> objects;
    std::size_t movable_count = 0;
    std::set<std::uint64_t> edits;
    std::size_t stroke_count = 0;  ///< How many of those are strokes or clearings.
    RateLimiter change_rate{20.0, 200.0};
  };

  explicit Permissions(const World& world) : world_(world) {}

  /// Counts one change against the account's rate limit.
  void check_rate(const Account& account);
  static void check_owner(const Account& account, const std::string& owner);
  /// Returns an object that the account may change. Throws `NotFound` if there is no such object.
  [[nodiscard]] const Object& changeable_object(const Account& account, const ObjectId& id) const;
  /// Checks an object that replaces `old`, or a new object if `old` is null.
  void check_object_quota(const Account& account, const Object& object, const Object* old) const;
  /// Also throws an `Error` for a pad or a road that is invalid, whoever makes it.
  void check_edit_quota(const Account& account, const NewEdit& edit) const;
  /// `bytes` is the total size of the account's models, including the new one.
  static void check_model_quota(const Account& account, std::uint64_t bytes);

  [[nodiscard]] const Holdings& holdings_of(const std::string& owner) const;
  /// Records that an object or an edit was added to the world or removed from it.
  void count(const Object& object, bool added);
  void count(const World::BodyEdit& edit, bool added);

 private:
  const World& world_;
  std::map<std::string, Holdings> holdings_;
};

}  // namespace stillpoint::engine::server

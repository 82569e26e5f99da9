#pragma once

#include <array>
#include <mutex>
#include <unordered_map>

#include "ground/ground.h"

// A pit is a pad or a road that goes below sea level. The sea fills it only if it reaches ground that was already under
// the sea, by itself or through other pits.
namespace stillpoint::engine {

/// Returns whether any of a ground's edits may be a pit.
bool may_have_pits(const Ground& ground);

/// Remembers which pits of one snapshot the sea reaches. It is thread-safe.
class Pits {
 public:
  /// Returns whether a site that is below sea level lies in a pit that the sea does not reach.
  bool is_dry(const Ground& ground, const Site& site);
  bool is_flooded(const Ground& ground, const std::shared_ptr<const Edit>& edit);

 private:
  std::mutex mutex_;
  /// By `Ground::requires_tiles`, and then by the edit's id. An answer from coarse tiles must not serve an exact query.
  std::array<std::unordered_map<std::uint64_t, bool>, 2> flooded_;
};

/// Returns the given pits of a ground, and all others that they are joined to.
std::vector<std::shared_ptr<const Edit>> joined_pits(const Ground& ground,
                                                     std::vector<std::shared_ptr<const Edit>> edits);

}  // namespace stillpoint::engine

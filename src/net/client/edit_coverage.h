#pragma once

#include <mutex>
#include <unordered_set>

#include "net/protocol/edit_blocks.h"

namespace stillpoint::engine::client {

/// Where a client has every edit that its server has, as of one update. It is immutable.
class EditCoverage {
 public:
  /// Throws an `Error` for a message that is past the protocol's limits.
  [[nodiscard]] EditCoverage with(const wire::Coverage& message) const;

  /// Whether the client has all edits everywhere.
  [[nodiscard]] bool is_complete() const { return incomplete_blocks_.empty(); }
  /// Whether the client has all edits that reach into the ball, which is on a body of this shape.
  [[nodiscard]] bool covers(const Shape& shape, const protocol::DatumBall& ball) const;

 private:
  std::unordered_set<std::uint32_t> incomplete_blocks_;
  std::vector<protocol::DatumBall> complete_balls_;
};

/// The places for which queries have lacked edits, and which the client therefore watches. It is thread-safe.
///
/// Past the protocol's limit, a ball grows to take in the new place and none is dropped. So a query that is asked again
/// and again is answered in the end, however many places it has.
class WatchList {
 public:
  void add(const protocol::DatumBall& place);
  /// Returns the list if it has changed since the last call or, with `again`, if it is not empty.
  std::optional<wire::Watch> take(bool again);

 private:
  std::mutex mutex_;
  std::vector<protocol::DatumBall> balls_;
  bool changed_ = false;
};

}  // namespace stillpoint::engine::client

#pragma once

#include <mutex>
#include <unordered_set>

#include "net/protocol/edit_blocks.h"

namespace stillpoint::engine::client {

/// Records where a client has all of the server's edits, as of one update. It is immutable.
class EditCoverage {
 public:
  /// Returns the coverage after applying a message. Throws `Error` if the message exceeds the protocol's limits.
  [[nodiscard]] EditCoverage with(const wire::Coverage& message) const;

  /// Returns whether the client has all edits everywhere.
  [[nodiscard]] bool is_complete() const { return incomplete_blocks_.empty(); }
  /// Returns whether the client has all edits that overlap the ball, which is on a body of this shape.
  [[nodiscard]] bool covers(const Shape& shape, const protocol::DatumBall& ball) const;

 private:
  std::unordered_set<std::uint32_t> incomplete_blocks_;
  std::vector<protocol::DatumBall> complete_balls_;
};

/// The areas in which queries have lacked edits, and whose edits the client therefore subscribes to. It is thread-safe.
///
/// At the protocol's limit, balls are merged instead of dropped. A query that is repeated is therefore answered
/// eventually, however many places it covers.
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

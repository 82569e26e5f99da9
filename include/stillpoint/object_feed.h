#pragma once

#include "stillpoint/world.h"

namespace stillpoint {

/// What has happened to a world's objects. An object is in at most one list, and each list is ordered by id.
struct ObjectChanges {
  std::vector<ObjectId> added{};
  std::vector<ObjectId> changed{};  ///< Their descriptions may have changed, and they may have moved too.
  std::vector<ObjectId> moved{};    ///< Only what `World::state` returns may have changed.
  std::vector<ObjectId> removed{};
};

/// Tells a host which objects to add, update and remove in its own scene, at a cost that follows the changes instead of
/// the number of objects. It works on a client's replica too. Use a feed from one thread at a time.
class STILLPOINT_CLASS ObjectFeed {
 public:
  /// The feed keeps the world alive. Its first poll lists all of the world's objects as added.
  STILLPOINT_API explicit ObjectFeed(const World& world);
  STILLPOINT_API ~ObjectFeed();
  ObjectFeed(const ObjectFeed&) = delete;
  ObjectFeed& operator=(const ObjectFeed&) = delete;

  /// Returns the net changes since the previous poll. An object that has come and gone in that time is not listed.
  STILLPOINT_API ObjectChanges poll();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint

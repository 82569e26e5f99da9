// The C API's feeds of changed objects.

#include "stillpoint/object_feed.h"

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_object_feed {  // NOLINT(readability-identifier-naming)
  ObjectFeed feed;
  ObjectChanges changes{};  ///< Those of the most recent poll, which the caller's pointers refer to.
};

stillpoint_status stillpoint_object_feed_create(const stillpoint_world* world, stillpoint_object_feed** feed) {
  return guarded(feed, [&] { return new stillpoint_object_feed{ObjectFeed(world_of(world))}; });
}

void stillpoint_object_feed_destroy(stillpoint_object_feed* feed) { delete feed; }

stillpoint_status stillpoint_object_feed_poll(stillpoint_object_feed* feed, stillpoint_object_changes* changes) {
  return guarded(changes, [&] {
    stillpoint_object_feed& handle = *non_null(feed, "feed");
    const auto& [added, changed, moved, removed] = handle.changes = handle.feed.poll();
    const auto ids = [](const std::vector<ObjectId>& list) {
      return reinterpret_cast<const stillpoint_id*>(list.data());
    };
    return stillpoint_object_changes{0,
                                     ids(added),
                                     ids(changed),
                                     ids(moved),
                                     ids(removed),
                                     added.size(),
                                     changed.size(),
                                     moved.size(),
                                     removed.size()};
  });
}

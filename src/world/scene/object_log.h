#pragma once

#include <map>

#include "world/scene/object_id.h"

namespace stillpoint::engine {

enum class ObjectChange : std::uint8_t { added, moved, changed, removed };

/// The net change of each object since the log was last emptied. It has at most one entry for each object that existed
/// then or exists now, however long it goes unread.
struct ObjectLog {
  std::map<ObjectId, ObjectChange> entries;

  void record(const ObjectId& id, ObjectChange change) {
    const auto [entry, is_first] = entries.try_emplace(id, change);
    if (is_first) return;
    ObjectChange& net = entry->second;
    if (net == ObjectChange::added) {
      if (change == ObjectChange::removed) entries.erase(entry);
    } else if (change != ObjectChange::moved) {
      // An object that is replaced is removed and then added.
      net = change == ObjectChange::added ? ObjectChange::changed : change;
    }
  }
};

}  // namespace stillpoint::engine

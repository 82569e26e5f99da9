#pragma once

#include "ground/file/document.h"
#include "net/storage/asset_store.h"
#include "world/scene/world.h"

// Keeps a saved world in step with the `[[object]]` entries of its world file, without undoing what happened in play.
//
// The table `seeds` has a row for each entry that was ever added: the object's id, and a digest of each group of the
// entry's keys. At each start the file's entries are paired with those rows by their contents, never by their place in
// the file, and only the groups that differ are applied to the saved object.
namespace stillpoint::engine::store {

/// A difference between the world file's objects and the saved ones. It is saved together with its row of the table
/// `seeds`.
struct SeedChange {
  enum class Kind : std::uint8_t { add, change, remove };

  Kind kind = Kind::add;
  std::string key;          ///< The key of the row.
  std::string record;       ///< The row's value is the object's id and then this. A removal deletes the row.
  Object object;            ///< The object as the file has it, with the id of the saved object if there is one.
  std::uint32_t parts = 0;  ///< For a change, this has a bit for each group of keys that differs.
};

/// A saved world that is being opened.
struct OpenedWorld {
  const World& world;
  RowWriter& storage;
  AssetStore& assets;
  /// Reports what has become of an object of the file, and why. A warning is for something that the user may not want.
  std::function<void(bool is_warning, std::string_view event, const std::string& name, const ObjectId& id,
                     std::string_view reason)>
      report;
};

/// Returns what must be added, changed and removed. `objects` are what the entries of `document` describe, in their
/// order. A row that changes while its object does not is passed straight to the storage.
///
/// The saved objects must already have been restored. `same_file` says whether the world was last served from a file
/// with the same name and ground. If not, a missing entry does not mean that anyone took the entry out, so no object is
/// removed.
std::vector<SeedChange> compare_file_objects(const OpenedWorld& local, bool same_file, world_file::Document& document,
                                             std::vector<Object> objects);

/// Returns `saved` with the properties of `listed` that belong to the groups of keys in `parts`, a `SeedChange::parts`.
Object with_file_changes(Object saved, const Object& listed, std::uint32_t parts);

}  // namespace stillpoint::engine::store

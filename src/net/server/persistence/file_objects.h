#pragma once

#include "ground/file/document.h"
#include "net/server/local_world.h"

// Keeps a saved world in step with the `[[object]]` entries of its world file, without undoing what happened in play.
//
// The table `seeds` has a row for each entry that was ever added: the object's id, and a digest of each group of the
// entry's keys. At each start the file's entries are paired with those rows by their contents, never by their place in
// the file, and only the groups that differ are applied to the saved object.
namespace stillpoint::engine::server {

/// Returns what must be added, changed and removed. `objects` are what the entries of `document` describe, in their
/// order. A row that changes while its object does not is passed straight to the storage.
///
/// The saved objects must already have been restored. `same_file` says whether the world was last served from a file
/// with the same name and ground. If not, a missing entry does not mean that anyone took the entry out, so no object is
/// removed.
std::vector<Storage::SeedChange> compare_file_objects(const LocalWorld& local, bool same_file,
                                                      world_file::Document& document, std::vector<Object> objects);

/// Returns `saved` with the properties of `listed` that belong to the groups of keys in `parts`, a `SeedChange::parts`.
Object with_file_changes(Object saved, const Object& listed, std::uint32_t parts);

}  // namespace stillpoint::engine::server

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/space/attitude.h"
#include "ground/lod/eye.h"
#include "ground/viewpoint.h"
#include "world/scene/models.h"
#include "world/scene/objects.h"
#include "world/scene/rules.h"

namespace stillpoint::engine {

/// The state of a world: its bodies, objects and edits at their true positions. It knows nothing of cameras or drawing,
/// and does no locking.
struct World {
  std::vector<Body> bodies;  ///< There is always at least one.
  std::vector<Viewpoint> viewpoints;
  Objects objects;
  Models models;
  Rules rules;
  WorldTime time{};

  struct BodyEdit {
    std::size_t body = 0;
    std::shared_ptr<const Edit> edit;
    std::string owner;  ///< On a server, the account that may undo the edit.
  };
  std::map<std::uint64_t, BodyEdit> edits;  ///< The key is the edit's sequence number.
  std::uint64_t last_edit = 0;
  std::uint64_t fixed_edits = 0;  ///< Edits up to this sequence number cannot be undone.
  std::uint64_t edit_changes =
      0;  ///< Counts edits, undos, clearings of objects, and changes to a client's elevation tiles.
  /// The observer is called after each edit is made or undone.
  std::function<void(const BodyEdit&, bool made)> edit_observer;

  std::map<ObjectId, BodyEdit> object_clearings;

  [[nodiscard]] Ephemeris ephemeris() const { return {bodies, time}; }

  /// Adds a pad or a road on top of a body's earlier edits, and returns its sequence number. The body gets a new
  /// `Ground` snapshot.
  std::uint64_t flatten(std::size_t body, Flatten flatten, std::string owner = {});
  /// Does the same for any kind of edit. For a stroke of a brush, the result also says what it moved.
  Stroke edit(std::size_t body, EditRequest request, std::string owner = {});
  /// Adds an edit that already has its sequence number. Throws if that number is taken.
  void restore(const BodyEdit& edit);
  /// Removes an edit, and returns the index of its body. Later edits keep the heights that they were given. Throws if
  /// the edit is unknown or cannot be undone.
  std::size_t undo(std::uint64_t edit);

  /// A fixed object clears the scatter that would grow through it. These bring that up to date for one object, which
  /// may have been removed, and for all of them.
  void clear_scatter_under(const ObjectId& id);
  void clear_scatter_under_objects();

  /// For an unknown name, both throw an error that lists the known names.
  [[nodiscard]] std::size_t find_body(std::string_view name) const;
  [[nodiscard]] const Viewpoint& find_viewpoint(std::string_view name) const;

  /// Returns the files that were read for the models, pictures and elevation layers.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  /// Returns a hash of the world format and of every body's ground.
  [[nodiscard]] std::uint64_t ground_hash() const;
};

}  // namespace stillpoint::engine

#pragma once

#include "net/storage/store.h"
#include "world/scene/world.h"

// Saves and loads a world that has no server, in the format that a server uses. docs/saves.md describes both.
namespace stillpoint::engine::store {

/// In a saved world, the numbers up to this are for the edits of the world file. No file has so many, so a saved edit
/// keeps its number however the file changes.
inline constexpr std::uint64_t reserved_file_edits = 10'000'000;

/// Starts the name of an owner that is a team, and the key of the fact that gives an account's team.
inline constexpr std::string_view team_prefix = "team/";
inline constexpr std::string_view world_path_fact = "world_path";
// The keys of facts that only `save_world` writes.
inline constexpr std::string_view world_text_fact = "world_text";
inline constexpr std::string_view undone_edits_fact = "undone_file_edits";

/// Compares two names of world files without their folders and ".toml", which a server leaves out.
bool names_same_file(const std::string& first, const std::string& second);
/// Records which world file, ground and bodies a saved world is for.
void put_world_facts(RowWriter& storage, const World& world, const std::string& name, const std::string& ground_hash);
/// Throws an `Error`, which calls the store `name`, if the world has the saved bodies in another order.
void check_body_order(Store& store, const World& world, const std::string& name);

/// The rows of a loaded world that the world itself does not hold: the records of the file's objects, the teams, and
/// the models that have no file.
struct LoadedRows {
  Rows rows;

  /// Decodes the models in the rows, and makes their hashes stand for them.
  void keep_models(Models& models) const;
  /// Returns whether an object was made from an entry of the world file.
  [[nodiscard]] bool has_seed(const ObjectId& id) const;
};

/// The world file that a world was read from.
struct WorldOrigin {
  std::string name;  ///< As the user gave it.
  std::string path;  ///< Where the files that it refers to are found.
  std::string text;
};

/// Returns the whole of a saved world. `file_bodies` are the bodies as the file has them, and `loaded` is null unless
/// the world was loaded. Throws an `Error` if the file of an object's model can no longer be read.
Rows saved_rows(const World& world, const WorldOrigin& origin, const std::vector<Body>& file_bodies,
                const LoadedRows* loaded);
/// Replaces the world in a file, which may be new, in one transaction. A server's tokens stay. Throws an `Error`, and
/// changes nothing, if the file is no saved world or a server is using it.
void write_saved_world(const std::filesystem::path& path, Rows rows);

/// Reads one state of a saved world, even while a server is writing to it.
class SavedWorld {
 public:
  explicit SavedWorld(const std::filesystem::path& path);

  /// Returns the world file that it was saved from. A server records no text.
  [[nodiscard]] WorldOrigin origin();
  /// Applies the saved state to a world that has just been read from `origin`, and that has no `Simulation` yet.
  std::shared_ptr<const LoadedRows> restore(World& world, const WorldOrigin& origin, bool accept_new_ground);

 private:
  std::string name_;
  Store store_;
};

}  // namespace stillpoint::engine::store

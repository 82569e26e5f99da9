#pragma once

#include "net/server/assets/elevations.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::server {

/// Converts between the world in memory and the rows of a saved world: it restores rows that a `Storage` has read, and
/// passes each change of the world to that storage. It also keeps each player's last pose.
class WorldPersistence {
 public:
  /// Changes of pose alone are saved at this interval, which is 5 seconds.
  static constexpr std::uint64_t ticks_between_saves = 100;

  /// Takes the world file's objects out of the world, because the saved world decides which of them exist.
  explicit WorldPersistence(const LocalWorld& local);

  /// Throws an `Error` if the saved world was made for another ground, or for another order of the bodies.
  void check_ground() const;
  /// Applies a saved row to the world, or its deletion if there is no value. The storage is not notified of the changes
  /// that result.
  void restore(store::Table table, std::string_view key, std::optional<std::string_view> value);
  /// Says whether this server simulates an object, only stores it, or has a copy of what another server stores.
  enum class Role : std::uint8_t { simulated, stored, copy };
  /// Adds or replaces a saved object.
  void restore(const wire::Thing& message, Role role);
  /// Saves the world file's facts, publishes the files that clients fetch, and returns how the file's objects differ
  /// from the saved ones. Call it once, after the saved rows are restored.
  std::vector<SeedChange> reconcile_world_file();
  /// Returns the command that applies one of those differences.
  Command command_for(const SeedChange& seed);

  void on_object_changed(const Object& object, Objects::Change change);
  void on_edit_changed(const World::BodyEdit& edit, bool added);
  void save_team(const std::string& account, const std::string& team);
  void save_pose(const std::string& player, const protocol::Pose& pose);

  /// Returns the last saved pose of each player, by name.
  [[nodiscard]] const std::map<std::string, protocol::Pose>& saved_poses() const { return saved_poses_; }
  /// Returns the hash of the ground that the world file describes, without later edits.
  [[nodiscard]] const std::string& ground_hash() const { return ground_hash_; }
  /// Returns the hash by which clients fetch their version of the world file.
  [[nodiscard]] const std::string& client_file_hash() const { return client_file_hash_; }

 private:
  void restore_row(store::Table table, const std::string& key, std::optional<std::string_view> value);

  const LocalWorld& local_;
  std::string ground_hash_;
  std::string client_file_hash_;
  std::map<std::string, protocol::Pose> saved_poses_;
  std::vector<Object> file_objects_;  ///< The world file's objects, until `reconcile_world_file` takes them.
  bool restoring_ = false;
};

}  // namespace stillpoint::engine::server

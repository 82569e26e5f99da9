#pragma once

#include <future>

#include "net/client/connection.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::client {

/// Keeps a world's edits equal to a set of edits from a server.
class EditMirror {
 public:
  /// Undoes the edits that are gone, and applies the new ones. Throws `Error` if an edit is invalid.
  void sync(World& world, const Edits& edits);

 private:
  Edits applied_;
};

/// Keeps a `World` in step with a connection: its edits, its elevation tiles, its clock, and the nearby objects and
/// their models. Moving objects are kinematic in that world, so only the server's physics moves them. The mirror must
/// not outlive the connection, the world or the simulation.
class Mirror {
 public:
  /// If `decode_models` is true, an object gets its model once that has been downloaded and decoded. Otherwise, it has
  /// only the model's hash.
  Mirror(Connection& connection, World& world, Simulation& simulation, bool decode_models);

  /// Call this before advancing the simulation by `seconds`. The models nearest to `eye` are downloaded first. If the
  /// server has sent something invalid, this ends the connection.
  void sync(const protocol::Pose& eye, double seconds);

 private:
  /// Tracks the world's copy of one of the server's objects.
  struct LocalCopy {
    std::uint64_t revision = 0;  ///< The revision of the remote object that the copy was made from.
    bool has_model = false;
    std::uint64_t pass = 0;  ///< The last pass in which the replica still had the object.
  };

  void sync_objects(double seconds);
  void sync_models(const protocol::Pose& eye);
  /// Returns null if the model is not decoded yet, is invalid, or is too large at the object's scale.
  [[nodiscard]] std::shared_ptr<const Model> model_of(const Object& object) const;

  Connection& connection_;
  World& world_;
  Simulation& simulation_;
  bool decode_models_;
  EditMirror edits_;
  std::uint64_t edit_changes_ = 0;
  std::map<ObjectId, LocalCopy> copies_;
  std::uint64_t pass_ = 0;
  std::map<std::string, std::shared_future<std::shared_ptr<const Model>>> models_;
  Clock::time_point models_due_;
};

}  // namespace stillpoint::engine::client

#pragma once

#include <future>

#include "net/client/connection.h"
#include "net/client/prediction.h"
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
/// their models. Moving objects are kinematic in that world, so only the server's physics moves them, except for a
/// vehicle that the client drives. The world's clock is the instant that is shown, a little behind the server's. The
/// mirror must not outlive the connection, the world or the simulation.
class Mirror {
 public:
  /// If `decode_models` is true, an object gets its model once that has been downloaded and decoded. Otherwise, it has
  /// only the model's hash.
  Mirror(Connection& connection, World& world, Simulation& simulation, bool decode_models);

  /// Call this before advancing the simulation by `seconds`. The models nearest to `eye` are downloaded first. If the
  /// server has sent something invalid, this ends the connection.
  /// `walker` is the client's own, if it has one. It stays on whatever carries it, and takes the server's pushes.
  void sync(const protocol::Pose& eye, double seconds, const ObjectId& walker);
  /// Call this after advancing the simulation.
  void finish();

  /// Returns where the server has put the player, as of the world's time. Call it after `sync`.
  protocol::Pose placement(const Event& event);
  /// Returns where the walker is on the moving object that carries it, or no ride.
  protocol::Ride ride_of(const ObjectId& walker);
  /// Returns the pose of a place on a carrier, or nothing if the world lacks the carrier.
  [[nodiscard]] std::optional<protocol::Pose> pose_on(const protocol::Ride& ride) const;

 private:
  /// Tracks the world's copy of one of the server's objects.
  struct LocalCopy {
    std::uint64_t revision = 0;  ///< The revision of the remote object that the copy was made from.
    bool has_model = false;
    bool predicted = false;
    std::uint64_t pass = 0;  ///< The last pass in which the replica still had the object.
  };

  /// Slews the world's clock toward the instant to show, and returns by how many seconds it has moved it.
  double sync_clock(double seconds);
  [[nodiscard]] Motion motion_of(const RemoteObject& remote, WorldTime time, int depth = 0) const;
  /// Returns a motion at the world's time, with the velocities that bring it to where it is after the coming steps.
  [[nodiscard]] Motion gliding_motion(const RemoteObject& remote) const;
  void add_copy(const RemoteObject& remote, std::shared_ptr<const Model> model, bool predicted);
  void move_copy(const RemoteObject& remote, const Object& local);
  void sync_objects();
  /// Calls `sync_objects` while the walker keeps its place on its carrier, or its orbit.
  void sync_around(const ObjectId& walker, double clock_shift);
  void sync_models(const protocol::Pose& eye);
  /// Returns null if the model is not decoded yet, is invalid, or is too large at the object's scale.
  [[nodiscard]] std::shared_ptr<const Model> model_of(const Object& object) const;

  Connection& connection_;
  World& world_;
  Simulation& simulation_;
  bool decode_models_;
  Prediction prediction_{connection_, world_, simulation_};
  double stepped_seconds_ = 0.0;                             ///< The length of the coming steps.
  ObjectId carrier_;                                         ///< What carries the walker.
  std::vector<std::pair<ObjectId, protocol::Ride>> aboard_;  ///< What rides on the predicted vehicle.
  EditMirror edits_;
  std::uint64_t edit_changes_ = 0;
  std::map<ObjectId, LocalCopy> copies_;
  std::uint64_t pass_ = 0;
  std::map<std::string, std::shared_future<std::shared_ptr<const Model>>> models_;
  Clock::time_point models_due_;
};

}  // namespace stillpoint::engine::client

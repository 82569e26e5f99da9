#pragma once

#include <future>

#include "net/client/connection.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::client {

/// Keeps a world's edits those that a server has told of.
class EditMirror {
 public:
  /// Throws an `Error` for an edit that is past its limits.
  void follow(World& world, const Edits& edits);

 private:
  Edits made_;
};

/// Keeps a world in step with a connection: its edits, its elevation tiles, its clock, and the things near, with their
/// models. Those that move are kinematic here, so that only the server's physics moves them. It must not outlive what
/// it is given.
class Mirror {
 public:
  /// With `decodes`, an object is given its model once that has come; otherwise only the model's hash.
  Mirror(Connection& connection, World& world, Simulation& simulation, bool decodes);

  /// Before `seconds` of the world's own physics. Models come nearest to `eye` first. If the server has sent something
  /// impossible, the connection ends.
  void follow(const protocol::Pose& eye, double seconds);

 private:
  struct Copy {
    std::uint64_t revision = 0;
    bool has_model = false;
    std::uint64_t round = 0;
  };

  void follow_things(double seconds);
  void follow_models(const protocol::Pose& eye);
  [[nodiscard]] std::shared_ptr<const Model> model_of(const Object& object) const;

  Connection& connection_;
  World& world_;
  Simulation& simulation_;
  bool decodes_;
  EditMirror edits_;
  std::uint64_t edit_changes_ = 0;
  std::map<ObjectId, Copy> copies_;
  std::uint64_t round_ = 0;
  std::map<std::string, std::shared_future<std::shared_ptr<const Model>>> models_;
  Clock::time_point models_due_;
};

}  // namespace stillpoint::engine::client

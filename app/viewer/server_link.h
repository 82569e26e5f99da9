#pragma once

#include "graphics/scene/world_transform.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::viewer {

/// A session's connection to a server. In a shared world, the session sends each change as a request, and sees the
/// result when the server replicates it. This is an interface so that the viewer builds without networking; online.cpp
/// implements it.
class ServerLink {
 public:
  /// What the server has sent since the last frame.
  struct Update {
    std::optional<Viewpoint> place;  ///< Where the server has moved the eye to, if it has.
    bool corrected = false;          ///< Whether that is a small correction, and not a teleport.
    ObjectId vehicle{};              ///< Where the player has a seat, if anywhere.
    bool drives = false;
    std::vector<std::string> messages;
  };

  virtual ~ServerLink() = default;
  /// Gives the link the world to replicate into. The link must not outlive either argument.
  virtual void attach(World& world, Simulation& simulation) = 0;
  /// Sends the eye's position and brings the world up to date. Call it before each frame's physics.
  virtual Update exchange(const WorldTransform& transform, const ObjectId& walker, double seconds) = 0;
  /// Call it after each frame's physics.
  virtual void finish_frame() = 0;

  /// Asks for the driver's seat of a vehicle or, if that is taken, for a passenger's.
  virtual void take_seat(const ObjectId& vehicle) = 0;
  virtual void alight() = 0;
  /// Describes the connection, for the status panel.
  [[nodiscard]] virtual std::string status() const = 0;

  virtual void travel(const Viewpoint& viewpoint) = 0;
  /// If the object has a model, only the model's path is sent, and the server loads it.
  virtual void add(const Object& object) = 0;
  virtual void remove(const ObjectId& id) = 0;
  virtual void edit(std::size_t body, const EditRequest& request) = 0;
  /// Ends the group of changes that one `undo` reverts.
  virtual void end_step() = 0;
  /// Undoes this session's latest remaining group of edits and added objects. Throws `Error` if there is none.
  virtual void undo() = 0;
};

}  // namespace stillpoint::engine::viewer

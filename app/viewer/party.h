#pragma once

#include "graphics/scene/world_transform.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::viewer {

/// The server and the other players, to a session that shares its world. What the session would do itself, it asks for.
class Party {
 public:
  struct News {
    std::optional<Viewpoint> place;  ///< Where the eye is to be.
    bool corrected = false;          ///< Whether that is only a little way back.
    std::vector<std::string> messages;
  };

  virtual ~Party() = default;
  /// It must not outlive them.
  virtual void attach(World& world, Simulation& simulation) = 0;
  /// Before the physics of a frame: tells where the eye is, and brings the world up to date.
  virtual News exchange(const WorldTransform& transform, double seconds) = 0;
  [[nodiscard]] virtual std::string status() const = 0;

  virtual void travel(const Viewpoint& viewpoint) = 0;
  /// A model that it has is only named.
  virtual void add(const Object& object) = 0;
  virtual void remove(const ObjectId& id) = 0;
  virtual void flatten(std::size_t body, const Flatten& flatten) = 0;
  /// The last of this session's that is left.
  virtual void undo() = 0;
};

}  // namespace stillpoint::engine::viewer

#pragma once

#include "graphics/scene/draw_list.h"
#include "graphics/scene/world_transform.h"

namespace stillpoint::engine {

/// Thorne's just-in-time placement. An object is in the display system only while it is in range, which means about a
/// pixel wide or more. Its coordinates there are relative to the eye, so they are as small as they can be. The octree
/// stores the largest object in each cell, so objects that are out of range cost nothing.
class Placement {
 public:
  Placement();

  /// Gives the motion at which to draw an object that is not fixed.
  std::function<Motion(const ObjectId&)> shown_motion;

  /// Adds batches for the objects in range of `list.eye`, except for the object `hidden`.
  void place(const World& world, const WorldTransform& transform, const ObjectId& hidden, DrawList& list) const;

 private:
  /// A model that is drawn for an object, placed on the object's axes.
  struct Piece {
    const std::shared_ptr<const Model>& model;
    glm::dvec3 center;
    glm::dquat rotation;
    glm::dvec3 scale;
    glm::vec3 color;
  };
  /// Calls `visit(piece)` with an object's own model, or else with one for each piece of its shape and for its wheels.
  template <class Visit>
  void for_each_model(const Object& object, const Visit& visit) const;

  std::shared_ptr<const Model> sphere_;
  std::shared_ptr<const Model> box_;
  std::shared_ptr<const Model> cylinder_;
};

}  // namespace stillpoint::engine

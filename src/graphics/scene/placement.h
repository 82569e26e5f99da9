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

  /// Adds batches for the objects in range of `list.eye`, except for the object `hidden`.
  void place(const World& world, const WorldTransform& transform, const ObjectId& hidden, DrawList& list) const;

 private:
  std::shared_ptr<const Model> sphere_;
  std::shared_ptr<const Model> box_;
  std::shared_ptr<const Model> tube_;
};

}  // namespace stillpoint::engine

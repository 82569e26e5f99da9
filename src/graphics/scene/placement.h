#pragma once

#include "graphics/scene/draw_list.h"
#include "graphics/scene/world_transform.h"

namespace stillpoint::engine {

/// Thorne's just-in-time placement. An object is in the display system only while it is in range, which is as long as
/// it is over a pixel wide, and there its coordinates are from the eye: the smallest that it can have. The octree
/// knows the largest object of each cell, so those out of range cost nothing.
class Placement {
 public:
  Placement();

  /// Adds the objects to a list that has its eye. `unseen` is the eye's own body, if it has one.
  void place(const World& world, const WorldTransform& transform, const ObjectId& unseen, DrawList& list) const;

 private:
  std::shared_ptr<const Model> sphere_;
  std::shared_ptr<const Model> box_;
  std::shared_ptr<const Model> tube_;
};

}  // namespace stillpoint::engine

#pragma once

#include "lod/terrain_lod.h"
#include "view/draw_list.h"
#include "view/world_transform.h"

namespace stillpoint::engine {

Setting setting_of(const Body& body);

/// The display system for one eye on one body. It reads the object system once, and never writes to it.
class Display {
 public:
  Display(const Body& body, Executor& executor, const LodOptions& options = {});

  /// Takes on the body's ground after an edit.
  void follow(const Ground& ground) { terrain_.follow(ground); }

  WorldTransform& transform() { return transform_; }

  /// The next frame of a moving picture, `seconds` after the last. It never waits for terrain.
  DrawList frame(const Lens& lens, const glm::dvec3& sun, double seconds);

  /// A still, with all the terrain that it needs.
  DrawList still(const Lens& lens, const glm::dvec3& sun);

 private:
  Setting setting_;
  WorldTransform transform_;
  TerrainLod terrain_;
};

}  // namespace stillpoint::engine

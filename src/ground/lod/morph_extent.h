#pragma once

#include "ground/lod/frustum.h"
#include "ground/mesh/patch.h"

namespace stillpoint::engine {

/// Bounds how far a mesh's vertices move during their morph, in blocks of 4 by 4 quads. It lets a morph be slowed until
/// it cannot be seen.
class MorphExtent {
 public:
  explicit MorphExtent(const PatchMesh& mesh);

  /// Returns a bound on the screen speed of the visible vertices at `morph`, in pixels per whole morph. The bound holds
  /// for any eye within `uncertainty` meters of `eye`.
  [[nodiscard]] double pixels(const PatchMesh& mesh, double morph, const Eye& eye, const Frustum& frustum,
                              double uncertainty) const;

 private:
  static constexpr int block = 4;
  static constexpr int blocks = mesh_steps / block;

  struct Block {
    float travel = 0.0F;  ///< The longest distance that a vertex moves.
    float radius = 0.0F;  ///< The bounding radius about the middle vertex, throughout the morph.
  };
  std::array<Block, std::size_t{blocks} * blocks> blocks_;
};

}  // namespace stillpoint::engine

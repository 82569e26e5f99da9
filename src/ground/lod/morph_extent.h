#pragma once

#include "ground/lod/frustum.h"
#include "ground/mesh/patch.h"

namespace stillpoint::engine {

/// How far a mesh's vertices travel in their morph, by blocks of four by four quads.
class MorphExtent {
 public:
  explicit MorphExtent(const PatchMesh& mesh);

  /// No vertex that the eye sees would cross more pixels than this in a whole morph, at the pace that it has at
  /// `morph`. That holds for any eye within `doubt` meters of this one.
  [[nodiscard]] double pixels(const PatchMesh& mesh, double morph, const Eye& eye, const Frustum& frustum,
                              double doubt) const;

 private:
  static constexpr int block = 4;
  static constexpr int blocks = mesh_steps / block;

  struct Block {
    float travel = 0.0F;
    float radius = 0.0F;  ///< Around its middle vertex, of all of the morph.
  };
  std::array<Block, std::size_t{blocks} * blocks> blocks_;
};

}  // namespace stillpoint::engine

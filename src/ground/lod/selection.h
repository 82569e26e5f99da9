#pragma once

#include <memory>
#include <vector>

#include "ground/lod/bintree_mesh.h"
#include "ground/lod/box.h"
#include "ground/lod/stitch.h"

namespace stillpoint::engine {

struct DrawnPatch {
  std::shared_ptr<const PatchMesh> mesh;
  Stitch stitch;
  /// Its own, or an ancestor's while it has none.
  std::shared_ptr<const PatchTile> tile;
  /// The next ancestor's, which its shading morphs from. The same for a root.
  std::shared_ptr<const PatchTile> coarser_tile;
  float tile_morph = 1.0F;
  Box box;               ///< Around the mesh.
  double highest = 0.0;  ///< Of its vertices.
  /// While the patch is plainly too coarse for the view, how many meters it may be off the ground. Otherwise zero.
  double lag = 0.0;
};

/// A patch that is out of view, and may throw a shadow into it.
struct HiddenPatch {
  std::shared_ptr<const PatchMesh> mesh;
  Box box;
};

/// The patches that one view needs, nearest first; or a bintree, whose triangles are then what is counted as culled.
struct Selection {
  std::vector<DrawnPatch> patches;
  std::vector<HiddenPatch> hidden;
  std::size_t triangles = 0;
  int culled_horizon = 0;
  int culled_view = 0;
  /// Whether more frames from the same eye would change nothing.
  bool settled = false;
  /// The worst error in view over the allowed error, while finer patches are on their way. It is 1 once they are all
  /// in.
  double coarseness = 1.0;
  /// Above 1 where the memory budget forced a coarser view: the factor on the allowed error.
  double relaxed = 1.0;
  std::shared_ptr<const BintreeMesh> bintree;
};

}  // namespace stillpoint::engine

#pragma once

#include <memory>
#include <vector>

#include "ground/lod/bintree_mesh.h"
#include "ground/lod/box.h"
#include "ground/lod/stitch.h"

namespace stillpoint::engine {

/// A patch to draw, with everything that a renderer needs for one frame.
struct DrawnPatch {
  std::shared_ptr<const PatchMesh> mesh;
  Stitch stitch;
  /// The patch's own tile, or its nearest ancestor's until its own is built.
  std::shared_ptr<const PatchTile> tile;
  /// The tile of the next ancestor, from which the shading morphs. For a root, it is the same as `tile`.
  std::shared_ptr<const PatchTile> coarser_tile;
  float tile_morph = 1.0F;
  Box box;               ///< The bounding box of the mesh.
  double highest = 0.0;  ///< The height of the highest vertex.
  /// The patch's error in meters while it is visibly too coarse for the view, and zero otherwise.
  double lag = 0.0;
};

/// A patch that is out of view, but may cast a shadow into the view.
struct HiddenPatch {
  std::shared_ptr<const PatchMesh> mesh;
  Box box;
};

/// The ground to draw for one view: either patches, nearest first, or a bintree. For a bintree, the `culled` counts are
/// of triangles.
struct Selection {
  std::vector<DrawnPatch> patches;
  std::vector<HiddenPatch> hidden;
  std::size_t triangles = 0;
  int culled_horizon = 0;
  int culled_view = 0;
  /// Whether more frames from the same eye would change nothing.
  bool settled = false;
  /// The largest error in view divided by the allowed error, while finer patches are being built. It is 1 once all of
  /// them have arrived.
  double coarseness = 1.0;
  /// The factor on the allowed error. It is above 1 if the memory budget has forced a coarser view.
  double relaxed = 1.0;
  std::shared_ptr<const BintreeMesh> bintree;
};

}  // namespace stillpoint::engine

#pragma once

#include "api/ground/host_space.h"
#include "ground/lod/eye.h"
#include "ground/lod/selection.h"
#include "stillpoint/view.h"

// Converts the engine's patches to the arrays and matrices that a `View` gives to the host.
namespace stillpoint {

inline Float3 to_floats(const glm::vec3& vector) { return {vector.x, vector.y, vector.z}; }

/// Converts a camera. Throws `Error` if one of its fields is out of range.
engine::Eye eye_of(const Camera& camera);

MeshData mesh_data(const engine::PatchMesh& mesh, const HostSpace& space);
TileData tile_data(const engine::Shape& shape, const engine::PatchTile& tile, const HostSpace& space);

/// Returns a patch's draw parameters. The caller must set the ids of the mesh and the tiles.
PatchDraw patch_draw(const engine::DrawnPatch& patch, const engine::Position& eye, const HostSpace& space);

/// Sets the frame's eye position and its two rotations.
void place_eye(const Camera& camera, const HostSpace& space, ViewFrame& frame);

}  // namespace stillpoint

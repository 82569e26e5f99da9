#pragma once

#include "api/ground/host_space.h"
#include "ground/lod/eye.h"
#include "ground/lod/selection.h"
#include "stillpoint/view.h"

// Patches as a host takes them.
namespace stillpoint {

inline Float3 floats(const glm::vec3& vector) { return {vector.x, vector.y, vector.z}; }

/// Throws for a number past its limit.
engine::Eye eye_of(const Camera& camera);

MeshData mesh_data(const engine::PatchMesh& mesh, const HostSpace& space);
TileData tile_data(const engine::Shape& shape, const engine::PatchTile& tile, const HostSpace& space);

/// All but its ids.
PatchDraw patch_draw(const engine::DrawnPatch& patch, const engine::Position& eye, const HostSpace& space);

/// Sets the frame's eye and rotations.
void place_eye(const Camera& camera, const HostSpace& space, ViewFrame& frame);

}  // namespace stillpoint

#pragma once

#include "ground/drawing/scatter_groups.h"
#include "stillpoint/scenery.h"

// The meshes of a `Scenery`. Those of the scatter have their `ScatterMeshId`s as numbers, and these two come next.
namespace stillpoint {

inline constexpr int patch_mesh = engine::ScatterMeshId::count;
inline constexpr int sky_mesh = patch_mesh + 1;

/// Packs a group's instances as scatter_vertex.glsl reads them.
SceneryDraw scenery_draw(const engine::ScatterMeshGroup& group);

}  // namespace stillpoint

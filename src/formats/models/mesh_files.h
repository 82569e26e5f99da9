#pragma once

#include <filesystem>

#include "ground/lod/weld.h"

namespace stillpoint::engine {

/// Positions alone, in meters in the body's frame, with 6 decimals.
void write_obj(const WeldedMesh& mesh, const std::filesystem::path& path);

/// With normals and colors. glTF is y-up, so the body's (x, y, z) is stored as (x, z, -y). Its floats are relative to
/// `origin`, which is the node's translation: put that where precision matters. The mesh is not empty.
void write_glb(const WeldedMesh& mesh, const Position& origin, const std::filesystem::path& path);

/// Whether a file that begins with these bytes was written by the function above for its format.
bool is_terrain_obj(std::string_view start);
bool is_terrain_glb(std::string_view start);

}  // namespace stillpoint::engine

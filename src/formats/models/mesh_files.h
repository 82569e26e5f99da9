#pragma once

#include <filesystem>

#include "ground/lod/weld.h"

// Writes a welded terrain mesh to a file, atomically.
namespace stillpoint::engine {

/// Writes a Wavefront OBJ file with positions and faces only. Positions are in meters in the body's frame, with 6
/// decimals.
void write_obj(const WeldedMesh& mesh, const std::filesystem::path& path);

/// Writes a binary glTF file with normals and colors. glTF has y up, so the body's (x, y, z) is stored as (x, z, -y).
/// Vertices are floats relative to `origin`, which becomes the node's translation, so put `origin` where precision
/// matters. The mesh must not be empty.
void write_glb(const WeldedMesh& mesh, const Position& origin, const std::filesystem::path& path);

/// Whether a file that begins with these bytes was written by the function above for its format.
bool is_terrain_obj(std::string_view start);
bool is_terrain_glb(std::string_view start);

}  // namespace stillpoint::engine

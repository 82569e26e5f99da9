#include "api/ground/patch_data.h"

#include <algorithm>
#include <tuple>

#include "base/checks.h"
#include "ground/lod/weld.h"
#include "stillpoint/stillpoint.h"

namespace stillpoint {
namespace {

using engine::mesh_side;
using engine::mesh_steps;
using engine::tile_side;

static_assert(patch_vertices == mesh_side && patch_texels == tile_side);
static_assert(patch_vertices == STILLPOINT_PATCH_VERTICES && patch_texels == STILLPOINT_PATCH_TEXELS);

/// Splits a position into whole multiples of 256 m and the remaining 24 bits. A float holds either part exactly, and
/// also the difference of two such parts. A shader's (high - eye_high) + (low - eye_low) is therefore rounded only
/// once, and gives the same result in every patch.
std::pair<Float3, Float3> split_high_low(const engine::Position& position, const HostSpace& space) {
  constexpr std::int64_t mask = (1 << 24) - 1;
  const engine::Position low{position.x & mask, position.y & mask, position.z & mask};
  return {to_floats(space.host_from_local * (position - low)),
          to_floats(space.host_from_local * (low - engine::Position{}))};
}

/// Returns the middle vertex, which a mesh's float positions are relative to.
const engine::Position& anchor_of(const engine::PatchMesh& mesh) { return mesh.vertices[mesh.vertices.size() / 2]; }

/// Returns the transform from a mesh's axes to the host's scene.
glm::dmat3 scene_from_mesh(const HostSpace& space) {
  return space.host_from_frame * glm::transpose(space.host_from_local) * space.scale;
}

/// Returns the texture coordinates of a patch within a tile, which may be an ancestor's. The id is left unset.
TileWindow window_of(const engine::Cell& cell, const engine::PatchTile& tile) {
  const glm::dvec3 texels = engine::tile_window(cell, tile.cell);
  const glm::vec3 window = glm::dvec3(texels.x + 0.5, texels.y + 0.5, texels.z / mesh_steps) / double{tile_side};
  return {0, window.x, window.y, window.z};
}

}  // namespace

engine::Eye eye_of(const Camera& camera) {
  const glm::dmat3 axes = glm::mat3_cast(engine::check_rotation("the camera's rotation", to_engine(camera.rotation)));
  engine::check_length("the camera's position", to_engine(camera.position) - engine::Position{}, 1e14);
  for (const int side : {camera.width, camera.height})
    engine::check_range("a side of the picture", side, 1, engine::Lens::max_side);
  const double fov = engine::check_range("the field of view", camera.fov, engine::min_fov, engine::max_fov);
  return {to_engine(camera.position), {axes[0], axes[2], -axes[1]}, {fov, camera.width, camera.height}};
}

MeshData mesh_data(const engine::PatchMesh& mesh, const HostSpace& space) {
  MeshData data;
  for (int k = 0; k < mesh_side * mesh_side; ++k) {
    const int i = k % mesh_side;
    const int j = k / mesh_side;
    data.positions.push_back(to_floats(space.host_from_local * (mesh.vertices[k] - anchor_of(mesh))));
    data.morph_offsets.push_back(to_floats(space.host_from_local * engine::morph_offset(mesh, i, j)));
    // Slots 0 to 3 are the patch's edges, and slot 4 is its interior.
    data.morph_slots.push_back(static_cast<std::uint8_t>(engine::edge_of(i, j).value_or(4)));
    std::tie(data.high.emplace_back(), data.low.emplace_back()) = split_high_low(mesh.vertices[k], space);
  }
  return data;
}

TileData tile_data(const engine::Shape& shape, const engine::PatchTile& tile, const HostSpace& space) {
  constexpr int texels = tile_side * tile_side;
  const engine::Shading& shading = tile.shading;
  TileData data;
  for (auto* bytes : {&data.color, &data.weights[0], &data.weights[1]}) bytes->resize(4 * texels);
  data.normals.resize(4 * texels);
  for (int k = 0; k < texels; ++k) {
    const glm::dvec2 across = glm::dvec2(k % tile_side, k / tile_side) / double{engine::tile_steps};
    const glm::dvec3 up = shape.up(shape.site(tile.cell.face, tile.cell.face_point(across.x, across.y)));
    const glm::dvec3 normal = space.host_from_local * shading.normal(k, up) * 32767.0;
    // Rock has whatever weight the other surface types leave.
    int rock = 255 - shading.tilt[k].a;
    for (int channel = 0; channel < 4; ++channel) {
      data.color[4 * k + channel] = shading.color[k][channel];
      data.weights[0][4 * k + channel] = shading.cover[k][channel];
      rock -= shading.cover[k][channel];
      if (channel < 3) data.normals[4 * k + channel] = static_cast<std::int16_t>(normal[channel]);
    }
    data.weights[1][4 * k] = shading.tilt[k].a;
    data.weights[1][4 * k + 1] = static_cast<std::uint8_t>(std::max(rock, 0));
  }
  return data;
}

PatchDraw patch_draw(const engine::DrawnPatch& patch, const engine::Position& eye, const HostSpace& space) {
  const engine::Stitch& stitch = patch.stitch;
  PatchDraw draw{.stitch = stitch.coarser_edges,
                 .tile = window_of(patch.mesh->cell, *patch.tile),
                 .coarser_tile = window_of(patch.mesh->cell, *patch.coarser_tile),
                 .tile_morph = patch.tile_morph};
  std::ranges::copy(stitch.edge_morph, draw.morph.begin());
  draw.morph.back() = stitch.morph;
  const glm::dmat3 transform = scene_from_mesh(space);
  for (int column = 0; column < 3; ++column)
    std::ranges::copy(to_floats(transform[column]), &draw.transform[4 * column]);
  std::ranges::copy(to_floats(space.to_host(anchor_of(*patch.mesh) - eye)), &draw.transform[12]);
  draw.transform.back() = 1.0F;
  return draw;
}

void place_eye(const Camera& camera, const HostSpace& space, ViewFrame& frame) {
  frame.camera_rotation = space.to_host(camera.rotation);
  std::tie(frame.eye_high, frame.eye_low) = split_high_low(to_engine(camera.position), space);
  const glm::dmat3 transform = scene_from_mesh(space);
  for (int column = 0; column < 3; ++column)
    std::ranges::copy(to_floats(transform[column]), &frame.rotation[3 * column]);
}

}  // namespace stillpoint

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

/// Whole multiples of 256 m, and the 24 bits that are left. A float holds either exactly, and the difference of two
/// of them too, so (high - high) + (low - low) is rounded once and comes out the same for every patch.
std::pair<Float3, Float3> split(const engine::Position& position, const HostSpace& space) {
  constexpr std::int64_t mask = (1 << 24) - 1;
  const engine::Position low{position.x & mask, position.y & mask, position.z & mask};
  return {floats(space.order * (position - low)), floats(space.order * (low - engine::Position{}))};
}

const engine::Position& anchor_of(const engine::PatchMesh& mesh) { return mesh.vertices[mesh.vertices.size() / 2]; }

/// From a mesh's axes to the host's scene.
glm::dmat3 scene_from_mesh(const HostSpace& space) {
  return space.host_from_frame * glm::transpose(space.order) * space.scale;
}

TileWindow window_of(const engine::Cell& cell, const engine::PatchTile& tile) {
  const glm::dvec3 texels = engine::tile_window(cell, tile.cell);
  const glm::vec3 window = glm::dvec3(texels.x + 0.5, texels.y + 0.5, texels.z / mesh_steps) / double{tile_side};
  return {0, window.x, window.y, window.z};
}

}  // namespace

engine::Eye eye_of(const Camera& camera) {
  const glm::dmat3 own = glm::mat3_cast(engine::check_rotation("the camera's rotation", in(camera.rotation)));
  engine::check_length("the camera's position", in(camera.position) - engine::Position{}, 1e14);
  for (const int side : {camera.width, camera.height})
    engine::check_range("a side of the picture", side, 1, engine::Lens::max_side);
  const double fov = engine::check_range("the field of view", camera.fov, engine::min_fov, engine::max_fov);
  return {in(camera.position), {own[0], own[2], -own[1]}, {fov, camera.width, camera.height}};
}

MeshData mesh_data(const engine::PatchMesh& mesh, const HostSpace& space) {
  MeshData data;
  for (int k = 0; k < mesh_side * mesh_side; ++k) {
    const int i = k % mesh_side;
    const int j = k / mesh_side;
    data.positions.push_back(floats(space.order * (mesh.vertices[k] - anchor_of(mesh))));
    data.morph_offsets.push_back(floats(space.order * engine::morph_offset(mesh, i, j)));
    data.morph_slots.push_back(static_cast<std::uint8_t>(engine::edge_of(i, j).value_or(4)));
    std::tie(data.high.emplace_back(), data.low.emplace_back()) = split(mesh.vertices[k], space);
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
    const glm::dvec3 normal = space.order * shading.normal(k, up) * 32767.0;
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
  const glm::dmat3 turn = scene_from_mesh(space);
  for (int column = 0; column < 3; ++column) std::ranges::copy(floats(turn[column]), &draw.transform[4 * column]);
  std::ranges::copy(floats(space.to_host(anchor_of(*patch.mesh) - eye)), &draw.transform[12]);
  draw.transform.back() = 1.0F;
  return draw;
}

void place_eye(const Camera& camera, const HostSpace& space, ViewFrame& frame) {
  frame.camera_rotation = space.to_host(camera.rotation);
  std::tie(frame.eye_high, frame.eye_low) = split(in(camera.position), space);
  const glm::dmat3 turn = scene_from_mesh(space);
  for (int column = 0; column < 3; ++column) std::ranges::copy(floats(turn[column]), &frame.rotation[3 * column]);
}

}  // namespace stillpoint

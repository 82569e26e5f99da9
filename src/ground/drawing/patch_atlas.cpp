#include "ground/drawing/patch_atlas.h"

#include "ground/drawing/half_floats.h"
#include "ground/lod/weld.h"

namespace stillpoint::engine {
namespace {

/// A layer of an atlas has this many slots along each side.
constexpr int page_side = 8;
constexpr int page_slots = page_side * page_side;
/// The weights only choose among detail textures, so they keep every other texel.
constexpr int weights_side = tile_steps / 2 + 1;
/// In place of a slot for its depths, a tile that is wholly under deep sea has this. The mesh's heights then serve.
constexpr float deep_sea = -2.0F;

struct Atlas {
  const char* name;
  TextureFormat format;
  int side;  ///< The width and the height of a slot.

  void create(int pages, TextureChanges& changes) const {
    changes.created.push_back({name, TextureShape::array, format, page_side * side, page_side * side, pages});
  }
  void upload(int slot, std::span<const std::byte> texels, TextureChanges& changes) const {
    changes.uploads.push_back(
        {name, slot % page_side * side, slot / page_side % page_side * side, slot / page_slots, side, side, 1, texels});
  }
};
constexpr Atlas vertex_atlas{"patch_vertices", TextureFormat::rgba32ui, mesh_side};
constexpr Atlas color_atlas{"patch_colors", TextureFormat::rgba8, tile_side};
constexpr Atlas normal_atlas{"patch_normals", TextureFormat::rgba8, tile_side};
constexpr Atlas weight_atlas{"patch_weights", TextureFormat::rgba8, weights_side};
constexpr Atlas depth_atlas{"patch_depths", TextureFormat::r16f, tile_side};
constexpr Atlas flow_atlas{"patch_flows", TextureFormat::rgba8, tile_side};

/// Each of x, y and z has the low 32 bits of a coordinate, and w has the next 10 bits of all three.
std::vector<glm::uvec4> packed_vertices(const PatchMesh& mesh, int shift) {
  std::vector<glm::uvec4> packed;
  packed.reserve(mesh.vertices.size());
  for (const Position& vertex : mesh.vertices) {
    const glm::i64vec3 units(vertex.x >> shift, vertex.y >> shift, vertex.z >> shift);
    const glm::uvec3 top = glm::uvec3(units >> std::int64_t{32}) & 1023U;
    packed.emplace_back(glm::uvec3(units), top.x | top.y << 10 | top.z << 20);
  }
  return packed;
}

std::vector<Texel> coarse_weights(const PatchTile& tile) {
  std::vector<Texel> weights;
  weights.reserve(std::size_t{weights_side} * weights_side);
  for (int j = 0; j < tile_side; j += 2) {
    for (int i = 0; i < tile_side; i += 2) weights.push_back(tile.shading.cover[j * tile_side + i]);
  }
  return weights;
}

std::vector<std::uint16_t> half_depths(const PatchTile& tile) {
  std::vector<std::uint16_t> depths(tile.water_depths.size());
  std::ranges::transform(tile.water_depths, depths.begin(), to_half);
  return depths;
}

}  // namespace

PatchAtlas::PatchAtlas(const Shape& shape)
    : meshes_(page_slots), tiles_(page_slots), shores_(page_slots), rivers_(page_slots) {
  while ((shape.radius() + max_height) * Position::units_per_meter >= std::ldexp(1.0, 41 + shift_)) ++shift_;
}

void PatchAtlas::place_meshes(std::span<const DrawnPatch> patches, TextureChanges& changes) {
  std::vector<std::shared_ptr<const PatchMesh>> wanted(patches.size());
  std::ranges::transform(patches, wanted.begin(), &DrawnPatch::mesh);
  const auto placed = meshes_.place(wanted);
  if (placed.grew) vertex_atlas.create(meshes_.pages(), changes);
  for (const PatchMesh* mesh : placed.fresh)
    vertex_atlas.upload(meshes_.slot_of(mesh), changes.keep(packed_vertices(*mesh, shift_)), changes);
}

void PatchAtlas::place_tiles(std::span<const DrawnPatch> patches, TextureChanges& changes) {
  const auto place_in = [&](SlotPool<PatchTile>& pool, std::initializer_list<Atlas> atlases, const auto& belongs) {
    std::vector<std::shared_ptr<const PatchTile>> wanted;
    for (const DrawnPatch& patch : patches) {
      if (belongs(*patch.tile)) wanted.push_back(patch.tile);
      if (belongs(*patch.coarser_tile)) wanted.push_back(patch.coarser_tile);
    }
    auto placed = pool.place(wanted);
    for (const Atlas& atlas : atlases) {
      if (placed.grew) atlas.create(pool.pages(), changes);
    }
    return std::move(placed.fresh);
  };
  const auto always = [](const PatchTile& /*tile*/) { return true; };
  for (const PatchTile* tile : place_in(tiles_, {color_atlas, normal_atlas, weight_atlas}, always)) {
    const int slot = tiles_.slot_of(tile);
    color_atlas.upload(slot, std::as_bytes(std::span(tile->shading.color)), changes);
    normal_atlas.upload(slot, std::as_bytes(std::span(tile->shading.tilt)), changes);
    weight_atlas.upload(slot, changes.keep(coarse_weights(*tile)), changes);
  }
  const auto has_shore = [](const PatchTile& tile) { return tile.has_shore && !tile.water_depths.empty(); };
  for (const PatchTile* tile : place_in(shores_, {depth_atlas}, has_shore))
    depth_atlas.upload(shores_.slot_of(tile), changes.keep(half_depths(*tile)), changes);
  const auto has_river = [](const PatchTile& tile) { return !tile.water_flows.empty(); };
  for (const PatchTile* tile : place_in(rivers_, {flow_atlas}, has_river))
    flow_atlas.upload(rivers_.slot_of(tile), std::as_bytes(std::span(tile->water_flows)), changes);
}

std::vector<float> PatchAtlas::place(std::span<const DrawnPatch> patches, TextureChanges& changes) {
  place_meshes(patches, changes);
  place_tiles(patches, changes);
  std::vector<float> instances;
  instances.reserve(patches.size() * 4 * instance_attributes);
  const auto add = [&](const glm::vec4& value) {
    for (int k = 0; k < 4; ++k) instances.push_back(value[k]);
  };
  const auto water_slots = [&](const PatchTile& tile) {
    const bool is_deep = !tile.has_shore && !tile.water_depths.empty();
    return glm::vec2(is_deep ? deep_sea : static_cast<float>(shores_.slot_of(&tile)), rivers_.slot_of(&tile));
  };
  for (const DrawnPatch& patch : patches) {
    const Stitch& stitch = patch.stitch;
    add({meshes_.slot_of(patch.mesh.get()), stitch.coarser_edges, stitch.morph, patch.tile_morph});
    add({stitch.edge_morph[0], stitch.edge_morph[1], stitch.edge_morph[2], stitch.edge_morph[3]});
    for (const PatchTile* tile : {patch.tile.get(), patch.coarser_tile.get()})
      add(glm::dvec4(tile_window(patch.mesh->cell, tile->cell) / double{tile_steps}, tiles_.slot_of(tile)));
    add({water_slots(*patch.tile), water_slots(*patch.coarser_tile)});
  }
  return instances;
}

void PatchAtlas::set_eye(const Position& eye, Uniforms& uniforms) const {
  // A float holds the low 24 bits exactly. It holds the rest exactly too, as far out as four million kilometers.
  const glm::i64vec3 units(eye.x >> shift_, eye.y >> shift_, eye.z >> shift_);
  uniforms.set("eye_high", glm::vec3(units >> std::int64_t{24}));
  uniforms.set("eye_low", glm::vec3(units & std::int64_t{0xffffff}));
  uniforms.set("vertex_unit", std::ldexp(1.0 / Position::units_per_meter, shift_));
}

}  // namespace stillpoint::engine

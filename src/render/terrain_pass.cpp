#include "render/terrain_pass.h"

#include <cstddef>
#include <set>

#include "lod/frustum.h"
#include "lod/weld.h"

namespace stillpoint::engine::render {
namespace {

constexpr std::string_view vertex_source =
#include "terrain_vertex.glsl.inc"
    ;
constexpr std::string_view fragment_source =
#include "terrain_fragment.glsl.inc"
    ;

/// Mesa's software renderer queues every triangle of a frame in memory, unless it is made to catch up.
constexpr int patches_per_batch = 96;
/// Its textures and buffers are second copies in main memory, so a frame with more patches than this streams them.
constexpr std::size_t max_software_patches = 288;

/// A position's 64-bit integers as 32-bit halves.
struct Halves {
  glm::uvec3 low;
  glm::uvec3 high;
};

Halves halves_of(const Position& position) {
  const glm::vec<3, std::uint64_t> bits(position.x, position.y, position.z);
  return {glm::uvec3(bits), glm::uvec3(bits >> std::uint64_t{32})};
}

struct Vertex {
  Halves position;
  glm::vec4 to_parent;  ///< The offset, then the change of height.
  float height;
};

Object upload(const PatchMesh& mesh) {
  std::vector<Vertex> vertices;
  vertices.reserve(mesh.vertices.size());
  for (int j = 0; j < mesh_side; ++j) {
    for (int i = 0; i < mesh_side; ++i) {
      const auto [first, second] = morph_sources(i, j);
      const float height = mesh.heights[j * mesh_side + i];
      vertices.push_back({halves_of(mesh.vertices[j * mesh_side + i]),
                          {morph_offset(mesh, i, j), (mesh.heights[first] + mesh.heights[second]) / 2 - height},
                          height});
    }
  }
  return make_buffer(std::as_bytes(std::span(vertices)));
}

Object upload(const std::vector<Texel>& texels) {
  return make_table(GL_RGBA8, {tile_side, tile_side, 1}, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
}

/// Texture coordinates of a patch's corner on a tile, their change across the patch, and the meters between texels.
glm::vec4 placement(const Shape& shape, const Cell& cell, const PatchTile& tile) {
  const glm::dvec3 window = tile_window(cell, tile.cell);
  return {(window + glm::dvec3(0.5, 0.5, 0.0)) / double{tile_side}, shape.cell_width(tile.cell.level) / tile_steps};
}

}  // namespace

TerrainPass::TerrainPass(bool software)
    : program_({vertex_source}, {fragment_source}), vertex_array_(make_vertex_array()), software_(software) {
  const GLuint array = vertex_array_.name();
  glVertexArrayAttribIFormat(array, 0, 3, GL_UNSIGNED_INT, offsetof(Halves, low));
  glVertexArrayAttribIFormat(array, 1, 3, GL_UNSIGNED_INT, offsetof(Halves, high));
  glVertexArrayAttribFormat(array, 2, 4, GL_FLOAT, GL_FALSE, offsetof(Vertex, to_parent));
  glVertexArrayAttribFormat(array, 3, 1, GL_FLOAT, GL_FALSE, offsetof(Vertex, height));
  for (GLuint attribute = 0; attribute < 4; ++attribute) {
    glVertexArrayAttribBinding(array, attribute, 0);
    glEnableVertexArrayAttrib(array, attribute);
  }
  for (int edges = 0; edges < std::ssize(indices_); ++edges) {
    const std::vector<std::uint16_t> indices = stitched_indices(edges);
    indices_[edges] = {make_buffer(std::as_bytes(std::span(indices))), static_cast<GLsizei>(indices.size())};
  }
  // Of the real tiles' format, and like them no power of two, so that a software renderer compiles the shader once.
  constexpr std::array<float, 9> zeros{};
  no_shore_ = make_table(GL_R32F, {3, 3, 1}, GL_RED, GL_FLOAT, zeros.data());
}

void TerrainPass::prepare(const DrawList& list) {
  std::set<const void*> used;
  for (const DrawnPatch& patch : list.terrain.patches)
    used.insert({patch.mesh.get(), patch.tile.get(), patch.coarser_tile.get()});
  const auto unused = [&](const auto& entry) { return !used.contains(entry.first.get()); };
  std::erase_if(meshes_, unused);
  std::erase_if(tiles_, unused);
}

void TerrainPass::make_resident(const DrawnPatch& patch) {
  if (!meshes_.contains(patch.mesh)) meshes_.emplace(patch.mesh, upload(*patch.mesh));
  for (const auto& tile : {patch.tile, patch.coarser_tile}) {
    if (tiles_.contains(tile)) continue;
    Tile& textures =
        tiles_[tile] = {upload(tile->shading.color), upload(tile->shading.tilt), upload(tile->shading.cover)};
    if (tile->shore_heights.empty()) continue;
    textures.shore = make_table(GL_R32F, {tile_side, tile_side, 1}, GL_RED, GL_FLOAT, tile->shore_heights.data());
  }
}

void TerrainPass::bind_tiles(const DrawnPatch& patch, const Shape& shape) {
  const Tile& own = tiles_.at(patch.tile);
  const Tile& coarser = tiles_.at(patch.coarser_tile);
  const auto has_shore = [](const Tile& tile) { return tile.shore.name() != 0; };
  const auto shore = [&](const Tile& tile) { return (has_shore(tile) ? tile.shore : no_shore_).name(); };
  const std::array<GLuint, 8> textures{own.color.name(),     own.tilt.name(),     own.cover.name(),     shore(own),
                                       coarser.color.name(), coarser.tilt.name(), coarser.cover.name(), shore(coarser)};
  glBindTextures(0, textures.size(), textures.data());
  program_.set("own_place", placement(shape, patch.mesh->cell, *patch.tile));
  program_.set("coarser_place", placement(shape, patch.mesh->cell, *patch.coarser_tile));
  program_.set("shores", static_cast<int>(has_shore(own)) + 2 * static_cast<int>(has_shore(coarser)));
  program_.set("tile_morph", patch.tile_morph);
}

void TerrainPass::draw(const DrawList& list, const Window& window, bool wireframe) {
  const Eye& eye = list.eye;
  const Halves origin = halves_of(eye.position);
  program_.use();
  program_.set("eye_low", origin.low);
  program_.set("eye_high", origin.high);
  program_.set("eye_from_body", glm::mat3(glm::transpose(eye.body_from_eye)));
  program_.set("projection", glm::vec4(window.projection(eye.lens)));
  program_.set("near_distance", near_distance);
  program_.set("sea_level", list.setting.sea_level.value_or(0.0));
  program_.set("samples", 1.0 * window.samples);
  program_.set("wireframe", static_cast<int>(wireframe));
  glBindVertexArray(vertex_array_.name());

  const glm::dvec2 whole(eye.lens.width, eye.lens.height);
  const bool partial = glm::dvec2(window.size) != whole;
  const Frustum frustum(eye, glm::dvec2(2 * window.corner) / whole - 1.0,
                        glm::dvec2(2 * (window.corner + window.size)) / whole - 1.0);
  int drawn = 0;
  for (const DrawnPatch& patch : list.terrain.patches) {
    if (partial && frustum.excludes(patch.box)) continue;
    make_resident(patch);
    const std::array<float, 4>& edges = patch.stitch.edge_morph;
    program_.set("morph", patch.stitch.morph);
    program_.set("edge_morph", glm::vec4(edges[0], edges[1], edges[2], edges[3]));
    bind_tiles(patch, list.setting.shape);
    const Indices& indices = indices_[patch.stitch.coarser_edges];
    glVertexArrayVertexBuffer(vertex_array_.name(), 0, meshes_.at(patch.mesh).name(), 0, sizeof(Vertex));
    glVertexArrayElementBuffer(vertex_array_.name(), indices.buffer.name());
    glDrawElements(GL_TRIANGLES, indices.count, GL_UNSIGNED_SHORT, nullptr);
    if (++drawn % patches_per_batch != 0 || !software_) continue;
    glFinish();
    if (meshes_.size() >= max_software_patches) {
      meshes_.clear();
      tiles_.clear();
    }
  }
}

}  // namespace stillpoint::engine::render

#include "graphics/gl/terrain_pass.h"

#include <cstddef>

#include "ground/lod/weld.h"

namespace stillpoint::engine::render {
namespace {

/// A software renderer's buffers and textures are duplicates in main memory. A still that has this many meshes or tiles
/// frees them as it draws.
constexpr std::size_t max_software_copies = 192;
/// This is about as many patches as a view at eye level needs.
constexpr std::size_t max_spares = 900;

struct PatchVertex {
  SplitPosition position;
  glm::vec4 to_parent;  ///< The offset to the morph target, and the change of height.
  float height;
};

std::vector<PatchVertex> vertices_of(const PatchMesh& mesh) {
  std::vector<PatchVertex> vertices;
  vertices.reserve(mesh.vertices.size());
  for (int j = 0; j < mesh_side; ++j) {
    for (int i = 0; i < mesh_side; ++i) {
      const float height = mesh.heights[j * mesh_side + i];
      PatchVertex& vertex =
          vertices.emplace_back(PatchVertex{split_position(mesh.vertices[j * mesh_side + i]), glm::vec4(0.0F), height});
      const auto [first, second] = morph_sources(i, j);
      if (first != second)
        vertex.to_parent = {morph_offset(mesh, i, j), (mesh.heights[first] + mesh.heights[second]) / 2 - height};
    }
  }
  return vertices;
}

/// Returns the triangles of a coarser grid that uses every `stride`th vertex.
std::vector<std::uint16_t> sparse_indices(int stride) {
  std::vector<std::uint16_t> indices;
  for (int j = 0; j < mesh_steps; j += stride) {
    for (int i = 0; i < mesh_steps; i += stride) {
      const int first = j * mesh_side + i;
      const std::array corners{first, first + stride, first + stride * (mesh_side + 1), first + stride * mesh_side};
      const int turn = diagonal_rises(i / stride, j / stride) ? 0 : 1;
      for (const int corner : {0, 1, 2, 0, 2, 3})
        indices.push_back(static_cast<std::uint16_t>(corners[(corner + turn) % 4]));
    }
  }
  return indices;
}

void fill(Handle& texture, GLenum format, GLenum layout, GLenum type, const void* texels) {
  if (texture.name() == 0) texture = make_texture(GL_TEXTURE_2D, format, {tile_side, tile_side, 1}, GL_LINEAR);
  glTextureSubImage2D(texture.name(), 0, 0, 0, tile_side, tile_side, layout, type, texels);
}

template <class T>
void keep_spare(std::vector<T>& spares, T spare) {
  if (spares.size() < max_spares) spares.push_back(std::move(spare));
}

template <class T>
T take_spare(std::vector<T>& spares) {
  if (spares.empty()) return {};
  T spare = std::move(spares.back());
  spares.pop_back();
  return spare;
}

void set_morph(const Program& program, const Stitch& stitch) {
  const std::array<float, 4>& edges = stitch.edge_morph;
  program.set("morph", stitch.morph);
  program.set("edge_morph", glm::vec4(edges[0], edges[1], edges[2], edges[3]));
}

/// Returns the texture coordinates of a patch's corner in a tile, their change across the patch, and the texel spacing
/// in meters.
glm::vec4 tile_transform(const Shape& shape, const Cell& cell, const PatchTile& tile) {
  const glm::dvec3 region = tile_window(cell, tile.cell);
  return {(region + glm::dvec3(0.5, 0.5, 0.0)) / double{tile_side}, shape.cell_width(tile.cell.level) / tile_steps};
}

template <bool Textured>
Program terrain_program(std::string_view prefix) {
  const std::string_view defines = Textured ? "#define TEXTURED\n" : "\n";
  return Program({prefix, defines, origin_source, terrain_vertex_source},
                 {prefix, defines, inland_water_source, material_textures_source, terrain_fragment_source});
}

}  // namespace

TerrainPass::TerrainPass(DrawThrottle& throttle)
    : programs_(terrain_program<false>),
      textured_programs_(terrain_program<true>),
      shadow_program_({origin_source, terrain_vertex_source}, {"void main() {}"}),
      vertex_array_(make_vertex_array({{3, GL_UNSIGNED_INT, offsetof(SplitPosition, low)},
                                       {3, GL_UNSIGNED_INT, offsetof(SplitPosition, high)},
                                       {4, GL_FLOAT, offsetof(PatchVertex, to_parent)},
                                       {1, GL_FLOAT, offsetof(PatchVertex, height)}})),
      throttle_(throttle) {
  glClearTexImage(no_flow_.name(), 0, GL_RGBA, GL_UNSIGNED_BYTE, &still_water);
  const auto make_indices = [](const std::vector<std::uint16_t>& indices) {
    return Indices{make_buffer(std::as_bytes(std::span(indices))), static_cast<GLsizei>(indices.size())};
  };
  for (int edges = 0; edges < std::ssize(indices_); ++edges) indices_[edges] = make_indices(stitched_indices(edges));
  for (int shift = 0; shift < std::ssize(sparse_); ++shift) sparse_[shift] = make_indices(sparse_indices(1 << shift));
}

const Handle& TerrainPass::uploaded(const std::shared_ptr<const PatchMesh>& mesh) {
  return meshes_.get(mesh, [&] {
    const std::vector<PatchVertex> vertices = vertices_of(*mesh);
    const std::span bytes = std::as_bytes(std::span(vertices));
    Handle buffer = take_spare(spare_meshes_);
    if (buffer.name() == 0) return make_buffer(bytes);
    glNamedBufferSubData(buffer.name(), 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
    return buffer;
  });
}

const TerrainPass::TileTextures& TerrainPass::uploaded(const std::shared_ptr<const PatchTile>& tile) {
  return tiles_.get(tile, [&] {
    TileTextures own = take_spare(spare_tiles_);
    fill(own.color, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, tile->shading.color.data());
    fill(own.normals, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, tile->shading.tilt.data());
    fill(own.weights, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, tile->shading.cover.data());
    own.shares = MaterialImages::upload_shares(tile->shading);
    if (tile->has_shore) {
      own.shore = take_spare(spare_shores_);
      fill(own.shore, GL_R32F, GL_RED, GL_FLOAT, tile->water_depths.data());
    }
    if (!tile->water_flows.empty()) {
      own.flow = take_spare(spare_flows_);
      fill(own.flow, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, tile->water_flows.data());
    }
    return own;
  });
}

void TerrainPass::make_spares() {
  const std::vector<PatchVertex> vertices(std::size_t{mesh_side} * mesh_side);
  const std::vector<Texel> texels(std::size_t{tile_side} * tile_side);
  while (spare_meshes_.size() < max_spares) spare_meshes_.push_back(make_buffer(std::as_bytes(std::span(vertices))));
  for (spare_tiles_.resize(max_spares); TileTextures & tile : spare_tiles_) {
    for (Handle* texture : {&tile.color, &tile.normals, &tile.weights})
      fill(*texture, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  }
  for (spare_shores_.resize(max_spares / 3); Handle & shore : spare_shores_)
    fill(shore, GL_R32F, GL_RED, GL_FLOAT, texels.data());
}

void TerrainPass::upload(const DrawList& list) {
  if (list.realtime && !list.terrain.bintree && !std::exchange(has_spares_, true)) make_spares();
  for (const DrawnPatch& patch : list.terrain.patches) {
    uploaded(patch.mesh);
    uploaded(patch.tile);
    uploaded(patch.coarser_tile);
  }
  for (const HiddenPatch& patch : list.terrain.hidden) uploaded(patch.mesh);
}

void TerrainPass::evict(std::uint64_t frames, std::size_t min_count) {
  if (meshes_.size() >= min_count)
    meshes_.evict(frames, [&](Handle buffer) { keep_spare(spare_meshes_, std::move(buffer)); });
  if (tiles_.size() < min_count) return;
  tiles_.evict(frames, [&](TileTextures tile) {
    if (tile.has_shore()) keep_spare(spare_shores_, std::exchange(tile.shore, {}));
    if (tile.flow.name() != 0) keep_spare(spare_flows_, std::exchange(tile.flow, {}));
    keep_spare(spare_tiles_, std::move(tile));
  });
}

void TerrainPass::end_frame(bool realtime) { evict(idle_limit(realtime), 0); }

void TerrainPass::bind_tiles(const Program& program, const DrawnPatch& patch, const Shape& shape) {
  const TileTextures& own = uploaded(patch.tile);
  const TileTextures& coarser = uploaded(patch.coarser_tile);
  const auto shore = [&](const TileTextures& tile) { return (tile.has_shore() ? tile.shore : no_shore_).name(); };
  const auto flow = [&](const TileTextures& tile) { return (tile.flow.name() != 0 ? tile.flow : no_flow_).name(); };
  const std::array<GLuint, 10> textures{
      own.color.name(),       own.normals.name(),     own.weights.name(), shore(own), coarser.color.name(),
      coarser.normals.name(), coarser.weights.name(), shore(coarser),     flow(own),  flow(coarser)};
  glBindTextures(0, textures.size(), textures.data());
  if (!patch.tile->shading.shares.empty()) {
    glBindTextureUnit(11, own.shares.texture.name());
    glBindTextureUnit(12, coarser.shares.texture.name());
    program.set("own_materials", own.shares.present);
    program.set("coarser_materials", coarser.shares.present);
  }
  program.set("own_transform", tile_transform(shape, patch.mesh->cell, *patch.tile));
  program.set("coarser_transform", tile_transform(shape, patch.mesh->cell, *patch.coarser_tile));
  program.set("shores", static_cast<int>(own.has_shore()) + 2 * static_cast<int>(coarser.has_shore()));
  program.set("tile_morph", patch.tile_morph);
}

void TerrainPass::draw_mesh(const DrawList& list, const std::shared_ptr<const PatchMesh>& mesh,
                            const Indices& indices) {
  glVertexArrayVertexBuffer(vertex_array_.name(), 0, uploaded(mesh).name(), 0, sizeof(PatchVertex));
  glVertexArrayElementBuffer(vertex_array_.name(), indices.buffer.name());
  glDrawElements(GL_TRIANGLES, indices.count, GL_UNSIGNED_SHORT, nullptr);
  if (throttle_.add(list, indices.count / 3)) evict(0, max_software_copies);
}

void TerrainPass::draw(const DrawList& list, const Viewport& viewport, const RenderOptions& options) {
  const bool textured =
      !list.terrain.patches.empty() && material_images_.prepare(list.terrain.patches.front().tile->shading.materials);
  const Program& program = (textured ? textured_programs_ : programs_).for_body(list.body);
  use_with_origin(program, vertex_array_, list, viewport.projection(list.eye));
  if (textured) material_images_.bind(program, list.body.shape, list.eye.position);
  const std::optional<double>& sea = list.body.sea_level;
  program.set("sea_level", sea.value_or(0.0));
  program.set("has_sea", static_cast<int>(sea.has_value()));
  program.set("samples", 1.0 * viewport.samples);
  program.set("wireframe", static_cast<int>(options.wireframe));
  program.set("level_color", glm::vec4(0.0F));
  const Frustum frustum = viewport.frustum(list.eye);
  for (const DrawnPatch& patch : list.terrain.patches) {
    if (!viewport.is_whole_picture(list.eye.lens) && frustum.excludes(patch.box)) continue;
    set_morph(program, patch.stitch);
    if (sea && list.body.geoid != 0.0) program.set("sea_level", *sea - list.body.geoid + patch.mesh->geoid);
    if (options.levels) program.set("level_color", level_color(patch.mesh->cell.level));
    if (list.body.has_inland_water) program.set("patch_up", glm::vec3(patch.box.axes[2]));
    bind_tiles(program, patch, list.body.shape);
    draw_mesh(list, patch.mesh, indices_[patch.stitch.coarser_edges]);
  }
}

void TerrainPass::draw_shadows(const DrawList& list, const ShadowCascade& cascade) {
  use_with_origin(shadow_program_, vertex_array_, list, cascade.projection());
  glCullFace(GL_FRONT);
  const auto draw_one = [&](const std::shared_ptr<const PatchMesh>& mesh, const Box& box, const Stitch& stitch) {
    const double radius = glm::length(box.half_size);
    if (radius < cascade.texel || !cascade.may_be_shadowed_by(box.center - list.eye.position, radius)) return;
    const double sun_cosine = glm::dot(list.sun, box.axes[2]) - radius * list.body.shape.curvature();
    // Skip a patch that has no slope steep enough to face away from the sun.
    if (sun_cosine > 0.0 && mesh->steepest * std::sqrt(1.0 - std::min(sun_cosine * sun_cosine, 1.0)) < 0.8 * sun_cosine)
      return;
    // Use a coarser grid as long as its quads are at most a few shadow texels wide.
    const double quads = 3.0 * cascade.texel * mesh_steps / list.body.shape.cell_width(mesh->cell.level);
    const int shift = std::clamp(std::ilogb(quads), 0, static_cast<int>(sparse_.size()) - 1);
    set_morph(shadow_program_, stitch);
    draw_mesh(list, mesh, shift == 0 ? indices_[stitch.coarser_edges] : sparse_[shift]);
  };
  for (const DrawnPatch& patch : list.terrain.patches) draw_one(patch.mesh, patch.box, patch.stitch);
  for (const HiddenPatch& patch : list.terrain.hidden) draw_one(patch.mesh, patch.box, {});
  glCullFace(GL_BACK);
}

}  // namespace stillpoint::engine::render

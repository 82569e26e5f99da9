#pragma once

#include <array>

#include "graphics/gl/geometry.h"
#include "graphics/gl/material_images.h"
#include "graphics/gl/resource_cache.h"
#include "graphics/gl/shadow_maps.h"
#include "graphics/gl/viewport.h"

namespace stillpoint::engine::render {

/// Draws patches into the G-buffer and the shadow maps. Deferred lighting matters most on a software renderer, which
/// shades sixteen pixels for every small triangle.
class TerrainPass {
 public:
  explicit TerrainPass(DrawThrottle& throttle);

  /// Uploads new meshes and tiles ahead of time. Otherwise they are uploaded when first drawn.
  void upload(const DrawList& list);
  void draw(const DrawList& list, const Viewport& viewport, const RenderOptions& options);
  /// Draws only the slopes that face away from the sun, because only those can cast a shadow on the ground.
  void draw_shadows(const DrawList& list, const ShadowCascade& cascade);
  void end_frame(bool realtime);

 private:
  struct TileTextures {
    Handle color;
    Handle normals;
    Handle weights;
    Handle shore;
    Handle flow;
    MaterialImages::Shares shares;

    [[nodiscard]] bool has_shore() const { return shore.name() != 0; }
  };
  struct Indices {
    Handle buffer;
    GLsizei count = 0;
  };

  void make_spares();
  const Handle& uploaded(const std::shared_ptr<const PatchMesh>& mesh);
  const TileTextures& uploaded(const std::shared_ptr<const PatchTile>& tile);
  /// Evicts the meshes and tiles that have been idle for `frames`, from each cache that has at least `min_count`.
  void evict(std::uint64_t frames, std::size_t min_count);
  void bind_tiles(const Program& program, const DrawnPatch& patch, const Shape& shape);
  void draw_mesh(const DrawList& list, const std::shared_ptr<const PatchMesh>& mesh, const Indices& indices);

  WaterVariants programs_;
  WaterVariants textured_programs_;
  MaterialImages material_images_;
  Program shadow_program_;
  Handle vertex_array_;
  DrawThrottle& throttle_;
  /// Like the real tiles, this placeholder is R32F and not a power of two in size, so a software renderer compiles the
  /// shader only once.
  Handle no_shore_ = make_target(GL_R32F, {3, 3}, GL_LINEAR);
  Handle no_flow_ = make_target(GL_RGBA8, {3, 3}, GL_LINEAR);
  std::array<Indices, 16> indices_;  ///< Indexed by the mask of stitched edges.
  std::array<Indices, 6> sparse_;    ///< Coarser index lists for shadows. Entry k uses every 2^k-th vertex.
  ResourceCache<Handle> meshes_;
  ResourceCache<TileTextures> tiles_;
  /// Refilling an OpenGL object is several times faster than creating it, so real-time rendering keeps pools of spares.
  std::vector<Handle> spare_meshes_;
  std::vector<TileTextures> spare_tiles_;
  std::vector<Handle> spare_shores_;
  std::vector<Handle> spare_flows_;
  bool has_spares_ = false;
};

}  // namespace stillpoint::engine::render

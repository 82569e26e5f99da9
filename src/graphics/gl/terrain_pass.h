#pragma once

#include <array>

#include "graphics/gl/backlog.h"
#include "graphics/gl/cascades.h"
#include "graphics/gl/gl.h"
#include "graphics/gl/residents.h"
#include "graphics/gl/window.h"
#include "graphics/scene/draw_list.h"
#include "graphics/scene/render_options.h"

namespace stillpoint::engine::render {

/// Draws patches into the bound framebuffer, unlit: color, tilt, cover and height. Lighting each pixel once afterward
/// matters most on a software renderer, which shades sixteen pixels for every small triangle.
class TerrainPass {
 public:
  explicit TerrainPass(Backlog& backlog);

  /// Uploads what is new. Otherwise that happens as it is drawn.
  void upload(const DrawList& list);
  void draw(const DrawList& list, const Window& window, const RenderOptions& options);
  /// Depth alone, of the slopes that face away from the sun: the ground has no other way to shade itself.
  void draw_shadows(const DrawList& list, const Cascade& cascade);
  void end_frame(bool moving);

 private:
  struct Tile {
    Object color;
    Object tilt;
    Object cover;
    Object shore;

    [[nodiscard]] bool has_shore() const { return shore.name() != 0; }
  };
  struct Indices {
    Object buffer;
    GLsizei count = 0;
  };

  void make_spares();
  void retire(Tile tile);
  const Object& resident(const std::shared_ptr<const PatchMesh>& mesh);
  const Tile& resident(const std::shared_ptr<const PatchTile>& tile);
  /// Sweeps the meshes and the tiles with a patience of `frames`, each only if there are `least` or more.
  void sweep(std::uint64_t frames, std::size_t least);
  void begin(const Program& program, const DrawList& list, const glm::mat4& projection);
  void bind_tiles(const DrawnPatch& patch, const Shape& shape);
  void draw_mesh(const DrawList& list, const std::shared_ptr<const PatchMesh>& mesh, const Indices& indices);

  Program program_;
  Program shadow_program_;
  Object vertex_array_;
  Backlog& backlog_;
  Object no_shore_;
  std::array<Indices, 16> indices_;  ///< By the edges that are stitched.
  std::array<Indices, 6> sparse_;    ///< Of every vertex, every second one, every fourth, and so on.
  Residents<Object> meshes_;
  Residents<Tile> tiles_;
  /// Filling an old object is several times as fast as making one, so a moving picture begins with a stock.
  std::vector<Object> spare_meshes_;
  std::vector<Tile> spare_tiles_;
  std::vector<Object> spare_shores_;
  bool has_moved_ = false;
};

}  // namespace stillpoint::engine::render

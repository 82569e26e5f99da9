#pragma once

#include <array>
#include <map>

#include "render/gl.h"
#include "render/window.h"
#include "view/draw_list.h"

namespace stillpoint::engine::render {

/// Draws patches into the bound framebuffer, unlit: color, tilt, cover and height. Lighting each pixel once afterward
/// matters most on a software renderer, which shades sixteen pixels for every small triangle.
class TerrainPass {
 public:
  explicit TerrainPass(bool software);

  /// Frees what is not in the list. What is new is uploaded as it is drawn.
  void prepare(const DrawList& list);
  void draw(const DrawList& list, const Window& window, bool wireframe);

 private:
  struct Tile {
    Object color;
    Object tilt;
    Object cover;
    Object shore;
  };
  struct Indices {
    Object buffer;
    GLsizei count = 0;
  };

  void make_resident(const DrawnPatch& patch);
  void bind_tiles(const DrawnPatch& patch, const Shape& shape);

  Program program_;
  Object vertex_array_;
  bool software_;
  Object no_shore_;
  std::array<Indices, 16> indices_;  ///< By the edges that are stitched.
  std::map<std::shared_ptr<const PatchMesh>, Object> meshes_;
  std::map<std::shared_ptr<const PatchTile>, Tile> tiles_;
};

}  // namespace stillpoint::engine::render

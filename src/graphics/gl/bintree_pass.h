#pragma once

#include "graphics/gl/cascades.h"
#include "graphics/gl/gl.h"
#include "graphics/gl/residents.h"
#include "graphics/gl/window.h"
#include "graphics/scene/render_options.h"

namespace stillpoint::engine::render {

/// Draws a list's bintree, as `TerrainPass` does patches.
class BintreePass {
 public:
  BintreePass();

  void draw(const DrawList& list, const Window& window, const RenderOptions& options);
  void draw_shadows(const DrawList& list, const Cascade& cascade);
  void end_frame() { meshes_.sweep(1); }

 private:
  struct Buffers {
    Object vertices;
    Object indices;
  };

  void bind(const Program& program, const DrawList& list, const glm::mat4& projection);

  Program program_;
  Program shadow_program_;
  Object vertex_array_;
  Residents<Buffers> meshes_;
};

}  // namespace stillpoint::engine::render

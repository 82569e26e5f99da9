#pragma once

#include "graphics/gl/gl.h"
#include "graphics/gl/resource_cache.h"
#include "graphics/gl/shadow_maps.h"
#include "graphics/gl/viewport.h"

namespace stillpoint::engine::render {

/// Draws a list's bintree into the G-buffer and the shadow maps, as `TerrainPass` does for patches.
class BintreePass {
 public:
  BintreePass();

  void draw(const DrawList& list, const Viewport& viewport, const RenderOptions& options);
  void draw_shadows(const DrawList& list, const ShadowCascade& cascade);
  void end_frame() { meshes_.evict(1); }

 private:
  struct Buffers {
    Handle vertices;
    Handle indices;
  };

  void bind(const Program& program, const DrawList& list, const glm::mat4& projection);

  Program program_;
  Program shadow_program_;
  Handle vertex_array_;
  ResourceCache<Buffers> meshes_;
};

}  // namespace stillpoint::engine::render

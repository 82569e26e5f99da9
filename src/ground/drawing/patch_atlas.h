#pragma once

#include "ground/drawing/slot_pool.h"
#include "ground/drawing/texture_changes.h"
#include "ground/drawing/uniforms.h"
#include "ground/lod/selection.h"

namespace stillpoint::engine {

/// Keeps the vertices and the texels of the drawn patches in a few array textures, so that all of the terrain is one
/// instanced draw. The shaders in drawing/shaders/reference read these formats.
class PatchAtlas {
 public:
  /// The number of `vec4`s in a patch's instance.
  static constexpr int instance_attributes = 5;

  explicit PatchAtlas(const Shape& shape);

  /// Uploads what the patches lack, and returns their instances. The uploads may point into the patches.
  std::vector<float> place(std::span<const DrawnPatch> patches, TextureChanges& changes);
  /// Adds the uniforms with which the vertex shader subtracts the eye from a vertex.
  void set_eye(const Position& eye, Uniforms& uniforms) const;

 private:
  void place_meshes(std::span<const DrawnPatch> patches, TextureChanges& changes);
  void place_tiles(std::span<const DrawnPatch> patches, TextureChanges& changes);

  /// A vertex has room for 42 bits on each axis. On a body too large for that, this many low bits are dropped.
  int shift_ = 0;
  SlotPool<PatchMesh> meshes_;
  SlotPool<PatchTile> tiles_;
  SlotPool<PatchTile> shores_;
  SlotPool<PatchTile> rivers_;
};

}  // namespace stillpoint::engine

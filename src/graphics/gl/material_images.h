#pragma once

#include "graphics/gl/gl.h"
#include "ground/materials/shading.h"

namespace stillpoint::engine::render {

/// The textures of a world's own materials, as material_textures.glsl reads them.
class MaterialImages {
 public:
  /// A tile's shares of the materials that have textures. It is empty if the tile has none of those.
  struct Shares {
    Handle texture;
    int present = 0;  ///< A bit for each of those materials.
  };
  static Shares upload_shares(const Shading& shading);

  /// Uploads the textures, unless they are the ones that it has. Returns whether there are any.
  bool prepare(const std::shared_ptr<const Materials>& materials);
  /// Binds the textures, and places them for an eye. The program must be in use.
  void bind(const Program& program, const Shape& shape, const Position& eye) const;

 private:
  std::shared_ptr<const Materials> materials_;
  std::vector<std::size_t> textured_;  ///< The indices of the materials that have textures.
  Handle images_;
};

}  // namespace stillpoint::engine::render

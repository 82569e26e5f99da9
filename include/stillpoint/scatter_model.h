#pragma once

#include "stillpoint/ground.h"

namespace stillpoint {

/// The triangles of a model that share one material. They are counterclockwise when seen from the front.
struct ModelPart {
  std::vector<float> positions{};  ///< Three numbers per vertex.
  std::vector<float> normals{};    ///< Three numbers per vertex.
  std::vector<float> uvs{};        ///< Two numbers per vertex, from the texture's top left corner.
  std::vector<float> colors{};     ///< Linear red, green and blue for each vertex, which multiply the texture.
  std::vector<std::uint32_t> indices{};
  int texture_side = 0;                 ///< The texture's width, or 0 if there is none. A built-in one is square.
  std::vector<std::uint8_t> texture{};  ///< sRGB and alpha, with four bytes per texel, from the top row.
  float cutoff = 0.0F;                  ///< The triangles have holes where the texture's alpha is below this.
  bool double_sided = false;
  bool tinted = false;  ///< Whether an instance's color multiplies the part's.
};

/// The shape of a rock or a plant, before an instance's scale, rotation and position. Its z axis points up.
struct ScatterModel {
  std::vector<ModelPart> parts{};  ///< The triangles that pictures draw and that rays meet.
  /// The convex hull of all the parts, for a physics engine: three numbers per vertex, and three indices per triangle.
  std::vector<float> hull_positions{};
  std::vector<std::uint32_t> hull_indices{};
};

/// Returns the built-in model for an instance's `kind` and `variant`. It is not in the ground library.
STILLPOINT_API ScatterModel scatter_model(ScatterKind kind, int variant);
/// Returns the model for an instance's `rule` and `variant`, which may be one of the world's own.
STILLPOINT_API ScatterModel scatter_model(const Ground& ground, int rule, int variant);

}  // namespace stillpoint

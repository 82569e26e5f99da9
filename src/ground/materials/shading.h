#pragma once

#include <cstdint>
#include <vector>

#include "ground/materials/image.h"
#include "ground/query/sampler.h"

// Turns samples of the ground into the texels of a tile: colors, normals and surface types.
namespace stillpoint::engine {

/// Decodes a normal from a texel of `Shading::tilt`.
inline glm::dvec3 tilted(const glm::dvec3& up, const Texel& tilt) {
  return glm::normalize(up + (glm::dvec3(tilt) - 128.0) / 127.0);
}

/// How the ground looks at the samples of a grid, without its outermost ring.
struct Shading {
  int columns = 0;
  int rows = 0;
  /// The color in sRGB. Alpha is how open the sample is to the sky, for ambient occlusion.
  std::vector<Texel> color;
  /// The normal minus up, in the body's frame, encoded as 128 + 127 x. Alpha is the share of soil. A smooth globe is
  /// exactly 128, so eight bits leave no bands on it.
  std::vector<Texel> tilt;
  /// The shares of sand, grass, forest and snow. Rock has what they and soil leave. A material of the world's own
  /// counts as the one whose pattern it has.
  std::vector<Texel> cover;
  /// The share of each material by itself, times 255. A list is empty if its material is absent. There are none at all
  /// unless the world has materials or textures of its own.
  std::vector<std::vector<std::uint8_t>> shares;
  std::shared_ptr<const Materials> materials;
  /// The ground and the water, without what the spacing hides. Only `shade_sites` fills this.
  std::vector<Water> water;

  [[nodiscard]] glm::dvec3 normal(int index, const glm::dvec3& up) const { return tilted(up, tilt[index]); }
  /// Returns the surface type with the largest share.
  [[nodiscard]] SurfaceType type(int index) const;
};

/// Shades a grid, which must have been sampled with `Wanted::heights_and_surface`.
Shading shade(const Ground& ground, const Grid& grid);
/// Shades sites that may lie anywhere, as a grid of this spacing would show each of them, and returns them as one row.
/// The normals are for heights that are multiplied by `exaggeration`.
Shading shade_sites(const Ground& ground, std::span<const Site> sites, double spacing, double exaggeration = 1.0);

}  // namespace stillpoint::engine

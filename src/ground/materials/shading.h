#pragma once

#include <cstdint>
#include <vector>

#include "ground/query/sampler.h"

namespace stillpoint::engine {

using Texel = glm::vec<4, std::uint8_t>;

/// The normal that a `Shading` has as a tilt.
inline glm::dvec3 tilted(const glm::dvec3& up, const Texel& tilt) {
  return glm::normalize(up + (glm::dvec3(tilt) - 128.0) / 127.0);
}

/// How the ground looks at the samples of a grid, less its outermost ring.
struct Shading {
  int columns = 0;
  int rows = 0;
  /// sRGB, and how open the sample is to the sky.
  std::vector<Texel> color;
  /// The normal minus up in the body's frame, as 128 + 127 x; and the share of soil. A smooth globe is exactly 128, so
  /// eight bits leave no bands on it.
  std::vector<Texel> tilt;
  /// The shares of sand, grass, forest and snow. Rock has what they and soil leave.
  std::vector<Texel> cover;

  [[nodiscard]] glm::dvec3 normal(int index, const glm::dvec3& up) const { return tilted(up, tilt[index]); }
  /// The one with the largest share.
  [[nodiscard]] SurfaceType type(int index) const;
};

/// The grid was sampled with its surface.
Shading shade(const Ground& ground, const Grid& grid);
/// One row, of sites that may lie anywhere, as a grid of this spacing would show each. The normals are those of
/// heights that are `exaggeration` times as great.
Shading shade_sites(Sampler& sampler, std::span<const Site> sites, double spacing, double exaggeration = 1.0);
/// Of the exact ground.
void find_surfaces(Sampler& sampler, std::span<const Site> sites, std::span<Surface> surfaces);

}  // namespace stillpoint::engine

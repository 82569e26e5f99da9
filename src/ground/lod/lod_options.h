#pragma once

#include <cstddef>
#include <cstdint>

namespace stillpoint::engine {

/// The settings for choosing a body's level of detail.
struct LodOptions {
  /// `screen_error` and `distance` refine a quadtree of patches. `implicit` makes no mesh, and is for the ray caster.
  enum class Rule : std::uint8_t { screen_error, distance, bintree, implicit };

  Rule rule = Rule::screen_error;
  double pixel_error = 2.0;
  /// For `Rule::distance`, this is the range of the finest level, whose patches are 16 to 32 m wide.
  double view_distance = 50.0;
  /// An image also needs small texels, but needs little detail behind a ridge. For an exported mesh, the reverse is
  /// true.
  bool for_picture = true;
  /// If this is false, hidden patches are drawn too. The visible patches are the same either way.
  bool cull = true;
  /// A morph takes this long, or longer if a vertex would move more than half a pixel per frame. Zero disables
  /// morphing.
  double morph_seconds = 0.2;
  std::size_t memory_budget = std::size_t{512} << 20;

  // These options apply to `Rule::bintree`.
  int triangles = 200000;    ///< The budget for the whole body, including culled triangles.
  bool by_distance = false;  ///< Whether the triangle that looks largest splits first, however flat it is.
  double exaggeration = 1.0;
};

}  // namespace stillpoint::engine

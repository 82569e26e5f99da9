#pragma once

#include <cstddef>
#include <cstdint>

namespace stillpoint::engine {

struct LodOptions {
  /// The quadtree in two ways; the bintree; and no mesh at all, for the ray caster.
  enum class Rule : std::uint8_t { screen_error, distance, bintree, implicit };

  Rule rule = Rule::screen_error;
  double pixel_error = 2.0;
  /// For `distance`: the range of the finest tier, whose patches are 16 to 32 m wide.
  double view_distance = 50.0;
  /// A picture needs small texels too, and little of what lies behind a ridge. An exported mesh is the other way round.
  bool for_picture = true;
  /// Off, hidden patches are drawn as well. The rest are the same either way.
  bool cull = true;
  /// A morph takes this long, or as much longer as keeps each vertex under half a pixel a frame. Zero for no morph.
  double morph_seconds = 0.2;
  std::size_t memory_budget = std::size_t{512} << 20;

  // For `bintree`.
  int triangles = 200000;    ///< Of the whole body, the culled ones too.
  bool by_distance = false;  ///< Whether the triangle that looks largest splits first, rough or not.
  double exaggeration = 1.0;
};

}  // namespace stillpoint::engine

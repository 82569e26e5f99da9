#pragma once

#include "cli/options/command.h"
#include "graphics/scene/display.h"
#include "graphics/scene/draw_list.h"
#include "ground/lod/roam.h"

namespace stillpoint::engine::app {

/// The options that choose the terrain's level of detail.
struct DetailOptions {
  /// Throws `Error` for an option that belongs to another rule than the chosen one. `even_level` says that the
  /// command's own --level was given, which implies the bintree as --exaggerate does.
  [[nodiscard]] LodOptions resolve(bool even_level = false) const;
  /// Prints a note if the memory budget made a view coarser than was asked for.
  void note_if_coarsened(const Selection& selection) const;

  static constexpr std::array<std::string_view, 3> rule_names{"quadtree", "distance", "bintree"};
  static constexpr std::array<std::string_view, 2> priority_names{"wedgie", "distance"};

  const Command& command;
  Parser parser = command.parser.under("Detail");
  Option<LodOptions::Rule> lod{parser, "--lod", "RULE", choice<LodOptions::Rule>(rule_names),
                               "quadtree, by screen error (default); distance; or bintree"};
  Option<double> pixel_error{parser, "--pixel-error", "PIXELS", number(LodOptions().pixel_error, 0.1, 1000.0),
                             "For quadtree (default: 2)"};
  Option<double> view_distance{parser, "--view-distance", "METERS", number(LodOptions().view_distance, 0.1, 1e9),
                               "For distance: the finest tier's range (default: 50)"};
  Option<int> triangles{parser, "--triangles", "N", integer(Roam::min_triangles, max_bintree_triangles),
                        "For bintree: the budget, for the whole body (default: 200000)"};
  Option<bool> distance_priority{parser, "--priority", "RULE", choice<bool>(priority_names),
                                 "For bintree: wedgie, by screen error (default); or distance"};
  Option<double> exaggerate{parser, "--exaggerate", "FACTOR", number(1.0, 0.0, BintreeGround::max_exaggeration),
                            "For bintree: multiply the heights by this"};
  Option<std::size_t> memory{parser, "--memory", "MIB", integer(16, 65536), "The budget for patches (default: 512)"};
  Flag no_cull{parser, "--no-cull", "Keep what is out of view or beyond the horizon"};
};

/// The options that choose the renderer and what it draws.
struct PictureOptions {
  /// Whether the ray caster was chosen, or is the only renderer in this build.
  [[nodiscard]] bool uses_ray_caster() const;
  [[nodiscard]] RenderOptions resolve() const;

  static constexpr std::array<std::string_view, 2> renderer_names{"gl", "raycast"};

  Parser parser;
  /// If this is set and returns true, the default renderer is the ray caster.
  std::function<bool()> prefers_ray_caster{};
  Option<bool> raycast{parser, "--renderer", "NAME", choice<bool>(renderer_names),
                       "gl (default); or raycast, which needs no OpenGL"};
  Option<int> samples{
      parser, "--samples", "N", integer(1, RenderOptions::max_samples),
      "Anti-aliasing: N by N samples a pixel, 1 to 4 (default: 2; 1 for raycast, and in a window with no GPU)"};
  Flag no_shadows{parser, "--no-shadows", "Leave out the shadows of the ground and of objects"};
  Flag levels{parser, "--levels", "Give each level of patches a color"};
  Flag wireframe{parser, "--wireframe", "Draw the mesh's edges over the ground"};
};

}  // namespace stillpoint::engine::app

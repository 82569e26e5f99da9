#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "stillpoint/abilities.h"

namespace stillpoint::engine {

/// Returns a player's speed limit in meters per second. By default it grows with the height above the datum, as the
/// viewer's flying speed does.
inline double speed_limit_at(const Abilities& abilities, double height) {
  return abilities.speed_limit.value_or(340.0 + 4.0 * std::max(height, 0.0));
}

/// What a server enforces on its players, from the world file's `[server]` table. docs/rules.md describes each key.
struct Rules {
  Abilities abilities;
  bool free_travel = true;  ///< Whether players may teleport anywhere, or only to viewpoints.
  double sight = 500.0;     ///< A client receives an object within this many times its bounding radius.
  double reach = 100.0;     ///< A player changes only what is within this many meters.
  bool tags = false;        ///< Whether players may set tags, and change the objects that have one.
  std::map<std::string, std::string> teams;  ///< The team of each account that is in one.

  std::size_t max_objects = 1000;
  std::size_t max_movable = 32;
  std::size_t max_edits = 100;      ///< Pads and roads.
  std::size_t max_strokes = 10000;  ///< Strokes of brushes, and clearings.
  std::size_t max_shape_points = 512;
  std::size_t max_data = 16384;
  std::size_t max_road_points = 64;
  std::size_t max_model_bytes = std::size_t{64} << 20;
  std::size_t max_batch = 1000;
  std::size_t max_names = 16;
  double max_object_radius = 100.0;
  double max_object_speed = 1000.0;
  double max_light_range = 200.0;
  double max_edit_radius = 200.0;
  double max_stroke_radius = 50.0;
  double max_edit_depth = 100.0;
  double max_road_length = 2000.0;
  double max_change_rate = 20.0;  ///< Changes per second. Ten seconds' worth may come at once.
};

}  // namespace stillpoint::engine

#pragma once

#include <optional>

namespace stillpoint {

/// How a server lets a player move. The defaults are those of a world file's `[server]` table. See docs/rules.md.
struct Abilities {
  /// The greatest speed under the player's own power, in m/s. The default is 340, plus four times the height above the
  /// datum. Falling, riding and being pushed add to it.
  std::optional<double> speed_limit{};
  double jump_speed = 6.0;  ///< The greatest upward speed at takeoff, in m/s.
  double jetpack = 0.0;     ///< The acceleration of the player's jetpack, in m/s^2.
  bool flying = false;      ///< Whether the player may ignore gravity.
  bool no_clip = false;     ///< Whether the player may pass through objects, rocks and plants.

  friend bool operator==(const Abilities&, const Abilities&) = default;
};

}  // namespace stillpoint

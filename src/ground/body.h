#pragma once

#include <optional>
#include <string>

#include "base/space/frame.h"
#include "ground/appearance.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// The names are in the order of `Above`.
inline constexpr std::array<std::string_view, 4> above_names{"surface", "sea", "datum", "ground"};

/// A position, and the coordinates that define its east, north and up axes. At a pole, the coordinates keep the
/// longitude that was given.
struct Place {
  Position position;
  Coordinates where;
};

/// A star at the origin of the system's frame. It has no ground.
struct Sun {
  double radius = 6.96e8;
  double gravity = 274.0;

  /// Returns the gravitational parameter GM, in m³/s².
  [[nodiscard]] double attraction() const { return gravity * radius * radius; }
};

/// The angular radius in radians of the sun of a world that has no `Sun`, which is that of ours from the Earth.
inline constexpr double default_sun_radius = 0.0047;

/// A planet or a moon: its ground, its motion, its gravity and its appearance.
struct Body {
  std::string name;
  Ground ground;
  BodyFrame frame;
  std::optional<std::size_t> parent;  ///< The index of the parent, which comes earlier in the world's list.
  double gravity = 9.81;
  /// If this is set, gravity near the ground is the normal gravity of WGS84, and `gravity` sets only the mass.
  bool normal_gravity = false;
  WorldTime day{};  ///< The same as `frame.day`, except on a plane, which stands still while its sun circles it.
  /// The radius of the sphere of influence, outside which the parent's gravity applies.
  double influence = HUGE_VAL;
  Appearance appearance;
  /// All bodies of a world have the same sun. Without one, light comes from far along the system's x axis.
  std::optional<Sun> sun;

  /// Returns the gravitational parameter GM, in m³/s².
  [[nodiscard]] double attraction() const { return gravity * ground.shape().radius() * ground.shape().radius(); }

  /// Returns the height above the datum from which an altitude is measured at this location on the ground. Throws an
  /// `Error` for `Above::sea` on a body with no sea and no geoid.
  [[nodiscard]] double base_height(const Location& on_ground, Above above) const;
  /// Throws an `Error` for coordinates off the body, an altitude that is not finite, or the sea of a dry body.
  [[nodiscard]] Place place(const Coordinates& where, double altitude, Above above = Above::surface) const;
  [[nodiscard]] Place place(const Position& position) const;
  /// Returns the altitude above the ground, or above the water where there is any.
  [[nodiscard]] double altitude(const Position& position) const;
};

}  // namespace stillpoint::engine

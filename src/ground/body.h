#pragma once

#include <optional>
#include <string>

#include "base/space/frame.h"
#include "ground/appearance.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// What an altitude is measured from. The surface is the ground, or the sea where that is higher.
enum class Above : std::uint8_t { surface, sea, datum, ground };
inline constexpr std::array<std::string_view, 4> above_names{"surface", "sea", "datum", "ground"};

/// A position, with the coordinates whose east, north and up go with it. At a pole they keep the longitude given.
struct Place {
  Position position;
  Coordinates where;
};

/// A star at the origin of the system's frame. It has no ground.
struct Sun {
  double radius = 6.96e8;
  double gravity = 274.0;

  [[nodiscard]] double attraction() const { return gravity * radius * radius; }
};

struct Body {
  std::string name;
  Ground ground;
  BodyFrame frame;
  std::optional<std::size_t> parent;  ///< An earlier body.
  double gravity = 9.81;
  /// Near the ground it pulls as WGS84's ellipsoid does, and `gravity` sets only its mass.
  bool normal_gravity = false;
  WorldTime day{};              ///< The frame's, but for a plane, which stands still while its sun goes round.
  double influence = HUGE_VAL;  ///< Farther from its center, the parent's gravity rules.
  Appearance appearance;
  std::optional<Sun> sun;  ///< The same for all of a world's. With none, the light comes from far along the system's x.

  /// Its mass times the constant of gravitation.
  [[nodiscard]] double attraction() const { return gravity * ground.shape().radius() * ground.shape().radius(); }

  /// Where an altitude starts, over this place of the ground. Throws for the sea of a dry body with no geoid.
  [[nodiscard]] double base_height(const Location& on_ground, Above above) const;
  /// Throws for coordinates off the body, an altitude that is not finite, or the sea of a dry body.
  [[nodiscard]] Place place(const Coordinates& where, double altitude, Above above = Above::surface) const;
  [[nodiscard]] Place place(const Position& position) const;
  /// Above the surface.
  [[nodiscard]] double altitude(const Position& position) const;
};

}  // namespace stillpoint::engine

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "space/attitude.h"
#include "space/frame.h"
#include "terrain/ground.h"
#include "world/appearance.h"

// The object system: what there is, at its true position. It knows of no eye and no picture.
namespace stillpoint::engine {

/// What an altitude is measured from. The surface is the ground, or the sea where that is higher.
enum class Above : std::uint8_t { surface, sea, datum };
inline constexpr std::array<std::string_view, 3> above_names{"surface", "sea", "datum"};

/// A position, with the coordinates whose east, north and up go with it. At a pole they keep the longitude given.
struct Place {
  Position position;
  Coordinates where;
};

struct Body {
  std::string name;
  Ground ground;
  BodyFrame frame;
  std::optional<std::size_t> parent;  ///< An earlier body.
  double gravity = 9.81;
  Appearance appearance;

  /// Throws for coordinates off the body, an altitude that is not finite, or the sea of a dry body.
  [[nodiscard]] Place place(const Coordinates& where, double altitude, Above above = Above::surface) const;
  [[nodiscard]] Place place(const Position& position) const;
  /// Above the surface.
  [[nodiscard]] double altitude(const Position& position) const;
};

/// In degrees, as seen from some place: clockwise from north, and up from level.
struct SunAngles {
  double azimuth = 0.0;
  double elevation = 0.0;
};

inline constexpr double min_fov = 0.01;
inline constexpr double max_fov = 170.0;

struct Viewpoint {
  std::string name;
  std::size_t body = 0;
  Place place;
  Attitude attitude;
  double fov = 60.0;
  std::optional<SunAngles> sun;
};

struct World {
  static constexpr int format = 1;

  std::vector<Body> bodies;  ///< At least one.
  std::vector<Viewpoint> viewpoints;

  /// Both throw for an unknown name, and list the known ones.
  [[nodiscard]] std::size_t find_body(std::string_view name) const;
  [[nodiscard]] const Viewpoint& find_viewpoint(std::string_view name) const;

  /// Of every body's ground.
  [[nodiscard]] std::uint64_t ground_hash() const;
};

}  // namespace stillpoint::engine

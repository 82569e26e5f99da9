#pragma once

#include <compare>
#include <cstdint>

#include "stillpoint/error.h"

// Units are meters, seconds, kilograms and degrees. Bad input throws `Error`, and changes nothing.
//
// The structs of this header are closed: they never change. Those of the others may gain fields at their ends, unless
// marked closed, and enums may gain values. docs/library.md has the rules.
namespace stillpoint {

struct Vec3 {
  double x = 0.0;
  double y = 0.0;
  double z = 0.0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

/// Turns an object's or a camera's own axes (x right, y forward, z up) into its frame's. It need not be normalized.
struct Quat {
  double x = 0.0;
  double y = 0.0;
  double z = 0.0;
  double w = 1.0;
};

/// A place in some frame, in units of 2^-16 m. It reaches ±940 AU with the same precision everywhere.
struct Position {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t z = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// In meters. Both throw where the result is out of reach.
STILLPOINT_API Vec3 operator-(const Position& to, const Position& from);
STILLPOINT_API Position operator+(const Position& from, const Vec3& meters);

/// The vector turned by the rotation.
STILLPOINT_API Vec3 operator*(const Quat& rotation, const Vec3& vector);

/// On a plane, `lat` is meters east of its center and `lon` meters north.
struct Coordinates {
  double lat = 0.0;
  double lon = 0.0;
};

/// Applied in this order: clockwise from north, up from level, and right side down.
struct Attitude {
  double heading = 0.0;
  double pitch = 0.0;
  double roll = 0.0;
};

/// A body's spinning frame, in which its ground is still, has z through the north pole and x through latitude 0,
/// longitude 0. Its non-rotating frame has the same center, and the axes of the system's frame.
struct Frame {
  int body = 0;  ///< -1 for the system's frame, which holds the bodies that have no parent.
  bool spinning = true;

  friend bool operator==(const Frame&, const Frame&) = default;
};

struct Motion {
  Frame frame{};
  Position position{};
  Quat rotation{};
  Vec3 velocity{};
  Vec3 angular_velocity{};  ///< On the frame's axes, in degrees a second.
};

}  // namespace stillpoint

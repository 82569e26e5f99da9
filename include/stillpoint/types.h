#pragma once

#include <compare>
#include <cstdint>

#include "stillpoint/error.h"

// The value types that the whole API shares. Units are meters, seconds, kilograms and degrees. Throughout the API,
// invalid input throws `Error` and changes nothing.
//
// The structs in this header are closed, which means that they never change. In a later release, the structs in other
// headers may gain fields at the end unless they are marked as closed, and enums may gain values. "Compatibility" in
// docs/library.md has the rules.
namespace stillpoint {

/// An offset, a direction or a velocity.
struct Vec3 {
  double x = 0.0;
  double y = 0.0;
  double z = 0.0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

/// A quaternion that rotates an object's or a camera's own axes (x right, y forward, z up) into its frame's axes. It
/// need not be normalized, but it must not be zero.
struct Quat {
  double x = 0.0;
  double y = 0.0;
  double z = 0.0;
  double w = 1.0;
};

/// A point in a reference frame, in units of 2^-16 m (15 µm). The precision is the same everywhere out to ±940 AU. A
/// position does not record which frame it is in.
struct Position {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t z = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// Returns the offset in meters between two positions. Throws `Error` if the result is out of range.
STILLPOINT_API Vec3 operator-(const Position& to, const Position& from);
/// Returns a position that is moved by an offset. Throws `Error` if the result is out of range.
STILLPOINT_API Position operator+(const Position& from, const Vec3& meters);

/// Applies a rotation to a vector.
STILLPOINT_API Vec3 operator*(const Quat& rotation, const Vec3& vector);

/// Latitude and longitude, in degrees. On a plane, `lat` is meters east of the center and `lon` is meters north.
struct Coordinates {
  double lat = 0.0;
  double lon = 0.0;
};

/// An orientation relative to the local horizon. The three angles are applied in this order.
struct Attitude {
  double heading = 0.0;  ///< Degrees clockwise from north.
  double pitch = 0.0;    ///< Degrees up from level.
  double roll = 0.0;     ///< Degrees by which the right side is lowered.
};

/// Identifies a reference frame. A body's ground is at rest in its spinning frame, which has z through the north pole
/// and x through latitude 0, longitude 0. Its non-rotating frame has the same center, and the system frame's axes.
struct Frame {
  int body = 0;  ///< The index of the body, or -1 for the system's frame, which holds the bodies that have no parent.
  bool spinning = true;

  friend bool operator==(const Frame&, const Frame&) = default;
};

/// A position, a rotation and velocities, all in one reference frame.
struct Motion {
  Frame frame{};
  Position position{};
  Quat rotation{};
  Vec3 velocity{};
  Vec3 angular_velocity{};  ///< Degrees per second, on the frame's axes.
};

}  // namespace stillpoint

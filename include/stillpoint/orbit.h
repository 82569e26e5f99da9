#pragma once

#include "stillpoint/types.h"

namespace stillpoint {

/// The Keplerian elements of a path around one body. Angles are measured from that body's equator, and from the x axis
/// of its non-rotating frame. Around the sun, they are measured from the x-y plane of the system's frame.
struct Orbit {
  int body = 0;                  ///< The index of the body, or -1 for the sun.
  double semi_major_axis = 0.0;  ///< It is negative for a hyperbola.
  double eccentricity = 0.0;
  double inclination = 0.0;
  double ascending_node = 0.0;
  double periapsis = 0.0;     ///< The argument of periapsis, from the ascending node.
  double true_anomaly = 0.0;  ///< The angle from the periapsis to the object.

  // `World::orbit` derives these, and `World::orbit_motion` ignores them. On a path that escapes, the apoapsis and the
  // period are infinite.
  double periapsis_altitude = 0.0;  ///< Meters above the body's equatorial radius.
  double apoapsis_altitude = 0.0;
  double period = 0.0;
  double time_to_periapsis = 0.0;  ///< It is negative on a path that escapes and has passed the periapsis.
};

/// A point of a predicted path. This struct is closed.
struct PathPoint {
  double time = 0.0;  ///< On the world's clock.
  Motion motion{};    ///< In the non-rotating frame of the body that attracts the object at that time.
};

}  // namespace stillpoint

#pragma once

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// Degrees, applied in this order: heading clockwise from north, pitch up from level, roll with the right side down.
struct Attitude {
  double heading = 0.0;
  double pitch = 0.0;
  double roll = 0.0;
};

/// The unit vector in east, north, up at a compass bearing and an angle above the level, in degrees.
glm::dvec3 local_direction(double azimuth, double elevation);

/// Turns an eye's axes (x right, y up, looking along -z) into east, north, up.
glm::dmat3 local_from_eye(const Attitude& attitude);

/// The same for an object's axes: x right, y forward, z up.
glm::dmat3 local_from_object(const Attitude& attitude);
Attitude attitude_of(const glm::dmat3& local_from_object);

}  // namespace stillpoint::engine

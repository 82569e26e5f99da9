#pragma once

#include "base/space/vectors.h"
#include "stillpoint/types.h"

namespace stillpoint::engine {

/// Returns the unit vector, in east-north-up axes, for a compass bearing and an angle above the horizontal, both in
/// degrees.
glm::dvec3 local_direction(double azimuth, double elevation);

/// Returns the rotation from an eye's axes (x right, y up, looking along -z) to east-north-up axes.
glm::dmat3 local_from_eye(const Attitude& attitude);

/// Returns the rotation from an object's axes (x right, y forward, z up) to east-north-up axes.
glm::dmat3 local_from_object(const Attitude& attitude);
/// The inverse of `local_from_object`. The heading is from 0 to 360.
Attitude attitude_of(const glm::dmat3& local_from_object);

}  // namespace stillpoint::engine

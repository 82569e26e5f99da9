#pragma once

#include "base/space/frame.h"
#include "stillpoint/orbit.h"

// The two-body problem, for a point that one body attracts. `attraction` is the body's gravitational parameter GM, and
// all vectors are on inertial axes, from the body's center.
namespace stillpoint::engine {

/// Returns a motion after `seconds` along its conic, by the universal variable (Bate, Mueller and White, "Fundamentals
/// of Astrodynamics"). The result is as precise after any number of turns. The rotation and the spin are unchanged.
Motion along_conic(double attraction, const Motion& start, double seconds);

/// These convert between a position and velocity and the elements of their orbit, apart from its `body`. `radius` is
/// what the altitudes are measured from. The second throws an `Error` for elements that make no orbit.
stillpoint::Orbit elements_of(double attraction, double radius, const glm::dvec3& point, const glm::dvec3& velocity);
std::pair<glm::dvec3, glm::dvec3> state_on(double attraction, const stillpoint::Orbit& orbit);

}  // namespace stillpoint::engine

#pragma once

#include "base/space/vectors.h"

// This is the normal gravity field of WGS84: the field of an ellipsoid whose surface is level when it spins at the
// Earth's rate.
namespace stillpoint::engine::wgs84 {

/// The Earth's gravitational parameter GM, in m³/s².
inline constexpr double attraction = 3.986004418e14;
/// The Earth's rate of rotation, in radians per second.
inline constexpr double angular_velocity = 7.292115e-5;

/// Returns the acceleration due to the mass alone, at `point` meters from the center, with z along the pole. Adding the
/// centrifugal term gives Somigliana's formula on the ellipsoid, and its continuation above.
glm::dvec3 gravitation(const glm::dvec3& point);

}  // namespace stillpoint::engine::wgs84

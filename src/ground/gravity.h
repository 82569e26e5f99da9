#pragma once

#include "base/space/vectors.h"

// The normal gravity field of WGS84: that of an ellipsoid whose surface is level when it spins at the Earth's rate.
namespace stillpoint::engine::wgs84 {

/// The Earth's mass times the constant of gravitation, in m³/s².
inline constexpr double attraction = 3.986004418e14;
/// In radians a second.
inline constexpr double angular_velocity = 7.292115e-5;

/// The pull of the mass alone, at `point` meters from the center, with z along the pole. Adding the centrifugal term
/// gives Somigliana's formula on the ellipsoid, and its continuation above.
glm::dvec3 gravitation(const glm::dvec3& point);

}  // namespace stillpoint::engine::wgs84

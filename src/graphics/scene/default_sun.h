#pragma once

#include "world/scene/world.h"

// Chooses a direction toward the sun, in a body's frame, that lights a view well.
namespace stillpoint::engine {

/// Returns the viewpoint's own sun. If it has none, the sun lights the view from the side, which shows relief best.
SunAngles viewpoint_sun_angles(const Viewpoint& viewpoint);
/// Returns that sun as a direction. One that the viewpoint did not choose is raised by `sun_from_orbit`.
glm::dvec3 viewpoint_sun(const Shape& shape, const Viewpoint& viewpoint);

/// Raises `sun` toward the eye's zenith as the eye gets farther from the body, because from orbit a low sun leaves half
/// of the globe dark.
glm::dvec3 sun_from_orbit(const Shape& shape, const glm::dvec3& sun, const Position& eye);

}  // namespace stillpoint::engine

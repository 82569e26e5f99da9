#pragma once

#include "world/scene/world.h"

// Directions toward the sun, in a body's frame.
namespace stillpoint::engine {

/// The viewpoint's own sun or, if it has none, one that lights its view from the side, where relief shows best.
glm::dvec3 sun_for(const Shape& shape, const Viewpoint& viewpoint);

/// A landing's sun, drawn toward the eye the farther out that is: from orbit, a low sun leaves half of the globe dark.
glm::dvec3 sun_from_orbit(const Shape& shape, const glm::dvec3& sun, const Position& eye);

}  // namespace stillpoint::engine

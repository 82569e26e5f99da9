#pragma once

#include "world/scene/world.h"

// Chooses default viewpoints that show a body well.
namespace stillpoint::engine {

/// The height of a default viewpoint above the ground, in meters.
inline constexpr double eye_level = 2.0;

/// Returns the pitch, in degrees, that puts the horizon in the upper part of the picture. From far away, it centers the
/// body instead.
double framing_pitch(const Shape& shape, double altitude);

/// Searches a body for an eye-level viewpoint on dry, gentle ground that faces high relief across open land. The result
/// is deterministic.
Viewpoint scenic_viewpoint(const Body& body);

/// Returns the body's first viewpoint, or a scenic viewpoint if it has none.
Viewpoint default_viewpoint(const World& world, std::size_t body);

}  // namespace stillpoint::engine

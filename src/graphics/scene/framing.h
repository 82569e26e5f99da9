#pragma once

#include "world/scene/world.h"

namespace stillpoint::engine {

inline constexpr double eye_level = 2.0;

/// The pitch that puts a body's horizon in the upper part of the picture, and from far out its center in the middle.
double framing_pitch(const Shape& shape, double altitude);

/// Searches a body for a place on dry, gentle ground, at eye level, that faces high relief across open land.
Viewpoint scenic_viewpoint(const Body& body);

/// The body's first viewpoint or, if it has none, a scenic one.
Viewpoint default_viewpoint(const World& world, std::size_t body);

}  // namespace stillpoint::engine

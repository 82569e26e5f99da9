#pragma once

#include "world/scene/world.h"

// Formats entries that can be appended to a world file. Each entry begins with an empty line.
namespace stillpoint::engine {

/// Returns an sRGB color as "#rrggbb".
std::string color_text(const glm::vec3& color);

std::string viewpoint_entry(const World& world, const Viewpoint& viewpoint);
/// The object must be upright, and in a body's spinning frame.
std::string object_entry(const World& world, const Object& object);
/// The entry must be placed among the layers of the pad's body.
std::string pad_entry(const Edit& edit, const Coordinates& where);

}  // namespace stillpoint::engine

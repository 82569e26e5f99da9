#pragma once

#include "world/scene/world.h"

// Things as a world file has them, to be added to one. Each begins with an empty line.
namespace stillpoint::engine {

std::string viewpoint_entry(const World& world, const Viewpoint& viewpoint);
/// Of an upright one in a body's spinning frame.
std::string object_entry(const World& world, const Object& object);
/// It belongs among its body's layers.
std::string pad_entry(const Edit& edit, const Coordinates& where);

}  // namespace stillpoint::engine

#pragma once

#include "ground/file/keys.h"
#include "world/file/world_file.h"

// The readers of the parts of a world file that the ground does not depend on.
namespace stillpoint::engine::world_file {

Place read_place(const Table& table, const Body& body);
Attitude read_attitude(const Table& table);

/// Gives the look of a model by its name and scale.
using FindLook = std::function<ObjectAppearance(const std::string&, double)>;
Object read_object(const Value& value, const World& world, const FindLook& find_look);

}  // namespace stillpoint::engine::world_file

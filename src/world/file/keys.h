#pragma once

#include "ground/file/keys.h"
#include "world/file/world_file.h"

// The readers of the parts of a world file that the ground does not depend on.
namespace stillpoint::engine::world_file {

/// Reads the keys `at` and `above`, or `position`. The default is 2 m above the surface at latitude and longitude 0.
Place read_place(const Table& table, const Body& body);
/// Reads the keys `heading`, `pitch` and `roll`.
Attitude read_attitude(const Table& table);

/// Returns the appearance of a model, given its name and scale.
using FindAppearance = std::function<ObjectAppearance(const std::string&, double)>;
/// Reads and checks an `[[object]]` entry. This is the one definition of an object's keys, defaults and limits: the
/// server reads the JSON of its HTTP routes with it too.
Object read_object(const Value& value, const World& world, const FindAppearance& find_appearance);

}  // namespace stillpoint::engine::world_file

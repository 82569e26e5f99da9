#pragma once

#include "ground/file/keys.h"
#include "world/file/world_file.h"

// The readers of the parts of a world file that the ground does not depend on.
namespace stillpoint::engine::world_file {

/// Throws if the table has a key that is only for `owner`, which is a phrase such as "a box".
void forbid(const Table& table, std::string_view key, std::string_view owner);
/// Returns the form that the key `shape` names, or else the one that the other keys imply.
Form read_form(const Table& table, bool walks);
/// Reads the keys that give a shape its dimensions. A hull or a mesh that is to come from the `model` is left empty.
ColliderShape read_shape(const Table& table, Form form);

/// Returns the appearance of a model, given its name and scale.
using FindAppearance = std::function<ObjectAppearance(const std::string&, double)>;
/// Returns the object that a value names, or throws.
using FindObject = std::function<const Object&(const Value&)>;
/// Reads and checks an `[[object]]` entry. This is the one definition of an object's keys, defaults and limits: the
/// server reads the JSON of its HTTP routes with it too.
Object read_object(const Value& value, const World& world, const FindAppearance& find_appearance,
                   const FindObject& find_object);
/// Reads a `[[joint]]` entry, and adds it to its second object.
void read_joint(const Value& value, World& world, const FindObject& find_object);

}  // namespace stillpoint::engine::world_file

#pragma once

#include "net/server/commands/json_values.h"
#include "net/server/persistence/storage.h"

// Converts objects and edits to and from the JSON of the HTTP routes.
//
// JSON is a second syntax for the entries of a world file, and deliberately has no reader of its own. Both syntaxes
// are parsed into one kind of tree, that of toml++, and the world file's readers take it from there. The two therefore
// cannot differ in their keys, defaults, limits or error messages. Invalid input throws an `Error`.
namespace stillpoint::engine::server {

Object object_from(Json json, const World& world, AssetStore& assets);
/// Returns `object` with the keys of `patch` changed. A key that is null returns to its default.
Object patched(const Object& object, Json patch, const World& world, AssetStore& assets);
Json json_of(const Object& object, const World& world, AssetStore& assets);

NewEdit edit_from(Json json, const World& world);
Json json_of(const World::BodyEdit& edit, const World& world);

/// These add a part of an object's keys. `origin` is where the axes of its keys start, relative to its position.
void add_shape_keys(const ColliderShape& shape, Json& json);
void add_physics_keys(const Object& object, const glm::dvec3& origin, Json& json);

}  // namespace stillpoint::engine::server

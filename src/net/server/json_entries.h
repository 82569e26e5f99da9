#pragma once

#include <nlohmann/json.hpp>

#include "net/server/library.h"
#include "world/scene/world.h"

// Objects and edits as JSON, with the keys of a world file and by its readers. What is wrong throws an `Error`.
namespace stillpoint::engine::server {

using Json = nlohmann::ordered_json;

/// Of an object with its nesting within the limit.
Json parse_json(std::string_view text);
std::string json_text(const Json& json);

Object object_from(Json json, const World& world, const Library& library);
/// A key that is null goes back to its default.
Object patched(const Object& object, Json patch, const World& world, Library& library);
Json json_of(const Object& object, const World& world, Library& library);

/// With its body.
std::pair<std::size_t, Flatten> flatten_from(Json json, const World& world);
Json json_of(const World::BodyEdit& edit, const World& world);

}  // namespace stillpoint::engine::server

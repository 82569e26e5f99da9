#pragma once

#include <nlohmann/json.hpp>

#include "net/server/assets/asset_store.h"

// Converts objects and edits to and from the JSON of the HTTP routes.
//
// The JSON has the keys of a world file. It is copied into a TOML table in memory and read by the world file's own
// readers, so both formats have the same defaults, limits and error messages. Invalid input throws an `Error`.
namespace stillpoint::engine::server {

using Json = nlohmann::ordered_json;

/// Parses a request's body, which must be a JSON object within the limits on nesting and on the number of keys.
Json parse_json(std::string_view text);
std::string json_text(const Json& json);

Object object_from(Json json, const World& world, const AssetStore& assets);
/// Returns `object` with the keys of `patch` changed. A key that is null returns to its default.
Object patched(const Object& object, Json patch, const World& world, AssetStore& assets);
Json json_of(const Object& object, const World& world, AssetStore& assets);

NewEdit edit_from(Json json, const World& world);
Json json_of(const World::BodyEdit& edit, const World& world);

}  // namespace stillpoint::engine::server

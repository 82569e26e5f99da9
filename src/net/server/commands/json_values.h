#pragma once

#include <nlohmann/json.hpp>
#include <toml++/toml.h>

#include "base/space/vectors.h"

namespace stillpoint::engine::server {

using Json = nlohmann::ordered_json;

/// Parses a request's body, which must be a JSON object within the limits on nesting and on the number of keys.
Json parse_json(std::string_view text, bool is_batch = false);
std::string json_text(const Json& json);

/// Returns the same tree of values in the form that the world file's readers take. A key that is null is left out.
std::unique_ptr<toml::node> tree_of(const Json& json);

inline void erase(Json& json, std::initializer_list<const char*> keys) {
  for (const char* key : keys) json.erase(key);
}

/// Adding zero turns a negative zero into a positive one.
inline Json list_of(const glm::dvec3& vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }
inline double rounded(double value, double steps) { return std::round(value * steps) / steps + 0.0; }

}  // namespace stillpoint::engine::server

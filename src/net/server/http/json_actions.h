#pragma once

#include "net/server/commands/json_entries.h"
#include "net/server/http/call.h"

namespace stillpoint::engine::server {

// These turn the JSON of a route, or of one change of a batch, into an action. They throw an `Error` for invalid input.

Action add_action(const Call& call, Json object);
Action change_action(std::string_view id, const Json& patch);
Action remove_action(std::string_view id);
Action undo_action(std::string_view id);

/// Returns the volumes that a stroke has moved, by the names of the materials.
Json volumes_json(const Stroke& stroke, const Materials& materials);

}  // namespace stillpoint::engine::server

#pragma once

#include "net/server/http/model_uploads.h"

// The HTTP routes, in groups that each have a file. docs/server.md describes every route.
namespace stillpoint::engine::server {

/// Returns the routes for health, metrics, the description of the world and the height of the ground.
std::vector<Route> world_routes();
/// Returns the routes that maps and globes poll: tiles, and the players' positions.
std::vector<Route> map_routes(BackgroundWorker& worker);
std::vector<Route> object_routes();
std::vector<Route> edit_routes();
std::vector<Route> batch_routes();
std::vector<Route> model_routes(ModelUploads& uploads);

}  // namespace stillpoint::engine::server

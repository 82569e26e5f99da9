#pragma once

#include "net/client/connection.h"
#include "viewer/session.h"

namespace stillpoint::engine::viewer {

/// Joins a server, and returns its world, the player's viewpoint and the link to the server. Throws if it cannot join.
Session::Start join(const client::Options& options);

}  // namespace stillpoint::engine::viewer

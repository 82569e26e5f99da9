#pragma once

#include "net/client/connection.h"
#include "viewer/session.h"

namespace stillpoint::engine::viewer {

/// Joins a server, and gives its world, the player's place in it, and the party. Throws if it cannot.
Session::Start join(const client::Options& options);

}  // namespace stillpoint::engine::viewer

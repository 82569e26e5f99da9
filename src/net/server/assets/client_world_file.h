#pragma once

#include <map>
#include <string>

#include "ground/file/document.h"

namespace stillpoint::engine::server {

/// Writes the world file that clients get, from a valid one. It describes the same ground, with the same look and
/// viewpoints. It has no comments, objects, quotas or labels, and names each elevation file by its hash in
/// `elevation_hashes` and not by a path of the server's. Presets are written out, so that a client needs neither the
/// server's presets nor its rules for extending them.
std::string client_world_file(world_file::Document& document,
                              const std::map<std::string, std::string>& elevation_hashes);

}  // namespace stillpoint::engine::server

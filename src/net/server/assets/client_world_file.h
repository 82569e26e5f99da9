#pragma once

#include <functional>
#include <string>

#include "ground/file/document.h"

namespace stillpoint::engine::server {

using FileHash = std::function<std::string(std::string_view key, const std::string& path)>;

/// Writes the world file that clients get, from a valid one. It describes the same ground, with the same look and
/// viewpoints. It has no comments, objects, quotas or labels, and names each file by the hash that `hash_of`
/// returns for its key and its path, and not by a path of the server's. Presets are written out, so that a client needs
/// neither the server's presets nor its rules for extending them.
std::string client_world_file(world_file::Document& document, const FileHash& hash_of);

}  // namespace stillpoint::engine::server

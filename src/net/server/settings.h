#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/text_input.h"
#include "net/server/game_hooks.h"
#include "net/transport/websocket.h"
#include "stillpoint/server.h"

namespace stillpoint::engine::server {

class Storage;
class Telemetry;

/// A server's public options, with its world and with the hooks that a host or a cluster sets.
struct Settings : ServerOptions {
  std::string world_name;
  std::string world_path;  ///< The world file's absolute path, or the preset's name.
  std::string world_text;  ///< The text of the file that the world was read from.
  /// If set, creates the storage to use instead of the SQLite file `database`.
  std::function<std::unique_ptr<Storage>(net::Loop&, Telemetry&)> storage;
  GameHooks game;
  /// Runs work that touches the world. A host whose other threads share the world takes its lock here.
  std::function<void(const std::function<void()>&)> exclusively = [](const auto& work) { work(); };
};

/// Adds the world's name and text to the options. If they have no database, it is named after the world file.
Settings settings_for(const std::string& file_or_preset, ServerOptions options = {}, const Encoding& encoding = {});

}  // namespace stillpoint::engine::server

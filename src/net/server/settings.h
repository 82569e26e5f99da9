#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/text_input.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::server {

class Storage;
class Telemetry;

/// The options of a server. docs/server.md describes those that the command line sets.
struct Settings {
  std::string world_name;
  std::string world_text;  ///< The text of the file that the world was read from.
  std::filesystem::path database;
  bool accept_new_ground = false;

  std::string listen = "127.0.0.1:7420";
  std::string public_url;
  std::vector<std::string> allowed_origins;
  std::string certificate;
  std::string key;
  bool no_tls = false;  ///< Allows plain HTTP on an address that others can reach.

  double bandwidth = 64000.0;  ///< The limit for each client, in bytes a second.
  /// Receives each line of the log, as JSON without a newline.
  std::function<void(std::string_view)> log;
  /// If set, creates the storage to use instead of the SQLite file `database`.
  std::function<std::unique_ptr<Storage>(net::Loop&, Telemetry&)> storage;
  /// Runs work that touches the world. A host whose other threads share the world takes its lock here.
  std::function<void(const std::function<void()>&)> exclusively = [](const auto& work) { work(); };
};

/// Returns settings with the world's name and text, and with a database named after the world file.
Settings settings_for(const std::string& file_or_preset, const Encoding& encoding = {});

}  // namespace stillpoint::engine::server

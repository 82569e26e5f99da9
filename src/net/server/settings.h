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
class Records;

struct Settings {
  std::string world_name;
  std::string world_text;  ///< Of the file that the world was read from.
  std::filesystem::path database;
  bool accept_new_ground = false;

  std::string listen = "127.0.0.1:7420";
  std::string public_url;
  std::vector<std::string> allowed_origins;
  std::string certificate;
  std::string key;
  bool no_tls = false;  ///< Allows plain HTTP on an address that others can reach.

  double bandwidth = 64000.0;  ///< In bytes a second, for each client.
  /// Takes lines of JSON, without their ends.
  std::function<void(std::string_view)> log;
  /// Keeps the world in place of `database`.
  std::function<std::unique_ptr<Storage>(net::Loop&, Records&)> storage;
  /// Runs work that touches the world, where other threads share that.
  std::function<void(const std::function<void()>&)> exclusively = [](const auto& work) { work(); };
};

/// With the world's name and text, and its database by default.
Settings settings_for(const std::string& file_or_preset, const Encoding& encoding = {});

}  // namespace stillpoint::engine::server

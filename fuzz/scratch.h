#pragma once

#include <filesystem>

#include "net/transport/crypto.h"

namespace stillpoint::engine::fuzz {

/// A temporary folder.
struct Scratch {
  Scratch() { std::filesystem::create_directories(path); }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::filesystem::path path = std::filesystem::temp_directory_path() / ("stillpoint-fuzz-" + net::random_hex(8));
};

}  // namespace stillpoint::engine::fuzz

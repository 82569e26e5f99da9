#pragma once

#include "ground/ground.h"
#include "net/transport/listener.h"

// The live map: its page, and its tiles.
namespace stillpoint::engine::server {

/// None for a path that is none of the page's files.
std::optional<net::Response> page_file(std::string_view path);

/// At level 0, a globe is two tiles of plate carrée, and a plane one. Rows count from the north.
struct MapTile {
  static constexpr int pixels = 256;

  std::int64_t level = 0;
  std::int64_t column = 0;
  std::int64_t row = 0;

  /// At which a pixel is a few centimeters.
  static int finest_level(const Shape& shape);
  [[nodiscard]] bool is_on(const Shape& shape) const;
  /// As a PNG file.
  [[nodiscard]] std::string draw(const Ground& ground) const;
};

}  // namespace stillpoint::engine::server

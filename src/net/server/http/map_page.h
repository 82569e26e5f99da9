#pragma once

#include "ground/ground.h"
#include "net/transport/listener.h"

// The static files and the tiles of the live map.
namespace stillpoint::engine::server {

/// Returns the response for one of the page's files, or nothing for any other path.
std::optional<net::Response> page_file(std::string_view path);

/// The address of a map tile. At level 0, a globe is two tiles in plate carrée, and a plane is one. Rows count from the
/// north.
struct MapTile {
  static constexpr int pixels = 256;

  std::int64_t level = 0;
  std::int64_t column = 0;
  std::int64_t row = 0;

  /// Returns the level at which a pixel is a few centimeters wide.
  static int finest_level(const Shape& shape);
  [[nodiscard]] bool is_on(const Shape& shape) const;
  /// Returns the tile as a PNG file.
  [[nodiscard]] std::string draw(const Ground& ground) const;
};

}  // namespace stillpoint::engine::server

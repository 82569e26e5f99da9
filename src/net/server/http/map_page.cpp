#include "net/server/http/map_page.h"

#include <algorithm>

#include "base/space/trigonometry.h"
#include "formats/images/picture.h"
#include "ground/mesh/relief_map.h"

namespace stillpoint::engine::server {
namespace {

struct File {
  std::string_view path;
  const char* type;
  const char* text;
};

constexpr std::array<File, 9> files{{
    {
        "/",
        "text/html",
#include "index.html.inc"
    },
    {
        "/map/map.css",
        "text/css",
#include "map.css.inc"
    },
    {
        "/map/api.js",
        "text/javascript",
#include "api.js.inc"
    },
    {
        "/map/chart.js",
        "text/javascript",
#include "chart.js.inc"
    },
    {
        "/map/map.js",
        "text/javascript",
#include "map.js.inc"
    },
    {
        "/map/panel.js",
        "text/javascript",
#include "panel.js.inc"
    },
    {
        "/map/tiles.js",
        "text/javascript",
#include "tiles.js.inc"
    },
    {
        "/map/leaflet.css",
        "text/css",
#include "leaflet.css.inc"
    },
    {
        "/map/leaflet.js",
        "text/javascript",
#include "leaflet.min.js.inc"
    },
}};

}  // namespace

std::optional<net::Response> page_file(std::string_view path) {
  const auto* const file = std::ranges::find(files, path, &File::path);
  if (file == files.end()) return std::nullopt;
  return net::Response{
      200,
      std::string(file->type) + "; charset=utf-8",
      file->text,
      {{"Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"}}};
}

int MapTile::finest_level(const Shape& shape) {
  return std::max(static_cast<int>(std::log2(shape.radius() * (shape.flat() ? 2.0 : pi) / pixels / 0.03)), 0);
}

bool MapTile::is_on(const Shape& shape) const {
  return level >= 0 && level <= finest_level(shape) && row >= 0 && row >> level == 0 && column >= 0 &&
         column >> level < (shape.flat() ? 1 : 2);
}

std::string MapTile::draw(const Ground& ground) const {
  const Shape& shape = ground.shape();
  const double north = shape.flat() ? shape.radius() : 90.0;
  const double west = shape.flat() ? -shape.radius() : -180.0;
  const double side = std::ldexp(2.0 * north, -static_cast<int>(level));
  const auto across = [&](std::int64_t count) { return side * static_cast<double>(count); };
  const ReliefMap map{Region::box(shape, west + across(column), std::max(north - across(row + 1), -north),
                                  std::min(west + across(column + 1), -west), north - across(row)),
                      pixels, pixels};
  Picture picture(pixels, pixels);
  Sampler sampler(ground);
  map.draw_rows(sampler, 0, picture.rgb);
  return png_bytes(picture);
}

}  // namespace stillpoint::engine::server

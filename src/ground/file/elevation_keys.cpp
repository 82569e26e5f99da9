#include <fmt/format.h>

#include "ground/file/keys.h"
#include "ground/layers/elevation_layer.h"

namespace stillpoint::engine::world_file {

void read_elevation_keys(const Table& table, const Shape& shape, const OpenElevation& open, Layer& layer) {
  const Value file = table.require("file", "\"alps.elev\"");
  layer.file = file.text();
  table.read("detail", layer.detail, {0.0, 10.0});
  table.read("scale", layer.scale, {0.0, 100.0});
  table.read("offset", layer.offset, height_limits);
  layer.data = file.with_location([&] { return open(layer.file); });
  const elevation::Summary& summary = layer.data->summary();
  if (shape.flat() != summary.plane_center.has_value()) {
    file.fail(fmt::format("'{}' was imported for a {}, and this body is a {}: import it again {} --plane", layer.file,
                          shape.flat() ? "globe" : "plane", shape.flat() ? "plane" : "globe",
                          shape.flat() ? "with" : "without"));
  }
  if (const auto& center = summary.plane_center;
      center && std::max(std::abs(center->x), std::abs(center->y)) > shape.radius() + summary.radius) {
    file.fail(fmt::format("'{}' lies around {:.0f}, {:.0f}, which is off this plane: import it again with --center 0,0",
                          layer.file, center->x, center->y));
  }
  terrain::choose_detail(shape, layer);
}

}  // namespace stillpoint::engine::world_file

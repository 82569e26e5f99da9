#include "terrain/real_ground.h"
#include "world/keys.h"

namespace stillpoint::engine::world_file {

void read_elevation_keys(const Table& table, const Shape& shape, const OpenElevation& open, Layer& layer) {
  if (shape.flat()) table.fail("an elevation layer needs a globe: give its body shape = \"wgs84\", or a radius");
  const Value file = table.require("file", "\"alps.elev\"");
  layer.file = file.text();
  table.read("detail", layer.detail, {0.0, 10.0});
  table.read("scale", layer.scale, {0.0, 100.0});
  table.read("offset", layer.offset, height_limits);
  layer.data = file.blame([&] { return open(layer.file); });
  terrain::choose_detail(shape, layer);
}

}  // namespace stillpoint::engine::world_file

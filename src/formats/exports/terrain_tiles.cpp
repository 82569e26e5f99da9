// Exports a region as a folder of quantized-mesh tiles.

#include <fmt/format.h>

#include "base/space/trigonometry.h"
#include "formats/exports/mesh/probes.h"
#include "formats/exports/quantized_mesh.h"
#include "formats/exports/tile_folder.h"

namespace stillpoint::engine::tiles {

TileReport export_terrain(const Job& job, int max_level) {
  constexpr double bytes_per_tile = 40000.0;
  const Shape& shape = job.ground.shape();
  const std::vector<TileRange> ranges = tile_ranges(shape, job.region, max_level);
  double tiles = 0.0;
  for (const TileRange& range : ranges)
    tiles += static_cast<double>(range.columns()) * static_cast<double>(range.rows());
  TileFolder folder(job, tiles, bytes_per_tile, 1);
  const TileReport report{static_cast<std::size_t>(tiles), folder.journal().size(),
                          std::ldexp(shape.radius() * pi / TileMesh::steps, -max_level),
                          job.error.value_or(TerrainTile::error_share * TerrainTile::assumed_error(shape, max_level))};
  folder.make_tiles(report.tiles, [&](std::size_t index, int thread) {
    auto rest = static_cast<std::int64_t>(index);
    auto range = ranges.begin();
    for (; rest >= range->size(); ++range) rest -= range->size();
    const TerrainTile tile{range->level, range->low.x + rest / range->rows(), range->low.y + rest % range->rows()};
    folder.write(fmt::format("{}/{}/{}.terrain", tile.level, tile.column, tile.row),
                 tile.encode(job.ground, job.sea, std::ldexp(report.error, max_level - range->level)), thread);
    return std::string(1, '.');
  });
  folder.finish("layer.json", layer_json(shape, job.region, max_level));
  return report;
}

}  // namespace stillpoint::engine::tiles

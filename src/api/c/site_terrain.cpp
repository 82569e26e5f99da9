// The C API's catalogs, maps, exports and tiles.

#include "api/c/boundary.h"
#include "stillpoint/tile_stream.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_tile_stream {  // NOLINT(readability-identifier-naming)
  TileStream stream;
};

namespace {

/// The C struct, together with the arrays that it points to.
struct OwnedMap : stillpoint_map {
  explicit OwnedMap(SiteMap made) : stillpoint_map(), map(std::move(made)) {
    const SiteGrid& grid = map.grid;
    static_cast<stillpoint_map&>(*this) = {sizeof(stillpoint_map), grid.corner.east,     grid.corner.north,
                                           grid.spacing,           grid.columns,         grid.rows,
                                           map.height.data(),      map.elevation.data(), map.slope.data(),
                                           map.roughness.data(),   map.crs.c_str()};
    std::ranges::copy(map.geotransform, std::begin(geotransform));
  }

  SiteMap map;
};

TerrainOptions terrain_options_of(const stillpoint_terrain_options* options) {
  const stillpoint_terrain_options given = Sized(options, "options").get();
  constexpr std::array<std::optional<Rocks>, 4> rocks{std::nullopt, Rocks::hulls, Rocks::baked, Rocks::none};
  return {given.resolution != 0.0 ? given.resolution : TerrainOptions().resolution,
          rocks.at(checked_enum("the treatment of rocks", given.rocks, STILLPOINT_NO_ROCKS)),
          given.min_size != nullptr ? std::optional(*given.min_size) : std::nullopt};
}

void report_tile(const Tile& tile, void (*on_tile)(void*, const stillpoint_tile*), void* user) {
  const Terrain& terrain = tile.terrain;
  std::vector<stillpoint_hull> hulls;
  hulls.reserve(terrain.hulls.size());
  std::vector<const stillpoint_hull*> pointers;
  pointers.reserve(terrain.hulls.size());
  for (const Hull& hull : terrain.hulls) {
    hulls.push_back({sizeof(stillpoint_hull),
                     hull.id,
                     {hull.color[0], hull.color[1], hull.color[2]},
                     to_c(hull.position),
                     hull.vertices.size() / 3,
                     hull.indices.size(),
                     hull.vertices.data(),
                     hull.indices.data()});
    pointers.push_back(&hulls.back());
  }
  const SiteGrid& grid = terrain.grid;
  const stillpoint_tile reported{sizeof(stillpoint_tile),
                                 tile.slot,
                                 tile.column,
                                 tile.row,
                                 grid.columns,
                                 grid.corner.east,
                                 grid.corner.north,
                                 grid.spacing,
                                 to_c(terrain.gravity),
                                 terrain.heights.data(),
                                 terrain.colors.data(),
                                 pointers.size(),
                                 pointers.data()};
  on_tile(user, &reported);
}

}  // namespace

stillpoint_status stillpoint_site_craters(const stillpoint_site* site, double east, double north, double radius,
                                          double min_diameter, stillpoint_crater* found, size_t capacity,
                                          size_t* count) {
  return guarded(count, [&] {
    const Sized results(found, "found", capacity);
    const std::vector<Crater> all = site_of(site).craters(radius, min_diameter, {east, north});
    for (std::size_t k = 0; k < std::min(all.size(), capacity); ++k)
      results.set(
          {0, all[k].id, to_c(all[k].position), to_c(all[k].location), all[k].diameter, all[k].depth, all[k].age}, k);
    return all.size();
  });
}

stillpoint_status stillpoint_site_boulders(const stillpoint_site* site, double east, double north, double radius,
                                           double min_diameter, stillpoint_boulder* found, size_t capacity,
                                           size_t* count) {
  return guarded(count, [&] {
    const Sized results(found, "found", capacity);
    const std::vector<Boulder> all = site_of(site).boulders(radius, min_diameter, {east, north});
    for (std::size_t k = 0; k < std::min(all.size(), capacity); ++k)
      results.set(
          {0, all[k].id, all[k].scatter, to_c(all[k].position), to_c(all[k].location), all[k].diameter, all[k].height},
          k);
    return all.size();
  });
}

stillpoint_status stillpoint_site_make_map(const stillpoint_site* site, const stillpoint_map_options* options,
                                           stillpoint_map** map) {
  return guarded(map, [&] {
    const stillpoint_map_options given = Sized(options, "options").get();
    return new OwnedMap(site_of(site).map({{given.width, given.length},
                                           given.resolution != 0.0 ? given.resolution : MapOptions().resolution,
                                           {given.east, given.north},
                                           !given.no_rocks,
                                           given.baseline}));
  });
}

void stillpoint_free_map(stillpoint_map* map) { delete static_cast<OwnedMap*>(map); }

stillpoint_status stillpoint_site_export(const stillpoint_site* site, const char* path, double east, double north,
                                         double width, double length, const stillpoint_terrain_options* options,
                                         bool overwrite) {
  return guarded([&] {
    site_of(site).export_to(non_null(path, "path"),
                            {{width, length}, {east, north}, terrain_options_of(options), overwrite});
  });
}

stillpoint_status stillpoint_tile_stream_create(const stillpoint_site* site, double tile_size, double radius,
                                                const stillpoint_terrain_options* options,
                                                stillpoint_tile_stream** stream) {
  return guarded(stream, [&] {
    return new stillpoint_tile_stream{TileStream(site_of(site), {tile_size, radius, terrain_options_of(options)})};
  });
}

void stillpoint_tile_stream_destroy(stillpoint_tile_stream* stream) { delete stream; }

stillpoint_status stillpoint_tile_stream_slots(const stillpoint_tile_stream* stream, int32_t* slots) {
  return guarded(slots, [&] { return non_null(stream, "stream")->stream.slots(); });
}

stillpoint_status stillpoint_tile_stream_update(stillpoint_tile_stream* stream, double east, double north,
                                                void (*on_tile)(void* user, const stillpoint_tile* tile), void* user) {
  return guarded([&] {
    non_null(on_tile, "on_tile");
    for (const Tile& tile : non_null(stream, "stream")->stream.update({east, north})) report_tile(tile, on_tile, user);
  });
}

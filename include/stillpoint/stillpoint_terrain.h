/* The C API of a site's catalogs, maps, exports and tiles. It mirrors site_terrain.h and tile_stream.h, which describe
 * each field in more detail, and follows the rules at the top of stillpoint.h. See also docs/site-terrain.md. */
#ifndef STILLPOINT_TERRAIN_H
#define STILLPOINT_TERRAIN_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "stillpoint_site.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Catalogs ---- */

typedef struct stillpoint_crater {
  size_t size;
  uint64_t id;
  stillpoint_vec3 position;
  stillpoint_location location;
  double diameter, depth, age;
} stillpoint_crater;

typedef struct stillpoint_boulder {
  size_t size;
  uint64_t id;
  bool scatter;
  stillpoint_vec3 position;
  stillpoint_location location;
  double diameter, height;
} stillpoint_boulder;

/* These find the craters or the boulders within `radius` of a place, largest first. They fill up to `capacity`
 * elements, and set `count` to the total number, which may be larger. */
STILLPOINT_API stillpoint_status stillpoint_site_craters(const stillpoint_site* site, double east, double north,
                                                         double radius, double min_diameter, stillpoint_crater* found,
                                                         size_t capacity, size_t* count);
STILLPOINT_API stillpoint_status stillpoint_site_boulders(const stillpoint_site* site, double east, double north,
                                                          double radius, double min_diameter, stillpoint_boulder* found,
                                                          size_t capacity, size_t* count);

/* ---- Maps ---- */

typedef struct stillpoint_map_options {
  size_t size;
  bool no_rocks;
  double east, north;   /* The center. */
  double width, length; /* The extents to the east and to the north. */
  double resolution, baseline;
} stillpoint_map_options;

/* The rasters are in rows from the northwest corner. `west` and `south` are those of the outermost samples. */
typedef struct stillpoint_map {
  size_t size;
  double west, south, spacing;
  int32_t columns, rows;
  const double *height, *elevation, *slope, *roughness;
  const char* crs;
  double geotransform[6];
} stillpoint_map;

/* Allocates a map, which you must free. */
STILLPOINT_API stillpoint_status stillpoint_site_make_map(const stillpoint_site* site,
                                                          const stillpoint_map_options* options, stillpoint_map** map);
STILLPOINT_API void stillpoint_free_map(stillpoint_map* map);

/* ---- Other simulators ---- */

/* By default, an export has hulls, and tiles have their rocks baked. */
enum {
  STILLPOINT_DEFAULT_ROCKS = 0,
  STILLPOINT_ROCKS_AS_HULLS = 1,
  STILLPOINT_ROCKS_BAKED = 2,
  STILLPOINT_NO_ROCKS = 3
};

typedef struct stillpoint_terrain_options {
  size_t size;
  int32_t rocks;
  double resolution;
  const double* min_size; /* It may be null, for the default. */
} stillpoint_terrain_options;

/* Writes a rectangle around a place as a world for MuJoCo if the path ends in .xml, or for Gazebo if it ends in .sdf.
 */
STILLPOINT_API stillpoint_status stillpoint_site_export(const stillpoint_site* site, const char* path, double east,
                                                        double north, double width, double length,
                                                        const stillpoint_terrain_options* options, bool overwrite);

/* The tiles around a moving point. Use it from one thread at a time. */
typedef struct stillpoint_tile_stream stillpoint_tile_stream;

typedef struct stillpoint_hull {
  size_t size;
  uint64_t id;
  float color[3];
  stillpoint_vec3 position;
  size_t vertex_count, index_count;
  const float* vertices;
  const uint32_t* indices;
} stillpoint_hull;

/* The heights and the colors are in rows from the southwest corner. */
typedef struct stillpoint_tile {
  size_t size;
  int32_t slot, column, row, samples;
  double west, south, spacing;
  stillpoint_vec3 gravity;
  const double* heights;
  const uint8_t* colors;
  size_t hull_count;
  const stillpoint_hull* const* hulls;
} stillpoint_tile;

STILLPOINT_API stillpoint_status stillpoint_tile_stream_create(const stillpoint_site* site, double tile_size,
                                                               double radius, const stillpoint_terrain_options* options,
                                                               stillpoint_tile_stream** stream);
STILLPOINT_API void stillpoint_tile_stream_destroy(stillpoint_tile_stream* stream);
STILLPOINT_API stillpoint_status stillpoint_tile_stream_slots(const stillpoint_tile_stream* stream, int32_t* slots);
/* Calls `on_tile` for each tile that the host lacks for this point. The tile and its arrays last only for that call. */
STILLPOINT_API stillpoint_status stillpoint_tile_stream_update(stillpoint_tile_stream* stream, double east,
                                                               double north,
                                                               void (*on_tile)(void* user, const stillpoint_tile* tile),
                                                               void* user);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif

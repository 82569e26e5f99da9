/* The C API of sites and sensors. It mirrors site.h, sensors.h and scatter_model.h, which describe each field and
 * function in more detail, and follows the rules at the top of stillpoint.h. See also docs/sensors.md. */
#ifndef STILLPOINT_SITE_H
#define STILLPOINT_SITE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "stillpoint.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The frame ---- */

/* A Cartesian east-north-up frame on a body. It keeps its world alive, and is thread-safe. */
typedef struct stillpoint_site stillpoint_site;

/* The rigid matrix from a sensor's axes to the site's, row by row. If `carrier` is not zero, the sensor rides on that
 * object, and the matrix leads to the object's own axes. */
typedef struct stillpoint_pose {
  double matrix[16];
  stillpoint_id carrier;
} stillpoint_pose;

/* `height` points to the origin's height above the datum, or is null to put the origin on the ground. */
STILLPOINT_API stillpoint_status stillpoint_site_create(const stillpoint_world* world, int32_t body,
                                                        stillpoint_coordinates where, const double* height,
                                                        stillpoint_site** site);
STILLPOINT_API void stillpoint_site_destroy(stillpoint_site* site);

/* These make a pose from a rotation, and the pose of a camera from an attitude. */
STILLPOINT_API stillpoint_status stillpoint_pose_at(stillpoint_vec3 position, stillpoint_quat rotation,
                                                    stillpoint_pose* pose);
STILLPOINT_API stillpoint_status stillpoint_pose_of_camera(stillpoint_vec3 position, stillpoint_attitude attitude,
                                                           stillpoint_pose* pose);
/* These convert a pose to the motion of an object at rest there, and back. */
STILLPOINT_API stillpoint_status stillpoint_site_motion(const stillpoint_site* site, const stillpoint_pose* pose,
                                                        stillpoint_motion* motion);
STILLPOINT_API stillpoint_status stillpoint_site_pose(const stillpoint_site* site, const stillpoint_motion* motion,
                                                      stillpoint_pose* pose);
/* These convert points of the site to coordinates with heights above the datum, and back. */
STILLPOINT_API stillpoint_status stillpoint_site_locations(const stillpoint_site* site, const stillpoint_vec3* points,
                                                           size_t count, stillpoint_location* locations);
STILLPOINT_API stillpoint_status stillpoint_site_points(const stillpoint_site* site,
                                                        const stillpoint_location* locations, size_t count,
                                                        stillpoint_vec3* points);
STILLPOINT_API stillpoint_status stillpoint_site_gravity(const stillpoint_site* site, stillpoint_vec3 point,
                                                         stillpoint_vec3* gravity);

/* ---- The ground ---- */

/* Sets the z of each point to that of the ground at its x and y. */
STILLPOINT_API stillpoint_status stillpoint_site_drop(const stillpoint_site* site, stillpoint_vec3* points,
                                                      size_t count);
/* Gets the ground's z on a regular grid, in rows from the southwest corner. */
STILLPOINT_API stillpoint_status stillpoint_site_height_grid(const stillpoint_site* site, double west, double south,
                                                             double spacing, int32_t columns, int32_t rows,
                                                             double* heights);

/* A rock or a plant, in a site's frame. */
typedef struct stillpoint_site_instance {
  size_t size;
  uint64_t id;
  int32_t kind, variant;
  float color[3];
  stillpoint_vec3 position;
  stillpoint_quat rotation;
  stillpoint_vec3 scale;
  int32_t rule;
  int32_t unused;
} stillpoint_site_instance;

/* Finds the rocks and plants within `radius` of a place. It fills up to `capacity` elements, and sets `count` to the
 * total number, which may be larger. */
STILLPOINT_API stillpoint_status stillpoint_site_scatter(const stillpoint_site* site, double east, double north,
                                                         double radius, stillpoint_site_instance* found,
                                                         size_t capacity, size_t* count);

/* Triangles of a rock or a plant. The library owns the arrays, which stay valid until the process ends. */
typedef struct stillpoint_model_part {
  size_t size;
  size_t vertex_count, index_count;
  const float *positions, *normals, *uvs, *colors; /* A hull has only positions, and the others are null. */
  const uint32_t* indices;
  int32_t texture_side; /* The texture's width, or 0 if there is none. */
  float cutoff;
  bool double_sided, tinted;
  const uint8_t* texture;
  size_t texture_height;
} stillpoint_model_part;

/* Gets the parts of a built-in model. It fills up to `capacity` elements, and sets `count` to the total number. */
STILLPOINT_API stillpoint_status stillpoint_scatter_model(int32_t kind, int32_t variant, stillpoint_model_part* parts,
                                                          size_t capacity, size_t* count);
STILLPOINT_API stillpoint_status stillpoint_scatter_hull(int32_t kind, int32_t variant, stillpoint_model_part* hull);

/* ---- Sensors ---- */

/* What a sensor passes through. By default it meets water, scatter and objects. */
typedef struct stillpoint_targets {
  size_t size;
  bool no_sea, no_scatter, no_objects;
  bool stone_ids; /* Whether a hit on a stone of a `stones` layer has that boulder's id. */
  stillpoint_id ignore;
} stillpoint_targets;

/* Points to the caller's arrays for the results, with one element for each ray. Any of them may be null. */
typedef struct stillpoint_returns {
  size_t size;
  double* distance;
  stillpoint_vec3* normal;
  uint8_t* what; /* Values such as STILLPOINT_HIT_GROUND. */
  uint64_t* id;
  uint8_t* kind;          /* Where `what` is scatter, values such as STILLPOINT_BOULDER. */
  stillpoint_vec3* point; /* Only a scan fills this. */
} stillpoint_returns;

/* Casts a ray for each direction. `origin_count` is `count`, or 1. For no limit, `range` is INFINITY. `targets` may be
 * null, here and below. */
STILLPOINT_API stillpoint_status stillpoint_site_cast(const stillpoint_site* site, const stillpoint_vec3* origins,
                                                      size_t origin_count, const stillpoint_vec3* directions,
                                                      size_t count, double range, double tolerance, double spread,
                                                      const stillpoint_targets* targets,
                                                      const stillpoint_returns* returns);

typedef struct stillpoint_lidar {
  size_t size;
  const stillpoint_vec3* directions;
  const double* times; /* One for each beam, from 0 to 1, or null. */
  size_t count;
  double range, min_range, period, tolerance, spread, noise, dropout;
  uint64_t initialized;
} stillpoint_lidar;
STILLPOINT_API stillpoint_status stillpoint_lidar_init(stillpoint_lidar* lidar, size_t size);

/* These allocate a ready-made lidar. You may change its numbers, and must free it. */
STILLPOINT_API stillpoint_status stillpoint_make_spinning_lidar(int32_t channels, int32_t columns, double lowest,
                                                                double highest, stillpoint_lidar** lidar);
STILLPOINT_API stillpoint_status stillpoint_make_named_lidar(const char* name, stillpoint_lidar** lidar);
STILLPOINT_API void stillpoint_free_lidar(stillpoint_lidar* lidar);

/* Runs one sweep. `end` is the pose at the end of the sweep, or null. */
STILLPOINT_API stillpoint_status stillpoint_site_scan(const stillpoint_site* site, const stillpoint_lidar* lidar,
                                                      const stillpoint_pose* pose, const stillpoint_pose* end,
                                                      uint64_t seed, const stillpoint_targets* targets,
                                                      const stillpoint_returns* returns);

/* A camera with OpenCV's conventions. Distortion coefficients that it lacks are zero. */
typedef struct stillpoint_pinhole {
  size_t size;
  double intrinsics[9];
  int32_t width, height;
  double distortion[14];
} stillpoint_pinhole;

/* Gets the column, the row and the depth at which each point appears, as `Pinhole::project` does. */
STILLPOINT_API stillpoint_status stillpoint_project(const stillpoint_pinhole* camera, const stillpoint_pose* pose,
                                                    const stillpoint_vec3* points, size_t count,
                                                    stillpoint_vec3* pixels);

/* The settings of a picture, and the caller's arrays for its channels. A channel whose array is null is left out. */
typedef struct stillpoint_picture {
  size_t size;
  uint8_t* color;  /* Three for each pixel. */
  float* radiance; /* Three for each pixel. */
  float* depth;
  float* normal; /* Three for each pixel. */
  uint8_t* what;
  uint64_t* id;
  uint8_t* kind;
  double exposure; /* If this is not zero, the color is the radiance times this factor. */
  int32_t samples; /* From 1 to 4. The default is 1. */
  bool no_shadows, no_sea, stone_ids;
  stillpoint_vec3 sun; /* The direction toward the sun. If it is zero, the world's clock determines it. */
  stillpoint_id unseen;
} stillpoint_picture;

STILLPOINT_API stillpoint_status stillpoint_site_render(const stillpoint_site* site, const stillpoint_pinhole* camera,
                                                        const stillpoint_pose* pose, const stillpoint_picture* picture);

/* ---- The sun ---- */

STILLPOINT_API stillpoint_status stillpoint_site_sun(const stillpoint_site* site, stillpoint_vec3* direction);
/* Gets the horizon's elevation at each azimuth. A `spread` of zero means the default, here and below. If `targets` is
 * null, the horizon is that of the ground and the sea. */
STILLPOINT_API stillpoint_status stillpoint_site_horizon(const stillpoint_site* site, stillpoint_vec3 point,
                                                         const double* azimuths, size_t count, double spread,
                                                         const stillpoint_targets* targets, double* elevations);
/* Gets the share of the sun's disc that each point sees. If `sun` is zero, the world's clock determines it. */
STILLPOINT_API stillpoint_status stillpoint_site_sunlight(const stillpoint_site* site, const stillpoint_vec3* points,
                                                          size_t count, stillpoint_vec3 sun, double spread,
                                                          const stillpoint_targets* targets, double* shares);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif

/* Stillpoint's C API. It mirrors the C++ headers beside it, which say more of each field.
 *
 * Units are meters, seconds, kilograms and degrees. A function that can fail returns a status, and then has changed
 * nothing; stillpoint_last_error() says why. Any thread may call anything on a world. A view or an origin serves one.
 *
 * A program that is built with this header works with every later library.
 * - A struct that begins with `size` may gain fields at its end. Set that to the struct's sizeof, also in those that a
 *   function fills; in an array, the first one's is enough. A field that is zero takes its default. Where a default is
 *   not zero, the struct has an _init function: that fills in the defaults and sets `initialized`, after which zero and
 *   false mean what they say. Leave `initialized`, and any field named `unused`, alone.
 * - A struct with no `size` is closed: it never changes.
 * - A constant keeps its number. Each list may gain more, so expect a status or a kind that is not here.
 *
 * A rotation is never all zero. */
#ifndef STILLPOINT_H
#define STILLPOINT_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Any but STILLPOINT_OK is a failure. */
typedef int32_t stillpoint_status;
enum {
  STILLPOINT_OK = 0,
  STILLPOINT_BAD_INPUT = 1,
  STILLPOINT_NOT_FOUND = 2, /* A stale id, or an unknown name. */
  STILLPOINT_NULL_ARGUMENT = 3,
  STILLPOINT_OUT_OF_MEMORY = 4,
  STILLPOINT_FAILED = 5,
  STILLPOINT_PENDING = 6 /* On a client, edits or elevation data have yet to come: update it, and ask again. */
};

/* The message of this thread's last failure. It lasts until the next. */
STILLPOINT_API const char* stillpoint_last_error(void);
STILLPOINT_API const char* stillpoint_version(void);

/* ---- Values, all closed ---- */

typedef struct stillpoint_vec3 {
  double x, y, z;
} stillpoint_vec3;
/* From an object's own axes (x right, y forward, z up) to its frame's. None is {0, 0, 0, 1}. */
typedef struct stillpoint_quat {
  double x, y, z, w;
} stillpoint_quat;
/* In units of 2^-16 m. */
typedef struct stillpoint_position {
  int64_t x, y, z;
} stillpoint_position;
/* On a plane, meters east and north. */
typedef struct stillpoint_coordinates {
  double lat, lon;
} stillpoint_coordinates;
typedef struct stillpoint_attitude {
  double heading, pitch, roll;
} stillpoint_attitude;
typedef struct stillpoint_location {
  stillpoint_coordinates where;
  double height;
} stillpoint_location;
/* A body's spinning frame or its non-rotating one; the system's for body -1. */
typedef struct stillpoint_frame {
  int32_t body;
  bool non_rotating;
} stillpoint_frame;
typedef struct stillpoint_motion {
  stillpoint_frame frame;
  stillpoint_position position;
  stillpoint_quat rotation;
  stillpoint_vec3 velocity;
  stillpoint_vec3 angular_velocity;
} stillpoint_motion;
/* Never reused. All zero is no object. */
typedef struct stillpoint_id {
  uint64_t issuer, serial;
} stillpoint_id;

STILLPOINT_API stillpoint_status stillpoint_offset(stillpoint_position from, stillpoint_position to,
                                                   stillpoint_vec3* meters);
STILLPOINT_API stillpoint_status stillpoint_translate(stillpoint_position from, stillpoint_vec3 meters,
                                                      stillpoint_position* to);
STILLPOINT_API stillpoint_status stillpoint_rotate(stillpoint_quat rotation, stillpoint_vec3 vector,
                                                   stillpoint_vec3* turned);

/* ---- Worlds ---- */

typedef struct stillpoint_world stillpoint_world;

typedef struct stillpoint_world_options {
  size_t size;
  int32_t step_rate; /* Zero for 60. */
  /* Stands in for the file system, and says whether there is such a file. The bytes are copied as soon as it returns.
   * It is also asked for the model of an object that is added later, so `user` must last as long as the world. */
  bool (*read_file)(void* user, const char* path, const void** bytes, size_t* length);
  void* user;
} stillpoint_world_options;

typedef struct stillpoint_body_info {
  size_t size;
  char name[264];
  int32_t parent;
  bool flat;
  bool has_sea;
  double radius, polar_radius, gravity, sea_level;
} stillpoint_body_info;

/* Options may be null, and so may `name`, which stands for the file's path. */
STILLPOINT_API stillpoint_status stillpoint_world_open(const char* file_or_preset,
                                                       const stillpoint_world_options* options,
                                                       stillpoint_world** world);
STILLPOINT_API stillpoint_status stillpoint_world_from_memory(const void* bytes, size_t length, const char* name,
                                                              const stillpoint_world_options* options,
                                                              stillpoint_world** world);
/* Like each function that frees, it does nothing with null. */
STILLPOINT_API void stillpoint_world_close(stillpoint_world* world);
/* A line for each model so far that was read without some part of its file, such as a glTF extension. It copies as much
 * as there is room for, with no terminating zero, and gives the whole length. */
STILLPOINT_API stillpoint_status stillpoint_world_warnings(const stillpoint_world* world, char* text, size_t capacity,
                                                           size_t* length);

STILLPOINT_API stillpoint_status stillpoint_body_count(const stillpoint_world* world, int32_t* count);
STILLPOINT_API stillpoint_status stillpoint_find_body(const stillpoint_world* world, const char* name, int32_t* body);
STILLPOINT_API stillpoint_status stillpoint_get_body(const stillpoint_world* world, int32_t body,
                                                     stillpoint_body_info* info);
STILLPOINT_API stillpoint_status stillpoint_sun(const stillpoint_world* world, int32_t body,
                                                stillpoint_vec3* direction);
STILLPOINT_API stillpoint_status stillpoint_viewpoint(const stillpoint_world* world, const char* name,
                                                      stillpoint_motion* motion);
STILLPOINT_API stillpoint_status stillpoint_convert(const stillpoint_world* world, const stillpoint_motion* motion,
                                                    stillpoint_frame to, stillpoint_motion* converted);

/* ---- The ground. Positions and vectors are in the body's spinning frame. Batches are many times as fast. ---- */

enum {
  STILLPOINT_ABOVE_SURFACE = 0,
  STILLPOINT_ABOVE_SEA = 1,
  STILLPOINT_ABOVE_DATUM = 2,
  STILLPOINT_ABOVE_GROUND = 3
};
enum {
  STILLPOINT_SAND = 0,
  STILLPOINT_GRASS = 1,
  STILLPOINT_FOREST = 2,
  STILLPOINT_SNOW = 3,
  STILLPOINT_SOIL = 4,
  STILLPOINT_ROCK = 5
};

typedef struct stillpoint_surface {
  size_t size;
  int32_t type;
  float color[3];
} stillpoint_surface;

STILLPOINT_API stillpoint_status stillpoint_height(const stillpoint_world* world, int32_t body,
                                                   stillpoint_coordinates where, double* height);
STILLPOINT_API stillpoint_status stillpoint_heights(const stillpoint_world* world, int32_t body,
                                                    const stillpoint_coordinates* places, size_t count,
                                                    double* heights);
STILLPOINT_API stillpoint_status stillpoint_normals(const stillpoint_world* world, int32_t body,
                                                    const stillpoint_coordinates* places, size_t count, double scale,
                                                    stillpoint_vec3* normals);
STILLPOINT_API stillpoint_status stillpoint_surfaces(const stillpoint_world* world, int32_t body,
                                                     const stillpoint_coordinates* places, size_t count,
                                                     stillpoint_surface* surfaces);
STILLPOINT_API stillpoint_status stillpoint_ground_hash(const stillpoint_world* world, int32_t body, uint64_t* hash);

/* At rest at a place, with its frame. With an attitude of zeros, it is upright and faces north. */
STILLPOINT_API stillpoint_status stillpoint_motion_at(const stillpoint_world* world, int32_t body,
                                                      stillpoint_coordinates where, double altitude, int32_t above,
                                                      stillpoint_attitude attitude, stillpoint_motion* motion);
STILLPOINT_API stillpoint_status stillpoint_position_at(const stillpoint_world* world, int32_t body,
                                                        stillpoint_coordinates where, double altitude, int32_t above,
                                                        stillpoint_position* position);
STILLPOINT_API stillpoint_status stillpoint_locate(const stillpoint_world* world, int32_t body,
                                                   stillpoint_position position, stillpoint_location* location);
STILLPOINT_API stillpoint_status stillpoint_rotation_at(const stillpoint_world* world, int32_t body,
                                                        stillpoint_coordinates where, stillpoint_attitude attitude,
                                                        stillpoint_quat* rotation);
STILLPOINT_API stillpoint_status stillpoint_attitude_at(const stillpoint_world* world, int32_t body,
                                                        stillpoint_coordinates where, stillpoint_quat rotation,
                                                        stillpoint_attitude* attitude);

/* The first is the kind "rock". */
enum { STILLPOINT_BOULDER = 0, STILLPOINT_CONIFER = 1, STILLPOINT_BROADLEAF = 2, STILLPOINT_BUSH = 3 };

typedef struct stillpoint_scatter_instance {
  size_t size;
  int32_t rule;
  uint64_t key;
  int32_t kind, variant;
  float color[3];
  stillpoint_position position;
  stillpoint_quat rotation;
  stillpoint_vec3 scale;
} stillpoint_scatter_instance;

/* Fills up to `capacity`, and counts all that there are. */
STILLPOINT_API stillpoint_status stillpoint_scatter(const stillpoint_world* world, int32_t body,
                                                    stillpoint_coordinates center, double radius,
                                                    stillpoint_scatter_instance* found, size_t capacity, size_t* count);

/* A square around `center` or, where `extent` is zero, the four bounds. */
typedef struct stillpoint_region {
  size_t size;
  stillpoint_coordinates center;
  double extent;
  double west, south, east, north;
} stillpoint_region;

/* The library makes it, and it lasts until it is freed. */
typedef struct stillpoint_collision_mesh {
  size_t size;
  stillpoint_position origin;
  stillpoint_quat rotation;
  int32_t columns, rows;
  const float* vertices; /* East, north and up, for each of columns by rows. */
  const uint32_t* indices;
  size_t index_count;
  double error;
} stillpoint_collision_mesh;

STILLPOINT_API stillpoint_status stillpoint_make_collision_mesh(const stillpoint_world* world, int32_t body,
                                                                const stillpoint_region* region, double spacing,
                                                                const stillpoint_collision_mesh** mesh);
STILLPOINT_API void stillpoint_free_collision_mesh(const stillpoint_collision_mesh* mesh);

/* ---- Rays ---- */

enum {
  STILLPOINT_HIT_NOTHING = 0,
  STILLPOINT_HIT_GROUND = 1,
  STILLPOINT_HIT_SEA = 2,
  STILLPOINT_HIT_OBJECT = 3,
  STILLPOINT_HIT_SCATTER = 4
};

/* With a radius, it is a sphere that moves. */
typedef struct stillpoint_ray {
  size_t size;
  stillpoint_position origin;
  stillpoint_vec3 direction;
  double range;
  double radius;
  stillpoint_frame frame;
  stillpoint_id ignore;
  bool objects;
  bool sea;
  bool scatter;
  double tolerance;
  uint64_t initialized;
} stillpoint_ray;
STILLPOINT_API stillpoint_status stillpoint_ray_init(stillpoint_ray* ray, size_t size);

typedef struct stillpoint_hit {
  size_t size;
  int32_t what;
  int32_t kind; /* Of scatter. */
  int32_t body;
  double distance;
  stillpoint_position position;
  stillpoint_vec3 normal;
  stillpoint_location location;
  stillpoint_id object;
  uint64_t tag;
} stillpoint_hit;

STILLPOINT_API stillpoint_status stillpoint_cast(const stillpoint_world* world, const stillpoint_ray* rays,
                                                 size_t count, stillpoint_hit* hits);
STILLPOINT_API stillpoint_status stillpoint_lines_of_sight(const stillpoint_world* world, stillpoint_frame frame,
                                                           const stillpoint_position* from,
                                                           const stillpoint_position* to, size_t count, bool* clear);

/* ---- Edits ---- */

/* A pad around one point, or a road through several. */
typedef struct stillpoint_flatten {
  size_t size;
  int32_t body;
  const stillpoint_coordinates* path;
  const double* heights; /* One for each point; null keeps the heights that are there. */
  size_t count;
  double radius; /* Half the width of a road. */
  double falloff;
  const int32_t* surface; /* Its type. Null keeps the ground's. */
  const float* color;     /* Null, or three. */
} stillpoint_flatten;

STILLPOINT_API stillpoint_status stillpoint_add_edit(stillpoint_world* world, const stillpoint_flatten* flatten,
                                                     uint64_t* edit);
STILLPOINT_API stillpoint_status stillpoint_undo_edit(stillpoint_world* world, uint64_t edit);

/* ---- Objects ---- */

/* In a zeroed object, STILLPOINT_FIXED and STILLPOINT_SPHERE cannot be told from unset, and so mean automatic. To fix
 * an object that has a mass, or to make a sphere of one that has a box_size or a model, call stillpoint_object_init. */
enum {
  STILLPOINT_FIXED = 0,
  STILLPOINT_KINEMATIC = 1,
  STILLPOINT_DYNAMIC = 2,
  STILLPOINT_WALKER = 3,
  STILLPOINT_FLYER = 4,
  STILLPOINT_AUTOMATIC_MOBILITY = 5
};
enum { STILLPOINT_SPHERE = 0, STILLPOINT_BOX = 1, STILLPOINT_CAPSULE = 2, STILLPOINT_AUTOMATIC_FORM = 3 };
enum { STILLPOINT_FOOTING_NONE = 0, STILLPOINT_STANDING = 1, STILLPOINT_SLIDING = 2 };

typedef struct stillpoint_object {
  size_t size;
  stillpoint_motion motion;
  int32_t mobility;
  int32_t form;
  double mass, radius, height;
  stillpoint_vec3 box_size;
  double friction, restitution, rolling_resistance;
  double max_slope, step_height, acceleration;
  uint64_t tag;
  /* Copied on the way in. On the way out, they last until this thread's next stillpoint_get_object. */
  const char* name;
  const void* data;
  size_t data_length;
  const char* model; /* Null or empty for none. */
  double scale;
  stillpoint_vec3 model_origin;
  const float* color; /* Null, or three. */
  bool player;        /* These two are a server's, and are ignored on the way in. */
  const char* owner;
  uint64_t initialized;
} stillpoint_object;
STILLPOINT_API stillpoint_status stillpoint_object_init(stillpoint_object* object, size_t size);

typedef struct stillpoint_object_state {
  size_t size;
  int32_t footing;
  bool asleep;
  stillpoint_motion motion;
} stillpoint_object_state;

/* Closed. */
typedef struct stillpoint_neighbor {
  stillpoint_id id;
  double distance;
} stillpoint_neighbor;

STILLPOINT_API stillpoint_status stillpoint_add_object(stillpoint_world* world, const stillpoint_object* object,
                                                       stillpoint_id* id);
STILLPOINT_API stillpoint_status stillpoint_remove_object(stillpoint_world* world, stillpoint_id id);
STILLPOINT_API stillpoint_status stillpoint_get_object(const stillpoint_world* world, stillpoint_id id,
                                                       stillpoint_object* object);
STILLPOINT_API stillpoint_status stillpoint_get_state(const stillpoint_world* world, stillpoint_id id,
                                                      stillpoint_object_state* state);
STILLPOINT_API stillpoint_status stillpoint_set_data(stillpoint_world* world, stillpoint_id id, const void* data,
                                                     size_t length);
STILLPOINT_API stillpoint_status stillpoint_find_object(const stillpoint_world* world, const char* name,
                                                        stillpoint_id* id);
/* These two fill up to `capacity`, and count all that there are. */
STILLPOINT_API stillpoint_status stillpoint_list_objects(const stillpoint_world* world, stillpoint_id* ids,
                                                         size_t capacity, size_t* count);
STILLPOINT_API stillpoint_status stillpoint_within(const stillpoint_world* world, stillpoint_frame frame,
                                                   stillpoint_position center, double radius,
                                                   stillpoint_neighbor* found, size_t capacity, size_t* count);
/* This looks for no more than `capacity`. The radius may be INFINITY. */
STILLPOINT_API stillpoint_status stillpoint_nearest(const stillpoint_world* world, stillpoint_frame frame,
                                                    stillpoint_position center, double radius,
                                                    stillpoint_neighbor* found, size_t capacity, size_t* count);

/* ---- Physics ---- */

typedef struct stillpoint_control {
  size_t size;
  stillpoint_vec3 velocity; /* Right, forward and up. */
  double turn, jump;
} stillpoint_control;

typedef struct stillpoint_contact {
  size_t size;
  bool began;
  bool scatter;
  double time;
  stillpoint_id first, second; /* The second is all zero for the ground, and for scatter. */
  stillpoint_frame frame;
  stillpoint_position position;
  stillpoint_vec3 normal;
  double impulse;
} stillpoint_contact;

STILLPOINT_API stillpoint_status stillpoint_set_motion(stillpoint_world* world, stillpoint_id id,
                                                       const stillpoint_motion* motion);
STILLPOINT_API stillpoint_status stillpoint_move_to(stillpoint_world* world, stillpoint_id id,
                                                    stillpoint_position position, stillpoint_quat rotation,
                                                    double seconds);
STILLPOINT_API stillpoint_status stillpoint_set_control(stillpoint_world* world, stillpoint_id id,
                                                        const stillpoint_control* control);
STILLPOINT_API stillpoint_status stillpoint_set_thrust(stillpoint_world* world, stillpoint_id id, stillpoint_vec3 force,
                                                       stillpoint_vec3 torque, bool own_axes);
STILLPOINT_API stillpoint_status stillpoint_apply_impulse(stillpoint_world* world, stillpoint_id id,
                                                          stillpoint_vec3 linear, stillpoint_vec3 offset,
                                                          stillpoint_vec3 angular);
/* Afterward it calls `on_contact`, if that is not null, for each event. That may call the library. */
STILLPOINT_API stillpoint_status stillpoint_advance(stillpoint_world* world, double seconds,
                                                    void (*on_contact)(void* user, const stillpoint_contact* contact),
                                                    void* user);
STILLPOINT_API stillpoint_status stillpoint_time(const stillpoint_world* world, double* seconds);
STILLPOINT_API stillpoint_status stillpoint_set_time(stillpoint_world* world, double seconds);

/* ---- The floating origin alone ---- */

typedef struct stillpoint_origin stillpoint_origin;

enum {
  STILLPOINT_Z_UP_RIGHT_HANDED = 0,
  STILLPOINT_Y_UP_RIGHT_HANDED = 1,
  STILLPOINT_Y_UP_LEFT_HANDED = 2,
  STILLPOINT_Z_UP_LEFT_HANDED = 3
};

STILLPOINT_API stillpoint_status stillpoint_origin_create(int32_t layout, double units_per_meter,
                                                          stillpoint_origin** origin);
STILLPOINT_API void stillpoint_origin_destroy(stillpoint_origin* origin);
STILLPOINT_API stillpoint_status stillpoint_origin_center_on(stillpoint_origin* origin, stillpoint_position position,
                                                             stillpoint_quat scene);
STILLPOINT_API stillpoint_status stillpoint_origin_move(stillpoint_origin* origin, stillpoint_vec3 step);
STILLPOINT_API stillpoint_status stillpoint_origin_to_host(const stillpoint_origin* origin,
                                                           stillpoint_position position, stillpoint_vec3* point);
STILLPOINT_API stillpoint_status stillpoint_origin_from_host(const stillpoint_origin* origin, stillpoint_vec3 point,
                                                             stillpoint_position* position);
STILLPOINT_API stillpoint_status stillpoint_origin_vector_to_host(const stillpoint_origin* origin,
                                                                  stillpoint_vec3 vector, stillpoint_vec3* result);
STILLPOINT_API stillpoint_status stillpoint_origin_vector_from_host(const stillpoint_origin* origin,
                                                                    stillpoint_vec3 vector, stillpoint_vec3* result);
STILLPOINT_API stillpoint_status stillpoint_origin_rotation_to_host(const stillpoint_origin* origin,
                                                                    stillpoint_quat rotation, stillpoint_quat* result);
STILLPOINT_API stillpoint_status stillpoint_origin_rotation_from_host(const stillpoint_origin* origin,
                                                                      stillpoint_quat rotation,
                                                                      stillpoint_quat* result);

/* ---- The stepped origin, and 32-bit centimeters ---- */

typedef struct stillpoint_stepped stillpoint_stepped;

typedef struct stillpoint_stepped_options {
  size_t size;
  int32_t layout;
  double units_per_meter;
  stillpoint_quat scene;
  double step, hysteresis, range, margin, largest_object;
  uint64_t initialized;
} stillpoint_stepped_options;
STILLPOINT_API stillpoint_status stillpoint_stepped_options_init(stillpoint_stepped_options* options, size_t size);

/* With no shift, both positions are the origin's. */
typedef struct stillpoint_origin_shift {
  size_t size;
  bool shifted;
  stillpoint_position from, to;
  stillpoint_vec3 scene;
} stillpoint_origin_shift;

/* Options may be null. */
STILLPOINT_API stillpoint_status stillpoint_stepped_create(const stillpoint_stepped_options* options,
                                                           stillpoint_stepped** origin);
STILLPOINT_API void stillpoint_stepped_destroy(stillpoint_stepped* origin);
STILLPOINT_API stillpoint_status stillpoint_stepped_follow(stillpoint_stepped* origin, stillpoint_position camera,
                                                           stillpoint_origin_shift* shift);
/* The point is clamped. To cull instead, look at `in_range`, which may be null. */
STILLPOINT_API stillpoint_status stillpoint_stepped_to_host(const stillpoint_stepped* origin,
                                                            stillpoint_position position, stillpoint_vec3* point,
                                                            bool* in_range);
STILLPOINT_API stillpoint_status stillpoint_stepped_from_host(const stillpoint_stepped* origin, stillpoint_vec3 point,
                                                              stillpoint_position* position);

/* `centimeters` are three. */
STILLPOINT_API stillpoint_status stillpoint_to_centimeters(stillpoint_position position, stillpoint_position zero,
                                                           int32_t* centimeters);
STILLPOINT_API stillpoint_status stillpoint_to_unsigned_centimeters(stillpoint_position position,
                                                                    stillpoint_position zero, uint32_t* centimeters);
STILLPOINT_API stillpoint_status stillpoint_from_centimeters(const int32_t* centimeters, stillpoint_position zero,
                                                             stillpoint_position* position);
STILLPOINT_API stillpoint_status stillpoint_from_unsigned_centimeters(const uint32_t* centimeters,
                                                                      stillpoint_position zero,
                                                                      stillpoint_position* position);

/* ---- Views, for a host that draws a body itself ---- */

typedef struct stillpoint_view stillpoint_view;

enum { STILLPOINT_PATCH_VERTICES = 33, STILLPOINT_PATCH_TEXELS = 97 }; /* Along a side. */

typedef struct stillpoint_view_options {
  size_t size;
  int32_t body;
  int32_t layout;
  double units_per_meter;
  bool clockwise;
  bool cull;
  double pixel_error, morph_seconds;
  size_t memory_budget;
  int32_t threads;
  /* Instead of threads of its own: the host calls run(task) once, soon, on any thread. */
  void (*post_task)(void* user, void (*run)(void* task), void* task);
  void* user;
  uint64_t initialized;
} stillpoint_view_options;
STILLPOINT_API stillpoint_status stillpoint_view_options_init(stillpoint_view_options* options, size_t size);

typedef struct stillpoint_camera {
  size_t size;
  stillpoint_position position;
  stillpoint_quat rotation;
  double fov;
  int32_t width, height;
  stillpoint_quat scene;
  uint64_t initialized;
} stillpoint_camera;
STILLPOINT_API stillpoint_status stillpoint_camera_init(stillpoint_camera* camera, size_t size);

/* Closed. */
typedef struct stillpoint_ids {
  const uint64_t* ids;
  size_t count;
} stillpoint_ids;

/* Its lists last until the view's next frame. */
typedef struct stillpoint_view_frame {
  size_t size;
  stillpoint_ids added_meshes, added_tiles, dropped_meshes, dropped_tiles;
  size_t draw_count;
  bool settled;
  float eye_high[3], eye_low[3], rotation[9];
  stillpoint_quat camera_rotation;
  double coarseness, allowed_error;
} stillpoint_view_frame;

/* Closed. */
typedef struct stillpoint_tile_window {
  uint64_t tile;
  float u, v, scale;
} stillpoint_tile_window;

typedef struct stillpoint_patch_draw {
  size_t size;
  int32_t stitch;
  float transform[16];
  float morph[5];
  float tile_morph;
  stillpoint_tile_window tile, coarser_tile;
  uint64_t mesh;
} stillpoint_patch_draw;

/* Three floats a vertex. They last until the view is asked for another mesh. */
typedef struct stillpoint_mesh_data {
  size_t size;
  const float* positions;
  const float* morph_offsets;
  const uint8_t* morph_slots;
  const float* high;
  const float* low;
} stillpoint_mesh_data;

/* Four channels a texel. They last until the view is asked for another tile. */
typedef struct stillpoint_tile_data {
  size_t size;
  const uint8_t* color;
  const int16_t* normals;
  const uint8_t* weights[2];
} stillpoint_tile_data;

/* Options may be null. The view keeps the world alive. */
STILLPOINT_API stillpoint_status stillpoint_view_create(const stillpoint_world* world,
                                                        const stillpoint_view_options* options, stillpoint_view** view);
STILLPOINT_API void stillpoint_view_destroy(stillpoint_view* view);
STILLPOINT_API stillpoint_status stillpoint_view_update(stillpoint_view* view, const stillpoint_camera* camera,
                                                        double seconds, stillpoint_view_frame* frame);
STILLPOINT_API stillpoint_status stillpoint_view_settle(stillpoint_view* view, const stillpoint_camera* camera,
                                                        stillpoint_view_frame* frame);
/* `index` is below the last frame's draw_count. */
STILLPOINT_API stillpoint_status stillpoint_view_draw(const stillpoint_view* view, size_t index,
                                                      stillpoint_patch_draw* draw);
STILLPOINT_API stillpoint_status stillpoint_view_mesh(stillpoint_view* view, uint64_t id, stillpoint_mesh_data* mesh);
STILLPOINT_API stillpoint_status stillpoint_view_tile(stillpoint_view* view, uint64_t id, stillpoint_tile_data* tile);
STILLPOINT_API stillpoint_status stillpoint_view_indices(const stillpoint_view* view, int32_t stitch,
                                                         const uint16_t** indices, size_t* count);

/* ---- A body as one mesh, within a budget of triangles ---- */

typedef struct stillpoint_bintree stillpoint_bintree;

typedef struct stillpoint_bintree_options {
  size_t size;
  int32_t body;
  int32_t layout;
  double units_per_meter;
  bool clockwise, for_picture, by_distance;
  int32_t triangles, max_splits;
  double exaggeration;
  uint64_t initialized;
} stillpoint_bintree_options;
STILLPOINT_API stillpoint_status stillpoint_bintree_options_init(stillpoint_bintree_options* options, size_t size);

/* Its arrays last until the bintree's next frame. */
typedef struct stillpoint_bintree_frame {
  size_t size;
  size_t vertex_count;
  const float* positions; /* Three a vertex. */
  const float* normals;
  const uint8_t* colors; /* Four a vertex. */
  size_t triangle_count, triangles_in_view;
  const uint32_t* indices;
  int32_t splits, merges;
  bool settled;
  stillpoint_quat camera_rotation;
} stillpoint_bintree_frame;

/* Options may be null. The bintree keeps the world alive. */
STILLPOINT_API stillpoint_status stillpoint_bintree_create(const stillpoint_world* world,
                                                           const stillpoint_bintree_options* options,
                                                           stillpoint_bintree** bintree);
STILLPOINT_API void stillpoint_bintree_destroy(stillpoint_bintree* bintree);
STILLPOINT_API stillpoint_status stillpoint_bintree_update(stillpoint_bintree* bintree, const stillpoint_camera* camera,
                                                           stillpoint_bintree_frame* frame);
STILLPOINT_API stillpoint_status stillpoint_bintree_settle(stillpoint_bintree* bintree, const stillpoint_camera* camera,
                                                           stillpoint_bintree_frame* frame);

/* ---- The ray caster ---- */

typedef struct stillpoint_ray_caster stillpoint_ray_caster;

typedef struct stillpoint_ray_caster_options {
  size_t size;
  int32_t threads; /* Zero for one a core. */
  int32_t unused;
} stillpoint_ray_caster_options;

typedef struct stillpoint_shot_options {
  size_t size;
  int32_t body;
  int32_t samples;
  bool shadows;
  stillpoint_vec3 sun; /* Zero leaves it where the world's time has it. */
  stillpoint_id unseen;
  uint64_t initialized;
} stillpoint_shot_options;
STILLPOINT_API stillpoint_status stillpoint_shot_options_init(stillpoint_shot_options* options, size_t size);

/* Options may be null. The caster keeps the world alive. */
STILLPOINT_API stillpoint_status stillpoint_ray_caster_create(const stillpoint_world* world,
                                                              const stillpoint_ray_caster_options* options,
                                                              stillpoint_ray_caster** caster);
STILLPOINT_API void stillpoint_ray_caster_destroy(stillpoint_ray_caster* caster);
/* Fills three bytes of `color` and one float of `depth` for each of the camera's pixels. Options may be null, and so
 * may one of those. */
STILLPOINT_API stillpoint_status stillpoint_ray_caster_shoot(stillpoint_ray_caster* caster,
                                                             const stillpoint_camera* camera,
                                                             const stillpoint_shot_options* options, uint8_t* color,
                                                             float* depth);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif

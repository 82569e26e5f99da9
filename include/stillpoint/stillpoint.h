/* Stillpoint's C API. It mirrors the C++ headers in this folder, which describe each field and function in more
 * detail. See also "From C" in docs/library.md.
 *
 * Units are meters, seconds, kilograms and degrees. A function that can fail returns a status, and writes its
 * results through pointers. After a failure, nothing has changed, and stillpoint_last_error() gives the reason. A
 * pointer must not be null unless its comment allows that, or it points to an empty array.
 *
 * A world is thread-safe. Use every other handle from one thread at a time.
 *
 * A program that is built with this header works with every later release of the library:
 * - A struct that begins with `size` may gain fields at its end. Set `size` to the struct's sizeof, even in a struct
 *   that a function fills. In an array, only the first element needs it.
 * - A field that is zero takes its default. If any default is not zero, the struct has an _init function, which
 *   fills in the defaults and sets `initialized`. From then on, zero and false are taken literally. Do not change
 *   `initialized`, or any field named `unused`.
 * - A struct without `size` is closed, which means that it never changes.
 * - A constant keeps its number. Each list of constants may grow, so allow for values that are not listed here.
 *
 * A quaternion of four zeros is not a valid rotation. */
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

/* The result of a call. Every value other than STILLPOINT_OK is a failure. */
typedef int32_t stillpoint_status;
enum {
  STILLPOINT_OK = 0,
  STILLPOINT_BAD_INPUT = 1,     /* An argument or a file is invalid. */
  STILLPOINT_NOT_FOUND = 2,     /* An id is stale, or a name is unknown. */
  STILLPOINT_NULL_ARGUMENT = 3, /* A required pointer is null. */
  STILLPOINT_OUT_OF_MEMORY = 4,
  STILLPOINT_FAILED = 5, /* Any other failure. */
  STILLPOINT_PENDING = 6 /* A client lacks edits or elevation data. Update the client, and repeat the query. */
};

/* Returns the message of this thread's most recent failure. The text is valid until the thread's next failure. */
STILLPOINT_API const char* stillpoint_last_error(void);
/* Returns the library's version, as MAJOR.MINOR.PATCH. */
STILLPOINT_API const char* stillpoint_version(void);

/* ---- Values. These structs are all closed. ---- */

typedef struct stillpoint_vec3 {
  double x, y, z;
} stillpoint_vec3;
/* Rotates an object's own axes (x right, y forward, z up) into its frame's axes. The identity is {0, 0, 0, 1}. */
typedef struct stillpoint_quat {
  double x, y, z, w;
} stillpoint_quat;
/* A point in a reference frame, in units of 2^-16 m. */
typedef struct stillpoint_position {
  int64_t x, y, z;
} stillpoint_position;
/* Latitude and longitude. On a plane, `lat` is meters east of the center and `lon` is meters north. */
typedef struct stillpoint_coordinates {
  double lat, lon;
} stillpoint_coordinates;
/* Heading is clockwise from north, pitch is up from level, and roll lowers the right side. */
typedef struct stillpoint_attitude {
  double heading, pitch, roll;
} stillpoint_attitude;
typedef struct stillpoint_location {
  stillpoint_coordinates where;
  double height; /* Meters above the datum. */
} stillpoint_location;
/* A body's spinning frame or its non-rotating frame. Body -1 means the system's frame. */
typedef struct stillpoint_frame {
  int32_t body;
  bool non_rotating;
} stillpoint_frame;
/* A position, a rotation and velocities in one frame. The angular velocity is in degrees per second. */
typedef struct stillpoint_motion {
  stillpoint_frame frame;
  stillpoint_position position;
  stillpoint_quat rotation;
  stillpoint_vec3 velocity;
  stillpoint_vec3 angular_velocity;
} stillpoint_motion;
/* Identifies an object. Ids are never reused. An id of all zeros means "no object". */
typedef struct stillpoint_id {
  uint64_t issuer, serial;
} stillpoint_id;

/* Subtracts two positions. */
STILLPOINT_API stillpoint_status stillpoint_offset(stillpoint_position from, stillpoint_position to,
                                                   stillpoint_vec3* meters);
/* Adds an offset to a position. */
STILLPOINT_API stillpoint_status stillpoint_translate(stillpoint_position from, stillpoint_vec3 meters,
                                                      stillpoint_position* to);
/* Applies a rotation to a vector. */
STILLPOINT_API stillpoint_status stillpoint_rotate(stillpoint_quat rotation, stillpoint_vec3 vector,
                                                   stillpoint_vec3* turned);

/* ---- Worlds ---- */

typedef struct stillpoint_world stillpoint_world;

typedef struct stillpoint_world_options {
  size_t size;
  int32_t step_rate; /* Physics steps per second, from 10 to 10,000. The default is 60. */
  /* If set, this replaces the file system. It returns false if there is no such file. The library copies the bytes
   * as soon as the callback returns. It also calls it for the models of objects that are added later, so `user` must
   * stay valid for as long as the world exists. */
  bool (*read_file)(void* user, const char* path, const void** bytes, size_t* length);
  void* user;
  const size_t* cache_budget; /* Points to the bytes for cached height tiles and scatter. Null means 256 MiB. */
  /* If set, a large batch of rays starts no threads. The host must call run(task) exactly once, on any thread. */
  void (*post_task)(void* user, void (*run)(void* task), void* task);
  int32_t threads;        /* How many threads share a large batch of rays. Zero means one per core. */
  bool accept_new_ground; /* Lets stillpoint_world_load go on if the ground has changed since the save. */
  uint8_t unused[3];
} stillpoint_world_options;

typedef struct stillpoint_body_info {
  size_t size;
  char name[264];
  int32_t parent; /* The index of the parent body, or -1 if there is none. */
  bool flat;      /* Whether the body is a plane instead of a globe. */
  bool has_sea;   /* Whether `sea_level` applies. */
  double radius, polar_radius, gravity, sea_level;
  double day; /* The seconds that one turn takes, or zero if the body does not spin. */
} stillpoint_body_info;

/* Opens a world file or, if there is no such file, the preset with that name. `options` may be null. */
STILLPOINT_API stillpoint_status stillpoint_world_open(const char* file_or_preset,
                                                       const stillpoint_world_options* options,
                                                       stillpoint_world** world);
/* Opens a world from the contents of a world file. `name` serves as the file's path. It and `options` may be null. */
STILLPOINT_API stillpoint_status stillpoint_world_from_memory(const void* bytes, size_t length, const char* name,
                                                              const stillpoint_world_options* options,
                                                              stillpoint_world** world);
/* Passes the world's checkpoint to `on_bytes`. The bytes last only for that call. `World::checkpoint` in world.h says
 * what they hold. */
STILLPOINT_API stillpoint_status stillpoint_world_checkpoint(
    const stillpoint_world* world, void (*on_bytes)(void* user, const void* bytes, size_t length), void* user);
/* Makes a separate world from a checkpoint. `options` may be null. */
STILLPOINT_API stillpoint_status stillpoint_world_restore(const void* bytes, size_t length,
                                                          const stillpoint_world_options* options,
                                                          stillpoint_world** world);
/* Frees the handle. Like every function that frees, this does nothing with a null pointer. */
STILLPOINT_API void stillpoint_world_close(stillpoint_world* world);
/* Gets one line for each loaded model in which something was ignored, such as a glTF extension. It copies up to
 * `capacity` bytes, without a terminating zero, and sets `length` to the length of the whole text. */
STILLPOINT_API stillpoint_status stillpoint_world_warnings(const stillpoint_world* world, char* text, size_t capacity,
                                                           size_t* length);

/* Bodies are identified by their indices, which start at 0. */
STILLPOINT_API stillpoint_status stillpoint_body_count(const stillpoint_world* world, int32_t* count);
STILLPOINT_API stillpoint_status stillpoint_find_body(const stillpoint_world* world, const char* name, int32_t* body);
STILLPOINT_API stillpoint_status stillpoint_get_body(const stillpoint_world* world, int32_t body,
                                                     stillpoint_body_info* info);
/* Gets the current unit vector from the body's center toward the sun, in the body's spinning frame. */
STILLPOINT_API stillpoint_status stillpoint_sun(const stillpoint_world* world, int32_t body,
                                                stillpoint_vec3* direction);
/* Gets the position and the rotation of one of the world file's viewpoints. */
STILLPOINT_API stillpoint_status stillpoint_viewpoint(const stillpoint_world* world, const char* name,
                                                      stillpoint_motion* motion);
/* Expresses a motion in another frame, at the current time. */
STILLPOINT_API stillpoint_status stillpoint_convert(const stillpoint_world* world, const stillpoint_motion* motion,
                                                    stillpoint_frame to, stillpoint_motion* converted);

/* ---- The ground. Positions and vectors are in the body's spinning frame. Batches are several times faster. ---- */

/* The values of `above`, which is the level that an altitude is measured from. The surface is the ground, or the
 * water where there is any. */
enum {
  STILLPOINT_ABOVE_SURFACE = 0,
  STILLPOINT_ABOVE_SEA = 1,
  STILLPOINT_ABOVE_DATUM = 2,
  STILLPOINT_ABOVE_GROUND = 3
};
/* Surface types. A world's own materials follow these: see stillpoint_content.h. */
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
  int32_t type;   /* A surface type, such as STILLPOINT_SAND. */
  float color[3]; /* sRGB, from 0 to 1. */
} stillpoint_surface;

/* Kinds of water. */
enum { STILLPOINT_DRY = 0, STILLPOINT_SEA = 1, STILLPOINT_LAKE = 2, STILLPOINT_RIVER = 3 };

typedef struct stillpoint_water {
  size_t size;
  int32_t kind;                 /* A kind of water, such as STILLPOINT_RIVER. */
  double level;                 /* Meters above the datum, or NaN on dry ground. */
  double depth;                 /* Meters from the level down to the ground. */
  double flow_east, flow_north; /* The current at the surface, in m/s. */
  stillpoint_vec3 flow;         /* The same current, as a vector. */
} stillpoint_water;

/* These get the exact height of the ground, in meters above the datum. */
STILLPOINT_API stillpoint_status stillpoint_height(const stillpoint_world* world, int32_t body,
                                                   stillpoint_coordinates where, double* height);
STILLPOINT_API stillpoint_status stillpoint_heights(const stillpoint_world* world, int32_t body,
                                                    const stillpoint_coordinates* places, size_t count,
                                                    double* heights);
/* Gets the ground's unit normals, measured between points that are `scale` meters apart. */
STILLPOINT_API stillpoint_status stillpoint_normals(const stillpoint_world* world, int32_t body,
                                                    const stillpoint_coordinates* places, size_t count, double scale,
                                                    stillpoint_vec3* normals);
/* Gets the ground's surface types and colors. */
STILLPOINT_API stillpoint_status stillpoint_surfaces(const stillpoint_world* world, int32_t body,
                                                     const stillpoint_coordinates* places, size_t count,
                                                     stillpoint_surface* surfaces);
/* Gets the sea, the lake or the river at each place. */
STILLPOINT_API stillpoint_status stillpoint_waters(const stillpoint_world* world, int32_t body,
                                                   const stillpoint_coordinates* places, size_t count,
                                                   stillpoint_water* waters);
/* Gets a hash of the ground and its edits. Two machines that get the same hash compute the same ground. */
STILLPOINT_API stillpoint_status stillpoint_ground_hash(const stillpoint_world* world, int32_t body, uint64_t* hash);

/* Gets the motion of an object at rest at a location. With an attitude of zeros, it is upright and faces north. */
STILLPOINT_API stillpoint_status stillpoint_motion_at(const stillpoint_world* world, int32_t body,
                                                      stillpoint_coordinates where, double altitude, int32_t above,
                                                      stillpoint_attitude attitude, stillpoint_motion* motion);
/* Gets the position that is `altitude` meters above a location. */
STILLPOINT_API stillpoint_status stillpoint_position_at(const stillpoint_world* world, int32_t body,
                                                        stillpoint_coordinates where, double altitude, int32_t above,
                                                        stillpoint_position* position);
/* Converts a position to coordinates and a height above the datum. */
STILLPOINT_API stillpoint_status stillpoint_locate(const stillpoint_world* world, int32_t body,
                                                   stillpoint_position position, stillpoint_location* location);
/* These convert an attitude at a location to a rotation in the body's frame, and back. */
STILLPOINT_API stillpoint_status stillpoint_rotation_at(const stillpoint_world* world, int32_t body,
                                                        stillpoint_coordinates where, stillpoint_attitude attitude,
                                                        stillpoint_quat* rotation);
STILLPOINT_API stillpoint_status stillpoint_attitude_at(const stillpoint_world* world, int32_t body,
                                                        stillpoint_coordinates where, stillpoint_quat rotation,
                                                        stillpoint_attitude* attitude);

/* Kinds of scatter. STILLPOINT_BOULDER is the kind that world files call "rock". */
enum {
  STILLPOINT_BOULDER = 0,
  STILLPOINT_CONIFER = 1,
  STILLPOINT_BROADLEAF = 2,
  STILLPOINT_BUSH = 3,
  STILLPOINT_PALM = 4,
  STILLPOINT_SCRUB = 5,
  STILLPOINT_CACTUS = 6,
  STILLPOINT_ACACIA = 7,
  STILLPOINT_BIRCH = 8,
  STILLPOINT_KAPOK = 9,
  STILLPOINT_OAK = 10,
  STILLPOINT_PINE = 11,
  STILLPOINT_SPRUCE = 12,
  STILLPOINT_MODEL = 13
};

/* A rock or a plant. Its `rule` and `key` together identify it permanently. */
typedef struct stillpoint_scatter_instance {
  size_t size;
  int32_t rule;
  uint64_t key;
  int32_t kind, variant;
  float color[3];
  stillpoint_position position;
  stillpoint_quat rotation;
  stillpoint_vec3 scale;
  uint64_t id; /* One number that stands for the body, the rule and the key. Sensors report it. */
} stillpoint_scatter_instance;

/* Finds the rocks and plants within `radius` meters of a location. It fills up to `capacity` elements, and sets
 * `count` to the total number, which may be larger. */
STILLPOINT_API stillpoint_status stillpoint_scatter(const stillpoint_world* world, int32_t body,
                                                    stillpoint_coordinates center, double radius,
                                                    stillpoint_scatter_instance* found, size_t capacity, size_t* count);

/* Does the same for those that are at least `min_size` meters high, or long for a rock, and takes much less time. */
STILLPOINT_API stillpoint_status stillpoint_scatter_by_size(const stillpoint_world* world, int32_t body,
                                                            stillpoint_coordinates center, double radius,
                                                            double min_size, stillpoint_scatter_instance* found,
                                                            size_t capacity, size_t* count);

/* A square around `center` with sides of `extent` meters or, if `extent` is zero, the area within the four bounds. */
typedef struct stillpoint_region {
  size_t size;
  stillpoint_coordinates center;
  double extent;
  double west, south, east, north;
} stillpoint_region;

/* A grid of triangles on the exact ground, for use in another physics engine. The library allocates it. */
typedef struct stillpoint_collision_mesh {
  size_t size;
  stillpoint_position origin; /* The point on the ground at the middle of the region. */
  stillpoint_quat rotation;   /* Rotates east, north and up at `origin` into the body's frame. */
  int32_t columns, rows;
  const float* vertices;   /* Meters east, north and up from `origin`, for each of the columns * rows vertices. */
  const uint32_t* indices; /* Three per triangle, counterclockwise when seen from above. */
  size_t index_count;
  double error; /* No part of the ground is farther from the triangles than this. */
} stillpoint_collision_mesh;

/* Triangulates a region, with vertices at most `spacing` meters apart. The mesh is valid until you free it. */
STILLPOINT_API stillpoint_status stillpoint_make_collision_mesh(const stillpoint_world* world, int32_t body,
                                                                const stillpoint_region* region, double spacing,
                                                                const stillpoint_collision_mesh** mesh);
STILLPOINT_API void stillpoint_free_collision_mesh(const stillpoint_collision_mesh* mesh);

/* A stretch of river with no confluence in it. `Reach` in ground.h describes its fields. */
typedef struct stillpoint_reach {
  size_t size;
  const stillpoint_location* points;
  size_t point_count;
  double width, catchment, discharge;
} stillpoint_reach;

/* Calls `on_reach` for each reach in a region whose catchment is at least `min_catchment` square meters. The reach
 * lasts only for that call. */
STILLPOINT_API stillpoint_status stillpoint_rivers(const stillpoint_world* world, int32_t body,
                                                   const stillpoint_region* region, double min_catchment,
                                                   void (*on_reach)(void* user, const stillpoint_reach* reach),
                                                   void* user);

/* ---- Rays ---- */

/* The values of a hit's `what`. */
enum {
  STILLPOINT_HIT_NOTHING = 0,
  STILLPOINT_HIT_GROUND = 1,
  STILLPOINT_HIT_SEA = 2,
  STILLPOINT_HIT_OBJECT = 3,
  STILLPOINT_HIT_SCATTER = 4
};

/* A ray or, if it has a radius, a sphere sweep. */
typedef struct stillpoint_ray {
  size_t size;
  stillpoint_position origin;
  stillpoint_vec3 direction; /* The direction may have any length except zero. */
  double range;              /* The default is unlimited. */
  double radius;
  stillpoint_frame frame;
  stillpoint_id ignore; /* An object for the ray to pass through. */
  bool objects;         /* Whether the ray hits objects. The default is true. */
  bool sea;             /* Whether the ray stops at the sea, a lake or a river. */
  bool scatter;         /* Whether the ray hits rocks and plants. The default is true. */
  double tolerance; /* The accuracy against the ground. By default a ray is exact, and a sweep has 2 mm plus 1% of its
                       radius. */
  uint64_t initialized;
  double spread;           /* What each meter traveled adds to the tolerance of a ray. */
  uint64_t ignored_layers; /* A bit for each layer whose objects the ray passes through. */
} stillpoint_ray;
STILLPOINT_API stillpoint_status stillpoint_ray_init(stillpoint_ray* ray, size_t size);

/* The result of a cast. The position and the normal are in the ray's frame. */
typedef struct stillpoint_hit {
  size_t size;
  int32_t what;
  int32_t kind; /* The kind of the rock or plant that was hit. */
  int32_t body; /* The body that was hit, or whose frame the object is in. */
  double distance;
  stillpoint_position position;
  stillpoint_vec3 normal;
  stillpoint_location location;
  stillpoint_id object;
  uint64_t tag;
  uint64_t id;  /* The `id` of the rock or plant, or the `serial` of the object. */
  uint64_t key; /* The `key` and the `rule` of the rock or plant. */
  int32_t rule;
  int32_t unused;
} stillpoint_hit;

/* Finds the first ground, object, rock or plant along each ray. */
STILLPOINT_API stillpoint_status stillpoint_cast(const stillpoint_world* world, const stillpoint_ray* rays,
                                                 size_t count, stillpoint_hit* hits);
/* Sets each element of `clear` to whether nothing lies between the corresponding `from` and `to`. */
STILLPOINT_API stillpoint_status stillpoint_lines_of_sight(const stillpoint_world* world, stillpoint_frame frame,
                                                           const stillpoint_position* from,
                                                           const stillpoint_position* to, size_t count, bool* clear);

/* ---- Edits ---- */

/* A level pad around one point, or a road through several points. */
typedef struct stillpoint_flatten {
  size_t size;
  int32_t body;
  const stillpoint_coordinates* path;
  const double* heights;  /* One height per point, or null to use the ground's present heights. */
  size_t count;           /* The number of points. */
  double radius;          /* The radius of a pad, or half the width of a road. */
  double falloff;         /* The distance beyond `radius` over which the edit blends into the ground. */
  const int32_t* surface; /* Points to a surface type, or is null to keep the ground's type. */
  const float* color;     /* Points to three sRGB values from 0 to 1, or is null. */
} stillpoint_flatten;

/* Levels a pad or a road, and gets the id with which to undo the edit. */
STILLPOINT_API stillpoint_status stillpoint_add_edit(stillpoint_world* world, const stillpoint_flatten* flatten,
                                                     uint64_t* edit);
STILLPOINT_API stillpoint_status stillpoint_undo_edit(stillpoint_world* world, uint64_t edit);

/* ---- Objects ---- */

/* The values of an object's `mobility` and `form`, and of a walker's `footing`.
 *
 * STILLPOINT_FIXED and STILLPOINT_SPHERE are zero, so in a zeroed object they mean "automatic". To make a fixed
 * object that has a mass, or a sphere that has a `box_size` or a model, call stillpoint_object_init first. */
enum {
  STILLPOINT_FIXED = 0,
  STILLPOINT_KINEMATIC = 1,
  STILLPOINT_DYNAMIC = 2,
  STILLPOINT_WALKER = 3,
  STILLPOINT_FLYER = 4,
  STILLPOINT_AUTOMATIC_MOBILITY = 5
};
enum {
  STILLPOINT_SPHERE = 0,
  STILLPOINT_BOX = 1,
  STILLPOINT_CAPSULE = 2,
  STILLPOINT_AUTOMATIC_FORM = 3,
  STILLPOINT_CYLINDER = 4,
  STILLPOINT_HULL = 5,
  STILLPOINT_MESH = 6,
  STILLPOINT_COMPOUND = 7
};
enum { STILLPOINT_FOOTING_NONE = 0, STILLPOINT_STANDING = 1, STILLPOINT_SLIDING = 2, STILLPOINT_SWIMMING = 3 };

/* Describes an object. object.h explains the fields. The library copies any strings and arrays that you pass in.
 * Those that it returns are valid until this thread's next call to stillpoint_get_object. */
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
  const char* name;
  const void* data;
  size_t data_length;
  const char* model; /* The path of a glTF file. It is null or empty if there is no model. */
  double scale;
  stillpoint_vec3 model_origin;
  const float* color; /* Points to three sRGB values from 0 to 1, or is null. */
  bool player;        /* A server sets `player` and `owner`. They are ignored when you add an object. */
  const char* owner;
  uint64_t initialized;
  const stillpoint_vec3* points; /* The points of a hull, or the vertices of a mesh. */
  size_t point_count;
  const uint32_t* triangles; /* Three indices of points for each triangle of a mesh. */
  size_t triangle_count;
  const stillpoint_vec3* center_of_mass; /* If this or `drag` is null, it follows from the shape. */
  const double* drag;
  int32_t layer;
  uint32_t ignored_layers; /* A bit for each layer that the object does not collide with. */
  bool trigger, interior;
  stillpoint_id parent;
  double gravity, jetpack, fuel, torque;
  /* stillpoint_physics.h defines these. Step through an array that the library returns by its first element's size. */
  const struct stillpoint_part* parts;
  const struct stillpoint_wheel* wheels;
  const struct stillpoint_wing* wings;
  const struct stillpoint_engine* engines;
  size_t part_count, wheel_count, wing_count, engine_count;
  const struct stillpoint_light* lights;
  size_t light_count;

  const void* secret; /* Like `data`, but it never leaves a server. */
  size_t secret_length;
} stillpoint_object;
STILLPOINT_API stillpoint_status stillpoint_object_init(stillpoint_object* object, size_t size);

/* The part of an object that the physics changes. */
typedef struct stillpoint_object_state {
  size_t size;
  int32_t footing;
  bool asleep;
  stillpoint_motion motion;
  bool on_rails;
  stillpoint_id parent;
  double mass, fuel, submerged;
} stillpoint_object_state;

/* An object that a search found, and its distance from the center of the search. This struct is closed. */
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
/* Replaces an object's data, which may be up to 1 MiB. */
STILLPOINT_API stillpoint_status stillpoint_set_data(stillpoint_world* world, stillpoint_id id, const void* data,
                                                     size_t length);
STILLPOINT_API stillpoint_status stillpoint_set_secret(stillpoint_world* world, stillpoint_id id, const void* secret,
                                                       size_t length);
/* Finds the oldest object that has this name. */
STILLPOINT_API stillpoint_status stillpoint_find_object(const stillpoint_world* world, const char* name,
                                                        stillpoint_id* id);
/* Lists all objects, oldest first. It fills up to `capacity` elements, and sets `count` to the total number. */
STILLPOINT_API stillpoint_status stillpoint_list_objects(const stillpoint_world* world, stillpoint_id* ids,
                                                         size_t capacity, size_t* count);
/* Finds the objects whose shapes are within `radius` meters, nearest first. It fills up to `capacity` elements, and
 * sets `count` to the total number. */
STILLPOINT_API stillpoint_status stillpoint_within(const stillpoint_world* world, stillpoint_frame frame,
                                                   stillpoint_position center, double radius,
                                                   stillpoint_neighbor* found, size_t capacity, size_t* count);
/* Finds the `capacity` nearest objects, and sets `count` to the number found. The radius may be INFINITY. */
STILLPOINT_API stillpoint_status stillpoint_nearest(const stillpoint_world* world, stillpoint_frame frame,
                                                    stillpoint_position center, double radius,
                                                    stillpoint_neighbor* found, size_t capacity, size_t* count);

/* ---- Physics ---- */

/* The input for a walker, a flyer or a vehicle. It stays in effect until you change it. */
typedef struct stillpoint_control {
  size_t size;
  stillpoint_vec3 velocity; /* The target velocity: right, forward and, for a flyer, up. */
  double turn, jump;        /* Degrees per second clockwise, and the takeoff speed for a single jump. */
  stillpoint_vec3 jet;      /* The share of a walker's jetpack to use on each of its axes. */
  double throttle, brake, steer, pitch, roll;
} stillpoint_control;

/* Reports that an object has started or stopped touching something. */
typedef struct stillpoint_contact {
  size_t size;
  bool began;   /* True if the contact began, and false if it ended. */
  bool scatter; /* Whether `first` touched a rock or a plant. */
  double time;
  stillpoint_id first, second; /* `second` is all zeros for the ground, a rock or a plant. */
  stillpoint_frame frame;
  stillpoint_position position;
  stillpoint_vec3 normal; /* The normal points toward `first`. */
  double impulse;
  uint64_t trigger; /* It is 1 if `second` is a trigger, and otherwise 0. */
} stillpoint_contact;

/* Teleports an object, and sets its velocities. */
STILLPOINT_API stillpoint_status stillpoint_set_motion(stillpoint_world* world, stillpoint_id id,
                                                       const stillpoint_motion* motion);
/* Moves a kinematic object so that it arrives after `seconds`, and then stops. */
STILLPOINT_API stillpoint_status stillpoint_move_to(stillpoint_world* world, stillpoint_id id,
                                                    stillpoint_position position, stillpoint_quat rotation,
                                                    double seconds);
STILLPOINT_API stillpoint_status stillpoint_set_control(stillpoint_world* world, stillpoint_id id,
                                                        const stillpoint_control* control);
/* Sets a lasting force and torque on a dynamic object. If `own_axes` is true, they turn with the object. */
STILLPOINT_API stillpoint_status stillpoint_set_thrust(stillpoint_world* world, stillpoint_id id, stillpoint_vec3 force,
                                                       stillpoint_vec3 torque, bool own_axes);
/* Applies an impulse at `offset` from the object's position. The vectors are on the axes of the object's frame. */
STILLPOINT_API stillpoint_status stillpoint_apply_impulse(stillpoint_world* world, stillpoint_id id,
                                                          stillpoint_vec3 linear, stillpoint_vec3 offset,
                                                          stillpoint_vec3 angular);
/* Runs the physics for `seconds`, and then calls `on_contact` for each contact event. The callback may be null. It
 * may call the library. */
STILLPOINT_API stillpoint_status stillpoint_advance(stillpoint_world* world, double seconds,
                                                    void (*on_contact)(void* user, const stillpoint_contact* contact),
                                                    void* user);
/* These get and set the world's clock. Setting it moves the bodies and the sun. */
STILLPOINT_API stillpoint_status stillpoint_time(const stillpoint_world* world, double* seconds);
STILLPOINT_API stillpoint_status stillpoint_set_time(stillpoint_world* world, double seconds);

/* ---- The floating origin, which needs no world. See origin.h. ---- */

typedef struct stillpoint_origin stillpoint_origin;

/* The values of `layout`, which describes the axes of the host (the application that uses the library). */
enum {
  STILLPOINT_Z_UP_RIGHT_HANDED = 0,
  STILLPOINT_Y_UP_RIGHT_HANDED = 1,
  STILLPOINT_Y_UP_LEFT_HANDED = 2,
  STILLPOINT_Z_UP_LEFT_HANDED = 3
};

STILLPOINT_API stillpoint_status stillpoint_origin_create(int32_t layout, double units_per_meter,
                                                          stillpoint_origin** origin);
STILLPOINT_API void stillpoint_origin_destroy(stillpoint_origin* origin);
/* Moves the origin to a position. `scene` rotates the host's right, forward and up into the frame's axes. */
STILLPOINT_API stillpoint_status stillpoint_origin_center_on(stillpoint_origin* origin, stillpoint_position position,
                                                             stillpoint_quat scene);
/* Moves the origin by a step in the host's coordinates. */
STILLPOINT_API stillpoint_status stillpoint_origin_move(stillpoint_origin* origin, stillpoint_vec3 step);
/* These convert positions, vectors and rotations to the host's coordinates, and back. */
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

/* ---- The stepped origin, and 32-bit centimeters. See stepped_origin.h. ---- */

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

/* Describes a move of the origin. If the origin did not move, `from` and `to` are both its position. */
typedef struct stillpoint_origin_shift {
  size_t size;
  bool shifted;
  stillpoint_position from, to;
  stillpoint_vec3 scene; /* The offset to add to every coordinate in the host's scene. */
} stillpoint_origin_shift;

/* `options` may be null. */
STILLPOINT_API stillpoint_status stillpoint_stepped_create(const stillpoint_stepped_options* options,
                                                           stillpoint_stepped** origin);
STILLPOINT_API void stillpoint_stepped_destroy(stillpoint_stepped* origin);
/* Moves the origin if the camera has gone too far from it. Call this once per frame, before you place any object. */
STILLPOINT_API stillpoint_status stillpoint_stepped_follow(stillpoint_stepped* origin, stillpoint_position camera,
                                                           stillpoint_origin_shift* shift);
/* Converts a position to the host's coordinates, and clamps it to the range. To cull it instead, check `in_range`,
 * which may be null. */
STILLPOINT_API stillpoint_status stillpoint_stepped_to_host(const stillpoint_stepped* origin,
                                                            stillpoint_position position, stillpoint_vec3* point,
                                                            bool* in_range);
STILLPOINT_API stillpoint_status stillpoint_stepped_from_host(const stillpoint_stepped* origin, stillpoint_vec3 point,
                                                              stillpoint_position* position);

/* These convert a position to and from centimeters from `zero`. `centimeters` points to three integers. The
 * conversion fails if a coordinate does not fit in 32 bits. */
STILLPOINT_API stillpoint_status stillpoint_to_centimeters(stillpoint_position position, stillpoint_position zero,
                                                           int32_t* centimeters);
STILLPOINT_API stillpoint_status stillpoint_to_unsigned_centimeters(stillpoint_position position,
                                                                    stillpoint_position zero, uint32_t* centimeters);
STILLPOINT_API stillpoint_status stillpoint_from_centimeters(const int32_t* centimeters, stillpoint_position zero,
                                                             stillpoint_position* position);
STILLPOINT_API stillpoint_status stillpoint_from_unsigned_centimeters(const uint32_t* centimeters,
                                                                      stillpoint_position zero,
                                                                      stillpoint_position* position);

/* ---- Views, for a host that draws the terrain itself. See view.h and docs/drawing.md. ---- */

typedef struct stillpoint_view stillpoint_view;

/* The number of vertices along a side of a mesh, and of texels along a side of a tile. */
enum { STILLPOINT_PATCH_VERTICES = 33, STILLPOINT_PATCH_TEXELS = 97 };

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
  /* If this is set, the view starts no threads. The host must call run(task) exactly once, soon, on any thread. */
  void (*post_task)(void* user, void (*run)(void* task), void* task);
  void* user;
  uint64_t initialized;
  double scatter_range; /* With the default of zero, frames have no rocks and plants. See stillpoint_scenery.h. */
} stillpoint_view_options;
STILLPOINT_API stillpoint_status stillpoint_view_options_init(stillpoint_view_options* options, size_t size);

/* A camera in the body's spinning frame. It looks along its own y axis. */
typedef struct stillpoint_camera {
  size_t size;
  stillpoint_position position;
  stillpoint_quat rotation;
  double fov;            /* The vertical field of view. */
  int32_t width, height; /* The image size in pixels. */
  stillpoint_quat scene; /* Rotates the host's right, forward and up into the frame's axes. */
  uint64_t initialized;
} stillpoint_camera;
STILLPOINT_API stillpoint_status stillpoint_camera_init(stillpoint_camera* camera, size_t size);

/* A list of mesh ids or tile ids. This struct is closed. */
typedef struct stillpoint_ids {
  const uint64_t* ids;
  size_t count;
} stillpoint_ids;

/* Says what to upload, free and draw in one frame. The lists are valid until the view's next frame. */
typedef struct stillpoint_view_frame {
  size_t size;
  stillpoint_ids added_meshes, added_tiles, dropped_meshes, dropped_tiles;
  size_t draw_count;
  bool settled;
  float eye_high[3], eye_low[3], rotation[9];
  stillpoint_quat camera_rotation;
  double coarseness, allowed_error;
  size_t scatter_count; /* The number of draws that stillpoint_view_scatter has. */
} stillpoint_view_frame;

/* Maps a mesh onto a tile. The vertex in column i and row j has the texture coordinates (u, v) + scale * (i, j).
 * This struct is closed. */
typedef struct stillpoint_tile_window {
  uint64_t tile;
  float u, v, scale;
} stillpoint_tile_window;

/* The parameters for drawing one patch. */
typedef struct stillpoint_patch_draw {
  size_t size;
  int32_t stitch;
  float transform[16];
  float morph[5];
  float tile_morph;
  stillpoint_tile_window tile, coarser_tile;
  uint64_t mesh;
} stillpoint_patch_draw;

/* A mesh's vertices. Each float array has three values per vertex. The arrays are valid until you fetch another mesh
 * from the view. */
typedef struct stillpoint_mesh_data {
  size_t size;
  const float* positions;
  const float* morph_offsets;
  const uint8_t* morph_slots;
  const float* high;
  const float* low;
} stillpoint_mesh_data;

/* A tile's textures, with four channels per texel. The arrays are valid until you fetch another tile from the view. */
typedef struct stillpoint_tile_data {
  size_t size;
  const uint8_t* color;
  const int16_t* normals;
  const uint8_t* weights[2];
  const float* water_depths; /* One channel. It is null if the tile has no water. */
  const float* water_flows;  /* It is null if the tile has no river. */
  /* In a world with materials of its own, each surface type's proportion in one channel, or null where it has none. */
  const uint8_t* const* materials;
  size_t material_count;
} stillpoint_tile_data;

/* `options` may be null. The view keeps the world alive. */
STILLPOINT_API stillpoint_status stillpoint_view_create(const stillpoint_world* world,
                                                        const stillpoint_view_options* options, stillpoint_view** view);
STILLPOINT_API void stillpoint_view_destroy(stillpoint_view* view);
/* Selects the patches for a frame that is `seconds` after the previous one. It never waits for terrain. */
STILLPOINT_API stillpoint_status stillpoint_view_update(stillpoint_view* view, const stillpoint_camera* camera,
                                                        double seconds, stillpoint_view_frame* frame);
/* Works like an update, but blocks until all the patches that the camera needs are ready. */
STILLPOINT_API stillpoint_status stillpoint_view_settle(stillpoint_view* view, const stillpoint_camera* camera,
                                                        stillpoint_view_frame* frame);
/* Gets one draw of the most recent frame. `index` must be less than that frame's `draw_count`. */
STILLPOINT_API stillpoint_status stillpoint_view_draw(const stillpoint_view* view, size_t index,
                                                      stillpoint_patch_draw* draw);
/* These fetch a mesh or a tile that the most recent frame draws. */
STILLPOINT_API stillpoint_status stillpoint_view_mesh(stillpoint_view* view, uint64_t id, stillpoint_mesh_data* mesh);
STILLPOINT_API stillpoint_status stillpoint_view_tile(stillpoint_view* view, uint64_t id, stillpoint_tile_data* tile);
/* Gets the triangle indices for a draw's `stitch`. They are valid for as long as the view exists. */
STILLPOINT_API stillpoint_status stillpoint_view_indices(const stillpoint_view* view, int32_t stitch,
                                                         const uint16_t** indices, size_t* count);

/* ---- The bintree, which is a whole body as one mesh within a triangle budget. See bintree.h. ---- */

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

/* The mesh for one frame. The arrays are valid until the bintree's next frame. */
typedef struct stillpoint_bintree_frame {
  size_t size;
  size_t vertex_count;
  const float* positions; /* Three floats per vertex, as for `normals`. */
  const float* normals;
  const uint8_t* colors; /* Four bytes per vertex. */
  size_t triangle_count, triangles_in_view;
  const uint32_t* indices; /* Three per triangle. The visible triangles come first. */
  int32_t splits, merges;
  bool settled;
  stillpoint_quat camera_rotation;
} stillpoint_bintree_frame;

/* `options` may be null. The bintree keeps the world alive. */
STILLPOINT_API stillpoint_status stillpoint_bintree_create(const stillpoint_world* world,
                                                           const stillpoint_bintree_options* options,
                                                           stillpoint_bintree** bintree);
STILLPOINT_API void stillpoint_bintree_destroy(stillpoint_bintree* bintree);
/* Refines the previous mesh for the camera, with at most `max_splits` splits. */
STILLPOINT_API stillpoint_status stillpoint_bintree_update(stillpoint_bintree* bintree, const stillpoint_camera* camera,
                                                           stillpoint_bintree_frame* frame);
/* Works like an update, but makes as many splits as the camera needs. */
STILLPOINT_API stillpoint_status stillpoint_bintree_settle(stillpoint_bintree* bintree, const stillpoint_camera* camera,
                                                           stillpoint_bintree_frame* frame);

/* ---- The ray caster, which renders color and depth on the CPU. See ray_caster.h. ---- */

typedef struct stillpoint_ray_caster stillpoint_ray_caster;

typedef struct stillpoint_ray_caster_options {
  size_t size;
  int32_t threads; /* Zero means one thread per core. */
  int32_t unused;
} stillpoint_ray_caster_options;

typedef struct stillpoint_shot_options {
  size_t size;
  int32_t body;    /* The body whose spinning frame the camera is in. */
  int32_t samples; /* The number of color samples along each side of a pixel, from 1 to 4. */
  bool shadows;
  stillpoint_vec3 sun;  /* The direction toward the sun. If it is zero, the world's clock determines it. */
  stillpoint_id unseen; /* An object to leave out of the image. */
  uint64_t initialized;
} stillpoint_shot_options;
STILLPOINT_API stillpoint_status stillpoint_shot_options_init(stillpoint_shot_options* options, size_t size);

/* `options` may be null. The ray caster keeps the world alive. */
STILLPOINT_API stillpoint_status stillpoint_ray_caster_create(const stillpoint_world* world,
                                                              const stillpoint_ray_caster_options* options,
                                                              stillpoint_ray_caster** caster);
STILLPOINT_API void stillpoint_ray_caster_destroy(stillpoint_ray_caster* caster);
/* Renders an image. It writes three bytes to `color` and one float to `depth` for each of the camera's pixels,
 * starting with the top row. `options` may be null. Either `color` or `depth` may be null, but not both. */
STILLPOINT_API stillpoint_status stillpoint_ray_caster_shoot(stillpoint_ray_caster* caster,
                                                             const stillpoint_camera* camera,
                                                             const stillpoint_shot_options* options, uint8_t* color,
                                                             float* depth);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif

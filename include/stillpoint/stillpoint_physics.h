/* The C API of compounds, vehicles, joints, parents and orbits. It mirrors object.h, vehicle.h, joint.h, orbit.h and
 * world.h, which describe each field and function in more detail, and follows the rules at the top of stillpoint.h. See
 * also docs/physics.md, docs/vehicles.md and docs/orbits.md. */
#ifndef STILLPOINT_PHYSICS_H
#define STILLPOINT_PHYSICS_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "stillpoint.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Shapes and masses ---- */

/* One convex piece of a compound. */
typedef struct stillpoint_part {
  size_t size;
  stillpoint_vec3 position;
  stillpoint_attitude attitude;
  int32_t form;
  double radius, height;
  stillpoint_vec3 box_size;
  const stillpoint_vec3* points;
  size_t point_count;
  double mass, fuel;
  const char* name;
  const float* color; /* Points to three sRGB values from 0 to 1, or is null. */
  uint64_t initialized;
} stillpoint_part;
STILLPOINT_API stillpoint_status stillpoint_part_init(stillpoint_part* part, size_t size);

typedef struct stillpoint_light {
  size_t size;
  stillpoint_vec3 position, direction;
  float color[3];
  double intensity, range, cone;
  uint64_t initialized;
} stillpoint_light;
STILLPOINT_API stillpoint_status stillpoint_light_init(stillpoint_light* light, size_t size);

/* Gives an object a new description, except for its motion. */
STILLPOINT_API stillpoint_status stillpoint_change_object(stillpoint_world* world, stillpoint_id id,
                                                          const stillpoint_object* object);
/* Sets an object's mass, and how much of it is fuel. */
STILLPOINT_API stillpoint_status stillpoint_set_mass(stillpoint_world* world, stillpoint_id id, double mass,
                                                     double fuel);
STILLPOINT_API stillpoint_status stillpoint_add_part(stillpoint_world* world, stillpoint_id id,
                                                     const stillpoint_part* part, size_t* index);
/* Takes a part out of a compound, and describes it as an object. Its strings and arrays last as those of
 * stillpoint_get_object do. */
STILLPOINT_API stillpoint_status stillpoint_remove_part(stillpoint_world* world, stillpoint_id id, size_t index,
                                                        stillpoint_object* removed);
/* Lists the objects that `probe` would overlap. It fills up to `capacity` elements, and sets `count` to the total. */
STILLPOINT_API stillpoint_status stillpoint_overlapping(const stillpoint_world* world, const stillpoint_object* probe,
                                                        stillpoint_id* ids, size_t capacity, size_t* count);

/* ---- Steps ---- */

/* Adds a force at `offset` from the object's position, and a torque, for the next step. */
STILLPOINT_API stillpoint_status stillpoint_apply_force(stillpoint_world* world, stillpoint_id id,
                                                        stillpoint_vec3 linear, stillpoint_vec3 offset,
                                                        stillpoint_vec3 torque);
/* Works like stillpoint_advance, and calls `before_step` with the length of each step just before it. That callback may
 * call any function that does not advance the world. */
STILLPOINT_API stillpoint_status
stillpoint_advance_steps(stillpoint_world* world, double seconds, void (*before_step)(void* user, double seconds),
                         void (*on_contact)(void* user, const stillpoint_contact* contact), void* user);
/* Gets an object's motion for drawing, between its last two steps. */
STILLPOINT_API stillpoint_status stillpoint_interpolated(const stillpoint_world* world, stillpoint_id id,
                                                         stillpoint_motion* motion);
STILLPOINT_API stillpoint_status stillpoint_air_density(const stillpoint_world* world, stillpoint_frame frame,
                                                        stillpoint_position position, double* density);

/* ---- Vehicles ---- */

typedef struct stillpoint_wheel {
  size_t size;
  stillpoint_vec3 position;
  double radius, width, travel, stiffness, damping, friction, steer, drive, power, brake;
  uint64_t initialized;
} stillpoint_wheel;
STILLPOINT_API stillpoint_status stillpoint_wheel_init(stillpoint_wheel* wheel, size_t size);

typedef struct stillpoint_wing {
  size_t size;
  stillpoint_vec3 position;
  double area, aspect_ratio, incidence, roll, drag, stall, elevator, aileron, rudder;
  uint64_t initialized;
} stillpoint_wing;
STILLPOINT_API stillpoint_status stillpoint_wing_init(stillpoint_wing* wing, size_t size);

/* The values of an engine's `medium`. */
enum { STILLPOINT_ANY_MEDIUM = 0, STILLPOINT_IN_AIR = 1, STILLPOINT_IN_WATER = 2 };

typedef struct stillpoint_engine {
  size_t size;
  stillpoint_vec3 position, direction;
  double force, power, exhaust_speed, gimbal;
  int32_t medium;
  uint64_t initialized;
} stillpoint_engine;
STILLPOINT_API stillpoint_status stillpoint_engine_init(stillpoint_engine* engine, size_t size);

typedef struct stillpoint_wheel_state {
  size_t size;
  stillpoint_vec3 position;
  double steer, angle, load, slip;
} stillpoint_wheel_state;
/* Fills up to `capacity` elements, and sets `count` to the number of the vehicle's wheels. */
STILLPOINT_API stillpoint_status stillpoint_get_wheels(const stillpoint_world* world, stillpoint_id id,
                                                       stillpoint_wheel_state* wheels, size_t capacity, size_t* count);

/* ---- Joints ---- */

/* The values of a joint's `kind`. */
enum {
  STILLPOINT_FIXED_JOINT = 0,
  STILLPOINT_HINGE = 1,
  STILLPOINT_BALL_JOINT = 2,
  STILLPOINT_SLIDER = 3,
  STILLPOINT_SPRING = 4
};

/* This struct is closed. */
typedef struct stillpoint_joint_id {
  stillpoint_id object;
  uint64_t number;
} stillpoint_joint_id;

/* A pointer that is null stands for an absent value. Those that the library returns are valid until this thread's next
 * call to stillpoint_get_joint. */
typedef struct stillpoint_joint {
  size_t size;
  int32_t kind;
  stillpoint_id first, second;
  stillpoint_vec3 anchor, axis, second_anchor;
  const double *min, *max;
  double stiffness, damping;
  const double* rest;
  double motor_force, motor_speed;
  const double* motor_target;
  const double *break_force, *break_torque;
  const bool* collide;
  const char* name;
  uint64_t initialized;
} stillpoint_joint;
STILLPOINT_API stillpoint_status stillpoint_joint_init(stillpoint_joint* joint, size_t size);

typedef struct stillpoint_joint_state {
  size_t size;
  double position, force, torque;
} stillpoint_joint_state;

STILLPOINT_API stillpoint_status stillpoint_add_joint(stillpoint_world* world, const stillpoint_joint* joint,
                                                      stillpoint_joint_id* id);
STILLPOINT_API stillpoint_status stillpoint_remove_joint(stillpoint_world* world, stillpoint_joint_id id);
STILLPOINT_API stillpoint_status stillpoint_find_joint(const stillpoint_world* world, const char* name,
                                                       stillpoint_joint_id* id);
STILLPOINT_API stillpoint_status stillpoint_get_joint(const stillpoint_world* world, stillpoint_joint_id id,
                                                      stillpoint_joint* joint);
STILLPOINT_API stillpoint_status stillpoint_get_joint_state(const stillpoint_world* world, stillpoint_joint_id id,
                                                            stillpoint_joint_state* state);
/* `target` may be null. */
STILLPOINT_API stillpoint_status stillpoint_set_motor(stillpoint_world* world, stillpoint_joint_id id, double speed,
                                                      double force, const double* target);
/* These list all joints, and those that broke in the last advance. Each fills up to `capacity` elements, and sets
 * `count` to the total. */
STILLPOINT_API stillpoint_status stillpoint_list_joints(const stillpoint_world* world, stillpoint_joint_id* ids,
                                                        size_t capacity, size_t* count);
STILLPOINT_API stillpoint_status stillpoint_broken_joints(const stillpoint_world* world, stillpoint_joint_id* ids,
                                                          size_t capacity, size_t* count);

/* ---- Objects aboard others ---- */

/* A `parent` of all zeros clears the parent. */
STILLPOINT_API stillpoint_status stillpoint_set_parent(stillpoint_world* world, stillpoint_id id, stillpoint_id parent);
/* These convert a motion on an object's own axes to its frame, and back. */
STILLPOINT_API stillpoint_status stillpoint_motion_on(const stillpoint_world* world, stillpoint_id id,
                                                      const stillpoint_motion* relative, stillpoint_motion* motion);
STILLPOINT_API stillpoint_status stillpoint_relative_to(const stillpoint_world* world, stillpoint_id id,
                                                        const stillpoint_motion* motion, stillpoint_motion* relative);

/* ---- Orbits ---- */

typedef struct stillpoint_orbit {
  size_t size;
  int32_t body;
  double semi_major_axis, eccentricity, inclination, ascending_node, periapsis, true_anomaly;
  double periapsis_altitude, apoapsis_altitude, period, time_to_periapsis;
} stillpoint_orbit;

/* This struct is closed. */
typedef struct stillpoint_path_point {
  double time;
  stillpoint_motion motion;
} stillpoint_path_point;

STILLPOINT_API stillpoint_status stillpoint_get_orbit(const stillpoint_world* world, const stillpoint_motion* motion,
                                                      stillpoint_orbit* orbit);
STILLPOINT_API stillpoint_status stillpoint_orbit_motion(const stillpoint_world* world, const stillpoint_orbit* orbit,
                                                         stillpoint_motion* motion);
/* Predicts `capacity` evenly spaced points of a coasting path. `count` is less if the path meets the ground. */
STILLPOINT_API stillpoint_status stillpoint_predict(const stillpoint_world* world, const stillpoint_motion* motion,
                                                    double seconds, stillpoint_path_point* points, size_t capacity,
                                                    size_t* count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif

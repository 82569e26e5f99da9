// The C API's objects and physics.

#include "api/c/records.h"
#include "world/scene/object.h"

using namespace stillpoint;
using namespace stillpoint::c;

stillpoint_status stillpoint_object_init(stillpoint_object* object, size_t size) { return initialize(object, size); }

stillpoint_status stillpoint_add_object(stillpoint_world* world, const stillpoint_object* object, stillpoint_id* id) {
  return guarded(id, [&] { return world_of(world).add(object_of(object)); });
}

stillpoint_status stillpoint_remove_object(stillpoint_world* world, stillpoint_id id) {
  return guarded([&] { world_of(world).remove(from_c(id)); });
}

stillpoint_status stillpoint_get_object(const stillpoint_world* world, stillpoint_id id, stillpoint_object* object) {
  return guarded(object, [&] { return kept_object(world_of(world).object(from_c(id))); });
}

stillpoint_status stillpoint_get_state(const stillpoint_world* world, stillpoint_id id,
                                       stillpoint_object_state* state) {
  return guarded(state, [&] {
    const ObjectState current = world_of(world).state(from_c(id));
    return stillpoint_object_state{0,
                                   static_cast<int>(current.footing),
                                   current.asleep,
                                   to_c(current.motion),
                                   current.on_rails,
                                   to_c(current.parent),
                                   current.mass,
                                   current.fuel,
                                   current.submerged};
  });
}

stillpoint_status stillpoint_set_data(stillpoint_world* world, stillpoint_id id, const void* data, size_t length) {
  return guarded([&] { world_of(world).set_data(from_c(id), checked_data(data, length)); });
}

stillpoint_status stillpoint_set_secret(stillpoint_world* world, stillpoint_id id, const void* secret, size_t length) {
  return guarded([&] { world_of(world).set_secret(from_c(id), checked_data(secret, length)); });
}

stillpoint_status stillpoint_find_object(const stillpoint_world* world, const char* name, stillpoint_id* id) {
  return guarded(id, [&] { return world_of(world).find_object(non_null(name, "name")); });
}

stillpoint_status stillpoint_list_objects(const stillpoint_world* world, stillpoint_id* ids, size_t capacity,
                                          size_t* count) {
  return guarded(count, [&] { return copy_to_c(world_of(world).objects(), span_of(ids, capacity, "ids")); });
}

stillpoint_status stillpoint_within(const stillpoint_world* world, stillpoint_frame frame, stillpoint_position center,
                                    double radius, stillpoint_neighbor* found, size_t capacity, size_t* count) {
  return guarded(count, [&] {
    return copy_to_c(world_of(world).within(from_c(center), radius, from_c(frame)), span_of(found, capacity, "found"));
  });
}

stillpoint_status stillpoint_nearest(const stillpoint_world* world, stillpoint_frame frame, stillpoint_position center,
                                     double radius, stillpoint_neighbor* found, size_t capacity, size_t* count) {
  return guarded(count, [&] {
    return copy_to_c(world_of(world).nearest(from_c(center), capacity, radius, from_c(frame)),
                     span_of(found, capacity, "found"));
  });
}

stillpoint_status stillpoint_set_motion(stillpoint_world* world, stillpoint_id id, const stillpoint_motion* motion) {
  return guarded([&] { world_of(world).set_motion(from_c(id), from_c(*non_null(motion, "motion"))); });
}

stillpoint_status stillpoint_move_to(stillpoint_world* world, stillpoint_id id, stillpoint_position position,
                                     stillpoint_quat rotation, double seconds) {
  return guarded([&] { world_of(world).move_to(from_c(id), from_c(position), from_c(rotation), seconds); });
}

stillpoint_status stillpoint_set_control(stillpoint_world* world, stillpoint_id id, const stillpoint_control* control) {
  return guarded([&] {
    const stillpoint_control given = Sized(control, "control").get();
    world_of(world).set_control(from_c(id), {from_c(given.velocity), given.turn, given.jump, from_c(given.jet),
                                             given.throttle, given.brake, given.steer, given.pitch, given.roll});
  });
}

stillpoint_status stillpoint_set_thrust(stillpoint_world* world, stillpoint_id id, stillpoint_vec3 force,
                                        stillpoint_vec3 torque, bool own_axes) {
  return guarded([&] { world_of(world).set_thrust(from_c(id), {from_c(force), from_c(torque), own_axes}); });
}

stillpoint_status stillpoint_apply_impulse(stillpoint_world* world, stillpoint_id id, stillpoint_vec3 linear,
                                           stillpoint_vec3 offset, stillpoint_vec3 angular) {
  return guarded([&] { world_of(world).apply_impulse(from_c(id), {from_c(linear), from_c(offset), from_c(angular)}); });
}

stillpoint_status stillpoint_advance(stillpoint_world* world, double seconds,
                                     void (*on_contact)(void* user, const stillpoint_contact* contact), void* user) {
  return guarded([&] { report_contacts(world_of(world).advance(seconds), on_contact, user); });
}

stillpoint_status stillpoint_set_time(stillpoint_world* world, double seconds) {
  return guarded([&] { world_of(world).set_time(seconds); });
}

stillpoint_status stillpoint_time(const stillpoint_world* world, double* seconds) {
  return guarded(seconds, [&] { return world_of(world).time(); });
}

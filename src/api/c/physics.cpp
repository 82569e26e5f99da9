// The functions of stillpoint_physics.h.

#include "api/c/records.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

Motion given_motion(const stillpoint_motion* motion) { return from_c(*non_null(motion, "motion")); }

}  // namespace

template <>
stillpoint_wheel stillpoint::c::defaults() {
  return struct_of<stillpoint_wheel>(Wheel());
}
template <>
stillpoint_wing stillpoint::c::defaults() {
  return struct_of<stillpoint_wing>(Wing());
}
template <>
stillpoint_engine stillpoint::c::defaults() {
  return struct_of<stillpoint_engine>(Engine());
}
template <>
stillpoint_light stillpoint::c::defaults() {
  return struct_of<stillpoint_light>(Light());
}
template <>
stillpoint_joint stillpoint::c::defaults() {
  static const Joint standard;
  return struct_of<stillpoint_joint>(standard);
}

stillpoint_status stillpoint_part_init(stillpoint_part* part, size_t size) { return initialize(part, size); }
stillpoint_status stillpoint_wheel_init(stillpoint_wheel* wheel, size_t size) { return initialize(wheel, size); }
stillpoint_status stillpoint_wing_init(stillpoint_wing* wing, size_t size) { return initialize(wing, size); }
stillpoint_status stillpoint_light_init(stillpoint_light* light, size_t size) { return initialize(light, size); }
stillpoint_status stillpoint_engine_init(stillpoint_engine* engine, size_t size) { return initialize(engine, size); }
stillpoint_status stillpoint_joint_init(stillpoint_joint* joint, size_t size) { return initialize(joint, size); }

stillpoint_status stillpoint_change_object(stillpoint_world* world, stillpoint_id id, const stillpoint_object* object) {
  return guarded([&] { world_of(world).change(from_c(id), object_of(object)); });
}

stillpoint_status stillpoint_set_mass(stillpoint_world* world, stillpoint_id id, double mass, double fuel) {
  return guarded([&] { world_of(world).set_mass(from_c(id), mass, fuel); });
}

stillpoint_status stillpoint_add_part(stillpoint_world* world, stillpoint_id id, const stillpoint_part* part,
                                      size_t* index) {
  return guarded(index, [&] { return world_of(world).add_part(from_c(id), part_of(Sized(part, "part").get())); });
}

stillpoint_status stillpoint_remove_part(stillpoint_world* world, stillpoint_id id, size_t index,
                                         stillpoint_object* removed) {
  return guarded(removed, [&] { return kept_object(world_of(world).remove_part(from_c(id), index)); });
}

stillpoint_status stillpoint_overlapping(const stillpoint_world* world, const stillpoint_object* probe,
                                         stillpoint_id* ids, size_t capacity, size_t* count) {
  return guarded(
      count, [&] { return copy_to_c(world_of(world).overlapping(object_of(probe)), span_of(ids, capacity, "ids")); });
}

stillpoint_status stillpoint_apply_force(stillpoint_world* world, stillpoint_id id, stillpoint_vec3 linear,
                                         stillpoint_vec3 offset, stillpoint_vec3 torque) {
  return guarded([&] { world_of(world).apply_force(from_c(id), {from_c(linear), from_c(offset), from_c(torque)}); });
}

stillpoint_status stillpoint_advance_steps(stillpoint_world* world, double seconds,
                                           void (*before_step)(void* user, double seconds),
                                           void (*on_contact)(void* user, const stillpoint_contact* contact),
                                           void* user) {
  return guarded([&] {
    std::function<void(double)> callback;
    if (before_step != nullptr) callback = [&](double step) { before_step(user, step); };
    report_contacts(world_of(world).advance(seconds, callback), on_contact, user);
  });
}

stillpoint_status stillpoint_interpolated(const stillpoint_world* world, stillpoint_id id, stillpoint_motion* motion) {
  return guarded(motion, [&] { return world_of(world).interpolated(from_c(id)); });
}

stillpoint_status stillpoint_air_density(const stillpoint_world* world, stillpoint_frame frame,
                                         stillpoint_position position, double* density) {
  return guarded(density, [&] { return world_of(world).air_density(from_c(position), from_c(frame)); });
}

stillpoint_status stillpoint_get_wheels(const stillpoint_world* world, stillpoint_id id, stillpoint_wheel_state* wheels,
                                        size_t capacity, size_t* count) {
  return guarded(count, [&] {
    const Sized results(wheels, "wheels", capacity);
    const std::vector<WheelState> states = world_of(world).wheels(from_c(id));
    for (std::size_t k = 0; k < std::min(capacity, states.size()); ++k)
      results.set({0, to_c(states[k].position), states[k].steer, states[k].angle, states[k].load, states[k].slip}, k);
    return states.size();
  });
}

stillpoint_status stillpoint_add_joint(stillpoint_world* world, const stillpoint_joint* joint,
                                       stillpoint_joint_id* id) {
  return guarded(id, [&] {
    const stillpoint_joint given = Sized(joint, "joint").get();
    auto converted = record_of<Joint>(given);
    converted.first = from_c(given.first);
    converted.second = from_c(given.second);
    converted.name = text_or_empty(given.name);
    return world_of(world).add_joint(converted);
  });
}

stillpoint_status stillpoint_remove_joint(stillpoint_world* world, stillpoint_joint_id id) {
  return guarded([&] { world_of(world).remove_joint(from_c(id)); });
}

stillpoint_status stillpoint_find_joint(const stillpoint_world* world, const char* name, stillpoint_joint_id* id) {
  return guarded(id, [&] { return world_of(world).find_joint(non_null(name, "name")); });
}

stillpoint_status stillpoint_get_joint(const stillpoint_world* world, stillpoint_joint_id id, stillpoint_joint* joint) {
  return guarded(joint, [&] {
    // The pointers in the result lead into this copy.
    thread_local Joint last;
    last = world_of(world).joint(from_c(id));
    auto result = struct_of<stillpoint_joint>(last);
    result.first = to_c(last.first);
    result.second = to_c(last.second);
    result.name = last.name.c_str();
    return result;
  });
}

stillpoint_status stillpoint_get_joint_state(const stillpoint_world* world, stillpoint_joint_id id,
                                             stillpoint_joint_state* state) {
  return guarded(state, [&] {
    const JointState current = world_of(world).joint_state(from_c(id));
    return stillpoint_joint_state{0, current.position, current.force, current.torque};
  });
}

stillpoint_status stillpoint_set_motor(stillpoint_world* world, stillpoint_joint_id id, double speed, double force,
                                       const double* target) {
  return guarded([&] {
    world_of(world).set_motor(from_c(id), speed, force, target != nullptr ? std::optional(*target) : std::nullopt);
  });
}

stillpoint_status stillpoint_list_joints(const stillpoint_world* world, stillpoint_joint_id* ids, size_t capacity,
                                         size_t* count) {
  return guarded(count, [&] { return copy_to_c(world_of(world).joints(), span_of(ids, capacity, "ids")); });
}

stillpoint_status stillpoint_broken_joints(const stillpoint_world* world, stillpoint_joint_id* ids, size_t capacity,
                                           size_t* count) {
  return guarded(count, [&] { return copy_to_c(world_of(world).broken_joints(), span_of(ids, capacity, "ids")); });
}

stillpoint_status stillpoint_set_parent(stillpoint_world* world, stillpoint_id id, stillpoint_id parent) {
  return guarded([&] { world_of(world).set_parent(from_c(id), from_c(parent)); });
}

stillpoint_status stillpoint_motion_on(const stillpoint_world* world, stillpoint_id id,
                                       const stillpoint_motion* relative, stillpoint_motion* motion) {
  return guarded(motion, [&] { return world_of(world).motion_on(from_c(id), given_motion(relative)); });
}

stillpoint_status stillpoint_relative_to(const stillpoint_world* world, stillpoint_id id,
                                         const stillpoint_motion* motion, stillpoint_motion* relative) {
  return guarded(relative, [&] { return world_of(world).relative_to(from_c(id), given_motion(motion)); });
}

stillpoint_status stillpoint_get_orbit(const stillpoint_world* world, const stillpoint_motion* motion,
                                       stillpoint_orbit* orbit) {
  return guarded(orbit, [&] {
    const Orbit own = world_of(world).orbit(given_motion(motion));
    return stillpoint_orbit{0,
                            own.body,
                            own.semi_major_axis,
                            own.eccentricity,
                            own.inclination,
                            own.ascending_node,
                            own.periapsis,
                            own.true_anomaly,
                            own.periapsis_altitude,
                            own.apoapsis_altitude,
                            own.period,
                            own.time_to_periapsis};
  });
}

stillpoint_status stillpoint_orbit_motion(const stillpoint_world* world, const stillpoint_orbit* orbit,
                                          stillpoint_motion* motion) {
  return guarded(motion, [&] {
    const stillpoint_orbit own = Sized(orbit, "orbit").get();
    return world_of(world).orbit_motion({own.body, own.semi_major_axis, own.eccentricity, own.inclination,
                                         own.ascending_node, own.periapsis, own.true_anomaly});
  });
}

stillpoint_status stillpoint_predict(const stillpoint_world* world, const stillpoint_motion* motion, double seconds,
                                     stillpoint_path_point* points, size_t capacity, size_t* count) {
  return guarded(count, [&] {
    return copy_to_c(world_of(world).predict(given_motion(motion), seconds, capacity),
                     span_of(points, capacity, "points"));
  });
}

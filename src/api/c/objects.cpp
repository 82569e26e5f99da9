// The C API's objects and physics.

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

/// It points into `own`.
stillpoint_object seen_from_c(const Object& own) {
  return {0,
          plain(own.motion),
          static_cast<int>(own.mobility),
          static_cast<int>(own.form),
          own.mass,
          own.radius,
          own.height,
          plain(own.size),
          own.friction,
          own.restitution,
          own.rolling_resistance,
          own.max_slope,
          own.step_height,
          own.acceleration,
          own.tag,
          own.name.c_str(),
          own.data.data(),
          own.data.size(),
          own.model.c_str(),
          own.scale,
          plain(own.model_origin),
          own.color ? own.color->data() : nullptr,
          own.player,
          own.owner.c_str(),
          1};
}

}  // namespace

std::string_view stillpoint::c::bytes_of(const void* data, std::size_t length) {
  const std::string_view bytes(array(static_cast<const char*>(data), length, "data").data(), length);
  engine::check_data(bytes);
  return bytes;
}

Object stillpoint::c::object_from(const stillpoint_object* object) {
  const stillpoint_object given = Sized(object, "object").get();
  return {cpp(given.motion),
          choice("the mobility", given.mobility, Mobility::automatic),
          given.mass,
          choice("the form", given.form, Form::automatic),
          given.radius,
          given.height,
          cpp(given.box_size),
          given.friction,
          given.restitution,
          given.rolling_resistance,
          given.max_slope,
          given.step_height,
          given.acceleration,
          given.tag,
          given.name == nullptr ? "" : given.name,
          std::string(bytes_of(given.data, given.data_length)),
          given.model == nullptr ? "" : given.model,
          given.scale,
          cpp(given.model_origin),
          color_of(given.color)};
}

void stillpoint::c::report(const std::vector<ContactEvent>& events,
                           void (*on_contact)(void*, const stillpoint_contact*), void* user) {
  for (const ContactEvent& event : events) {
    const stillpoint_contact contact{.size = sizeof contact,
                                     .began = event.began,
                                     .scatter = event.scatter,
                                     .time = event.time,
                                     .first = plain(event.first),
                                     .second = plain(event.second),
                                     .frame = plain(event.frame),
                                     .position = plain(event.position),
                                     .normal = plain(event.normal),
                                     .impulse = event.impulse};
    if (on_contact != nullptr) on_contact(user, &contact);
  }
}

template <>
stillpoint_object stillpoint::c::defaults() {
  stillpoint_object object = seen_from_c({});
  object.name = nullptr;
  object.data = nullptr;
  object.model = nullptr;
  object.owner = nullptr;
  return object;
}

stillpoint_status stillpoint_object_init(stillpoint_object* object, size_t size) { return initialize(object, size); }

stillpoint_status stillpoint_add_object(stillpoint_world* world, const stillpoint_object* object, stillpoint_id* id) {
  return giving(id, [&] { return plain(world_of(world).add(object_from(object))); });
}

stillpoint_status stillpoint_remove_object(stillpoint_world* world, stillpoint_id id) {
  return guarded([&] { world_of(world).remove(cpp(id)); });
}

stillpoint_status stillpoint_get_object(const stillpoint_world* world, stillpoint_id id, stillpoint_object* object) {
  return filling(object, [&] {
    thread_local Object last;
    last = world_of(world).object(cpp(id));
    return seen_from_c(last);
  });
}

stillpoint_status stillpoint_get_state(const stillpoint_world* world, stillpoint_id id,
                                       stillpoint_object_state* state) {
  return filling(state, [&] {
    const ObjectState own = world_of(world).state(cpp(id));
    return stillpoint_object_state{0, static_cast<int>(own.footing), own.asleep, plain(own.motion)};
  });
}

stillpoint_status stillpoint_set_data(stillpoint_world* world, stillpoint_id id, const void* data, size_t length) {
  return guarded([&] { world_of(world).set_data(cpp(id), bytes_of(data, length)); });
}

stillpoint_status stillpoint_find_object(const stillpoint_world* world, const char* name, stillpoint_id* id) {
  return giving(id, [&] { return plain(world_of(world).find_object(needed(name, "name"))); });
}

stillpoint_status stillpoint_list_objects(const stillpoint_world* world, stillpoint_id* ids, size_t capacity,
                                          size_t* count) {
  return giving(count, [&] { return copy_out(world_of(world).objects(), array(ids, capacity, "ids")); });
}

stillpoint_status stillpoint_within(const stillpoint_world* world, stillpoint_frame frame, stillpoint_position center,
                                    double radius, stillpoint_neighbor* found, size_t capacity, size_t* count) {
  return giving(count, [&] {
    return copy_out(world_of(world).within(cpp(center), radius, cpp(frame)), array(found, capacity, "found"));
  });
}

stillpoint_status stillpoint_nearest(const stillpoint_world* world, stillpoint_frame frame, stillpoint_position center,
                                     double radius, stillpoint_neighbor* found, size_t capacity, size_t* count) {
  return giving(count, [&] {
    return copy_out(world_of(world).nearest(cpp(center), capacity, radius, cpp(frame)),
                    array(found, capacity, "found"));
  });
}

stillpoint_status stillpoint_set_motion(stillpoint_world* world, stillpoint_id id, const stillpoint_motion* motion) {
  return guarded([&] { world_of(world).set_motion(cpp(id), cpp(*needed(motion, "motion"))); });
}

stillpoint_status stillpoint_move_to(stillpoint_world* world, stillpoint_id id, stillpoint_position position,
                                     stillpoint_quat rotation, double seconds) {
  return guarded([&] { world_of(world).move_to(cpp(id), cpp(position), cpp(rotation), seconds); });
}

stillpoint_status stillpoint_set_control(stillpoint_world* world, stillpoint_id id, const stillpoint_control* control) {
  return guarded([&] {
    const stillpoint_control given = Sized(control, "control").get();
    world_of(world).set_control(cpp(id), {cpp(given.velocity), given.turn, given.jump});
  });
}

stillpoint_status stillpoint_set_thrust(stillpoint_world* world, stillpoint_id id, stillpoint_vec3 force,
                                        stillpoint_vec3 torque, bool own_axes) {
  return guarded([&] { world_of(world).set_thrust(cpp(id), {cpp(force), cpp(torque), own_axes}); });
}

stillpoint_status stillpoint_apply_impulse(stillpoint_world* world, stillpoint_id id, stillpoint_vec3 linear,
                                           stillpoint_vec3 offset, stillpoint_vec3 angular) {
  return guarded([&] { world_of(world).apply_impulse(cpp(id), {cpp(linear), cpp(offset), cpp(angular)}); });
}

stillpoint_status stillpoint_advance(stillpoint_world* world, double seconds,
                                     void (*on_contact)(void* user, const stillpoint_contact* contact), void* user) {
  return guarded([&] { report(world_of(world).advance(seconds), on_contact, user); });
}

stillpoint_status stillpoint_set_time(stillpoint_world* world, double seconds) {
  return guarded([&] { world_of(world).set_time(seconds); });
}

stillpoint_status stillpoint_time(const stillpoint_world* world, double* seconds) {
  return giving(seconds, [&] { return world_of(world).time(); });
}

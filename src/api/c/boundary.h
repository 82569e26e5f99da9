#pragma once

#include <algorithm>
#include <bit>

#include "api/c/sized.h"
#include "api/world/values.h"
#include "stillpoint/view.h"

// What every function of the C API does at its edge: check pointers and sizes, convert values, and let nothing escape.

struct stillpoint_world {  // NOLINT(readability-identifier-naming)
  stillpoint::World world;
};

namespace stillpoint::c {

/// The status of the exception in flight, whose message it keeps.
stillpoint_status status_of_failure() noexcept;

template <class Call>
stillpoint_status guarded(const Call& call) noexcept {
  try {
    call();
    return STILLPOINT_OK;
  } catch (...) {
    return status_of_failure();
  }
}

/// Checks the place for a result before it does the work, so that a failure has changed nothing.
template <class T, class Call>
stillpoint_status giving(T* result, const Call& call) noexcept {
  return guarded([&] {
    T& place = *needed(result, "the result");
    place = call();
  });
}

inline World& world_of(stillpoint_world* handle) { return needed(handle, "world")->world; }
inline const World& world_of(const stillpoint_world* handle) { return needed(handle, "world")->world; }

/// `giving`, for a struct with a size.
template <class T, class Call>
stillpoint_status filling(T* result, const Call& call) noexcept {
  return guarded([&] {
    const Sized place(result, "the result");
    place.set(call());
  });
}

template <class T>
stillpoint_status initialize(T* target, std::size_t size) noexcept {
  return guarded([&] {
    needed(target, "the struct")->size = Sized<T>::checked_size(size, "the struct");
    Sized(target, "the struct").set(initialized_defaults<T>());
  });
}

// The small values have one layout in both languages.
inline Vec3 cpp(const stillpoint_vec3& value) { return std::bit_cast<Vec3>(value); }
inline Quat cpp(const stillpoint_quat& value) { return std::bit_cast<Quat>(value); }
inline Position cpp(const stillpoint_position& value) { return std::bit_cast<Position>(value); }
inline Coordinates cpp(const stillpoint_coordinates& value) { return std::bit_cast<Coordinates>(value); }
inline ObjectId cpp(const stillpoint_id& value) { return std::bit_cast<ObjectId>(value); }
inline Frame cpp(const stillpoint_frame& frame) { return {frame.body, !frame.non_rotating}; }
inline Motion cpp(const stillpoint_motion& motion) {
  return {cpp(motion.frame), cpp(motion.position), cpp(motion.rotation), cpp(motion.velocity),
          cpp(motion.angular_velocity)};
}

inline stillpoint_vec3 plain(const Vec3& value) { return std::bit_cast<stillpoint_vec3>(value); }
inline stillpoint_quat plain(const Quat& value) { return std::bit_cast<stillpoint_quat>(value); }
inline stillpoint_position plain(const Position& value) { return std::bit_cast<stillpoint_position>(value); }
inline stillpoint_location plain(const Location& value) { return std::bit_cast<stillpoint_location>(value); }
inline stillpoint_id plain(const ObjectId& value) { return std::bit_cast<stillpoint_id>(value); }
inline stillpoint_neighbor plain(const Neighbor& value) { return std::bit_cast<stillpoint_neighbor>(value); }
inline stillpoint_frame plain(const Frame& frame) { return {frame.body, !frame.spinning}; }
inline stillpoint_motion plain(const Motion& motion) {
  return {plain(motion.frame), plain(motion.position), plain(motion.rotation), plain(motion.velocity),
          plain(motion.angular_velocity)};
}

inline HostAxes axes_of(int layout, double units_per_meter) {
  return {choice("the layout", layout, HostAxes::Layout::z_up_left_handed), units_per_meter};
}

inline std::optional<std::array<float, 3>> color_of(const float* color) {
  return color == nullptr ? std::nullopt : std::optional(std::array{color[0], color[1], color[2]});
}

inline Camera camera_of(const stillpoint_camera* given) {
  const stillpoint_camera own = Sized(given, "camera").get();
  return {cpp(own.position), cpp(own.rotation), own.fov, own.width, own.height, cpp(own.scene)};
}

std::string_view bytes_of(const void* data, std::size_t length);
Object object_from(const stillpoint_object* object);
Flatten flatten_from(const stillpoint_flatten* flatten);
void report(const std::vector<ContactEvent>& events, void (*on_contact)(void*, const stillpoint_contact*), void* user);

/// Copies as many as there is room for, and gives their whole number.
template <class From, class To>
std::size_t copy_out(const std::vector<From>& values, std::span<To> room) {
  for (std::size_t k = 0; k < std::min(values.size(), room.size()); ++k) room[k] = plain(values[k]);
  return values.size();
}

}  // namespace stillpoint::c

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <tuple>

#include "base/errors.h"
#include "stillpoint/stillpoint_content.h"
#include "stillpoint/stillpoint_net.h"
#include "stillpoint/stillpoint_physics.h"
#include "stillpoint/stillpoint_scenery.h"
#include "stillpoint/stillpoint_server.h"
#include "stillpoint/stillpoint_terrain.h"

// Gives checked access to a C caller's pointers and structs. The caller may have been compiled with an earlier or a
// later release of the header, so its structs may be smaller or larger than the library's.
//
// To extend a struct, add fields at its end and leave `first_size` unchanged. The new fields' defaults must preserve
// the old behavior. They must be zero if the struct has no _init function. Otherwise, list each nonzero one in
// `nonzero_fields`. A struct must not end in padding, because a later field could fill the padding without changing the
// size. End such a struct with a field named `unused`, and never use that field. tests/api/c_layout_test.cpp enforces
// these rules.
namespace stillpoint::c {

/// Becomes STILLPOINT_NULL_ARGUMENT.
class NullArgument : public Error {
 public:
  using Error::Error;
};

/// Returns the pointer, or throws `NullArgument` with the parameter's name.
template <class T>
T* non_null(T* pointer, std::string_view name) {
  if (pointer == nullptr) engine::throw_error<NullArgument>("'{}' is null: give a valid pointer", name);
  return pointer;
}

/// Returns a caller's array as a span. The pointer may be null only if the array is empty.
template <class T>
std::span<T> span_of(T* pointer, std::size_t count, std::string_view name) {
  return {count == 0 ? pointer : non_null(pointer, name), count};
}

/// The size of a struct in its first release, which is the smallest size that a caller can have.
template <class T>
inline constexpr std::size_t first_size = 0;

// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration.
#define STILLPOINT_FIRST_ENDED_WITH(Struct, field) \
  template <>                                      \
  inline constexpr std::size_t first_size<Struct> = offsetof(Struct, field) + sizeof(decltype(Struct::field))
// NOLINTEND(bugprone-macro-parentheses)
STILLPOINT_FIRST_ENDED_WITH(stillpoint_world_options, user);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_body_info, sea_level);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_surface, color);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_water, flow);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_scatter_instance, scale);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_region, north);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_ray, tolerance);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_hit, tag);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_flatten, color);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_object, owner);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_object_state, motion);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_control, jump);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_stepped_options, largest_object);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_origin_shift, scene);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_view_options, user);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_camera, scene);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_view_frame, camera_rotation);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_patch_draw, mesh);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_mesh_data, low);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_tile_data, weights);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_bintree_options, exaggeration);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_bintree_frame, camera_rotation);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_ray_caster_options, unused);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_shot_options, unseen);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_client_options, cache);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_site_instance, scale);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_model_part, texture);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_targets, ignore);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_returns, point);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_lidar, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_pinhole, distortion);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_picture, unseen);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_crater, age);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_boulder, height);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_map_options, baseline);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_terrain_options, min_size);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_part, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_wheel, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_wing, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_engine, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_wheel_state, slip);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_joint, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_joint_state, torque);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_orbit, time_to_periapsis);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_collision_mesh, error);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_appearance, exposure);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_scatter_draw, count);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_scenery_options, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_scenery_frame, allowed_error);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_scenery_mesh, index_count);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_collider_options, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_collider_changes, dropped);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_object_changes, removed_count);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_light, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_brush, color);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_stroke, material_count);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_clearing, instance);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_abilities, initialized);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_server_options, user);
STILLPOINT_FIRST_ENDED_WITH(stillpoint_game, user);
#undef STILLPOINT_FIRST_ENDED_WITH

/// Returns a struct's default values. They also stand in for the fields that an earlier header lacks.
template <class T>
T defaults() {
  return {};
}

/// Member pointers to the fields whose defaults are not zero. A struct that has such fields also has an _init function,
/// a field named `initialized`, and a specialization of `defaults`, which the macro below declares.
template <class T>
inline constexpr std::tuple<> nonzero_fields;

// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration.
#define STILLPOINT_NONZERO_FIELDS(Struct, ...) \
  template <>                                  \
  Struct defaults();                           \
  template <>                                  \
  inline constexpr auto nonzero_fields<Struct> = []<class T = Struct>() { return std::tuple(__VA_ARGS__); }()
// NOLINTEND(bugprone-macro-parentheses)
STILLPOINT_NONZERO_FIELDS(stillpoint_ray, &T::range, &T::objects, &T::scatter);
STILLPOINT_NONZERO_FIELDS(stillpoint_object, &T::mobility, &T::form, &T::radius, &T::height, &T::box_size, &T::friction,
                          &T::rolling_resistance, &T::max_slope, &T::step_height, &T::acceleration, &T::scale);
STILLPOINT_NONZERO_FIELDS(stillpoint_stepped_options, &T::units_per_meter, &T::scene, &T::step, &T::hysteresis,
                          &T::range, &T::margin, &T::largest_object);
STILLPOINT_NONZERO_FIELDS(stillpoint_view_options, &T::units_per_meter, &T::cull, &T::pixel_error, &T::morph_seconds,
                          &T::memory_budget);
STILLPOINT_NONZERO_FIELDS(stillpoint_camera, &T::rotation, &T::fov, &T::width, &T::height, &T::scene);
STILLPOINT_NONZERO_FIELDS(stillpoint_bintree_options, &T::units_per_meter, &T::for_picture, &T::triangles,
                          &T::max_splits, &T::exaggeration);
STILLPOINT_NONZERO_FIELDS(stillpoint_shot_options, &T::samples, &T::shadows);
STILLPOINT_NONZERO_FIELDS(stillpoint_lidar, &T::range, &T::period, &T::tolerance, &T::spread);
STILLPOINT_NONZERO_FIELDS(stillpoint_part, &T::form, &T::radius, &T::height, &T::box_size);
STILLPOINT_NONZERO_FIELDS(stillpoint_wheel, &T::radius, &T::width, &T::travel, &T::damping, &T::friction, &T::brake);
STILLPOINT_NONZERO_FIELDS(stillpoint_wing, &T::area, &T::aspect_ratio, &T::drag, &T::stall);
STILLPOINT_NONZERO_FIELDS(stillpoint_engine, &T::direction);
STILLPOINT_NONZERO_FIELDS(stillpoint_light, &T::direction, &T::color, &T::intensity, &T::range, &T::cone);
STILLPOINT_NONZERO_FIELDS(stillpoint_joint, &T::axis);
STILLPOINT_NONZERO_FIELDS(stillpoint_scenery_options, &T::pixel_error, &T::morph_seconds, &T::scatter_range,
                          &T::memory_budget);
STILLPOINT_NONZERO_FIELDS(stillpoint_collider_options, &T::spacing, &T::min_scatter_size);
STILLPOINT_NONZERO_FIELDS(stillpoint_abilities, &T::jump_speed);
#undef STILLPOINT_NONZERO_FIELDS

/// Returns the value that an _init function stores.
template <class T>
T initialized_defaults() {
  T value = defaults<T>();
  if constexpr (requires { value.initialized; }) value.initialized = 1;
  return value;
}

/// Replaces each zero field with its default. This applies to a struct that was not filled by an _init function.
template <class T>
void fill_zeros(T& value, const T& standard) {
  const auto fill = [](auto& field, const auto& fallback) {
    if (std::ranges::all_of(std::as_bytes(std::span(&field, 1)), [](std::byte part) { return part == std::byte{}; }))
      std::memcpy(&field, &fallback, sizeof field);
  };
  std::apply([&](auto... fields) { (fill(value.*fields, standard.*fields), ...); }, nonzero_fields<T>);
  if constexpr (requires { value.motion; }) fill(value.motion.rotation, standard.motion.rotation);
}

/// Reads and writes a caller's array of structs that begin with their size. It never touches memory beyond that size.
/// The extra fields of a later header are ignored when reading, and set to zero when writing.
template <class T>
class Sized {
  using Value = std::remove_const_t<T>;
  static_assert(first_size<Value> != 0, "name the struct's last field in the list above");

 public:
  Sized(T* first, std::string_view name, std::size_t count = 1)
      : bytes_(reinterpret_cast<Byte*>(span_of(first, count, name).data())) {
    if (count > 0) size_ = checked_size(first->size, name);
  }

  /// Rejects a size that no release could have, which usually means that the caller did not set the field.
  static std::size_t checked_size(std::size_t size, std::string_view name) {
    if (size >= first_size<Value> && size <= 16 * sizeof(T) && size % alignof(T) == 0) return size;
    engine::throw_error("the size of '{}' is {}: set it to the struct's sizeof, which is {}", name, size, sizeof(T));
  }

  [[nodiscard]] Value get(std::size_t index = 0) const {
    Value value = size_ < sizeof(T) ? initialized_defaults<Value>() : Value{};
    std::memcpy(&value, bytes_ + index * size_, std::min(size_, sizeof(T)));
    if constexpr (requires { value.initialized; }) {
      if (value.initialized == 0) fill_zeros(value, defaults<Value>());
    }
    return value;
  }

  void set(T value, std::size_t index = 0) const {
    value.size = size_;
    std::memset(bytes_ + index * size_, 0, size_);
    std::memcpy(bytes_ + index * size_, &value, std::min(size_, sizeof(T)));
  }

 private:
  using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
  Byte* bytes_;
  std::size_t size_ = sizeof(T);
};

}  // namespace stillpoint::c

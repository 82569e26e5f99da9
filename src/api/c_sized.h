#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include <fmt/format.h>

#include "stillpoint/error.h"
#include "stillpoint/stillpoint_net.h"

// A C caller's pointers, and its structs as whichever release of the header it was built with has them.
//
// To grow a struct, add fields at its end and change nothing here. Their defaults must give the old behavior, and be
// zero if it has no _init function. It must not end in padding, which a later field could fill with no change of size:
// close it with `unused`, and never give that a use. tests/api/c_layout_test.cpp holds the structs to this.
namespace stillpoint::c {

class NullArgument : public Error {
 public:
  using Error::Error;
};

template <class T>
T* needed(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw NullArgument(fmt::format("'{}' is null: give a valid pointer", name));
  return pointer;
}

/// An empty one may be null.
template <class T>
std::span<T> array(T* pointer, std::size_t count, std::string_view name) {
  return {count == 0 ? pointer : needed(pointer, name), count};
}

/// The size that a struct was first released with, which is the least that a caller can have.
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
#undef STILLPOINT_FIRST_ENDED_WITH

/// What its _init function gives, and what stands in for the fields that an earlier header lacks.
template <class T>
T defaults() {
  return {};
}
template <>
stillpoint_ray defaults();
template <>
stillpoint_object defaults();
template <>
stillpoint_stepped_options defaults();
template <>
stillpoint_view_options defaults();
template <>
stillpoint_camera defaults();
template <>
stillpoint_bintree_options defaults();
template <>
stillpoint_shot_options defaults();

/// A caller's array of structs that begin with their size. Nothing past that size is read or written, and the fields
/// of a later header are ignored on the way in and zero on the way out.
template <class T>
class Sized {
  using Value = std::remove_const_t<T>;
  static_assert(first_size<Value> != 0, "name the struct's last field in the list above");

 public:
  Sized(T* first, std::string_view name, std::size_t count = 1)
      : bytes_(reinterpret_cast<Byte*>(array(first, count, name).data())) {
    if (count > 0) size_ = checked_size(first->size, name);
  }

  static std::size_t checked_size(std::size_t size, std::string_view name) {
    if (size >= first_size<Value> && size <= 16 * sizeof(T) && size % alignof(T) == 0) return size;
    throw Error(
        fmt::format("the size of '{}' is {}: set it to the struct's sizeof, which is {}", name, size, sizeof(T)));
  }

  [[nodiscard]] Value get(std::size_t index = 0) const {
    Value value = size_ < sizeof(T) ? defaults<Value>() : Value{};
    std::memcpy(&value, bytes_ + index * size_, std::min(size_, sizeof(T)));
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

#pragma once

#include <algorithm>
#include <bit>

#include "api/c/sized.h"
#include "api/ground/conversions.h"
#include "stillpoint/abilities.h"
#include "stillpoint/colliders.h"
#include "stillpoint/site.h"
#include "stillpoint/view.h"

// Helpers that every C function uses to check its pointers, convert its values, and turn exceptions into statuses.

struct stillpoint_world {  // NOLINT(readability-identifier-naming)
  stillpoint::World world;
};

struct stillpoint_site {  // NOLINT(readability-identifier-naming)
  stillpoint::Site site;
};

namespace stillpoint::c {

// The small value types have the same layout in both languages, except for `Frame` and `Motion`.
inline Vec3 from_c(const stillpoint_vec3& value) { return std::bit_cast<Vec3>(value); }
inline Quat from_c(const stillpoint_quat& value) { return std::bit_cast<Quat>(value); }
inline Position from_c(const stillpoint_position& value) { return std::bit_cast<Position>(value); }
inline Coordinates from_c(const stillpoint_coordinates& value) { return std::bit_cast<Coordinates>(value); }
inline ObjectId from_c(const stillpoint_id& value) { return std::bit_cast<ObjectId>(value); }
inline JointId from_c(const stillpoint_joint_id& value) { return std::bit_cast<JointId>(value); }
inline Attitude from_c(const stillpoint_attitude& value) { return std::bit_cast<Attitude>(value); }
inline Frame from_c(const stillpoint_frame& frame) { return {frame.body, !frame.non_rotating}; }
inline Motion from_c(const stillpoint_motion& motion) {
  return {from_c(motion.frame), from_c(motion.position), from_c(motion.rotation), from_c(motion.velocity),
          from_c(motion.angular_velocity)};
}

inline stillpoint_vec3 to_c(const Vec3& value) { return std::bit_cast<stillpoint_vec3>(value); }
inline stillpoint_quat to_c(const Quat& value) { return std::bit_cast<stillpoint_quat>(value); }
inline stillpoint_position to_c(const Position& value) { return std::bit_cast<stillpoint_position>(value); }
inline stillpoint_attitude to_c(const Attitude& value) { return std::bit_cast<stillpoint_attitude>(value); }
inline stillpoint_location to_c(const Location& value) { return std::bit_cast<stillpoint_location>(value); }
inline stillpoint_id to_c(const ObjectId& value) { return std::bit_cast<stillpoint_id>(value); }
inline stillpoint_joint_id to_c(const JointId& value) { return std::bit_cast<stillpoint_joint_id>(value); }
inline stillpoint_neighbor to_c(const Neighbor& value) { return std::bit_cast<stillpoint_neighbor>(value); }
inline stillpoint_frame to_c(const Frame& frame) { return {frame.body, !frame.spinning}; }
inline stillpoint_motion to_c(const Motion& motion) {
  return {to_c(motion.frame), to_c(motion.position), to_c(motion.rotation), to_c(motion.velocity),
          to_c(motion.angular_velocity)};
}
inline stillpoint_abilities to_c(const Abilities& own) {
  return {0, own.flying, own.no_clip, own.speed_limit.value_or(0.0), own.jump_speed, own.jetpack, 1};
}
inline stillpoint_path_point to_c(const PathPoint& point) { return {point.time, to_c(point.motion)}; }
inline stillpoint_collider_solid to_c(const ColliderSolid& solid) {
  return std::bit_cast<stillpoint_collider_solid>(solid);
}

// These point into their arguments.
inline stillpoint_ids ids_of(const std::vector<std::uint64_t>& ids) { return {ids.data(), ids.size()}; }
inline stillpoint_collision_mesh struct_of_mesh(const CollisionMesh& mesh) {
  return {sizeof(stillpoint_collision_mesh),
          to_c(mesh.origin),
          to_c(mesh.rotation),
          mesh.columns,
          mesh.rows,
          mesh.vertices.data(),
          mesh.indices.data(),
          mesh.indices.size(),
          mesh.error};
}
/// Fills in as many parts as fit, and returns the total number.
inline std::size_t store_parts(const std::vector<ModelPart>& all, stillpoint_model_part* parts, std::size_t capacity) {
  const Sized results(parts, "parts", capacity);
  for (std::size_t k = 0; k < std::min(all.size(), capacity); ++k) {
    const ModelPart& part = all[k];
    results.set(
        {0, part.positions.size() / 3, part.indices.size(), part.positions.data(), part.normals.data(), part.uvs.data(),
         part.colors.data(), part.indices.data(), part.texture_side, part.cutoff, part.double_sided, part.tinted,
         part.texture.data(), part.texture_side == 0 ? 0 : part.texture.size() / 4 / part.texture_side},
        k);
  }
  return all.size();
}

/// Does the same, and moves the parts to `kept`, which does not move the arrays that `parts` then points to.
inline std::size_t keep_parts(std::vector<ModelPart> all, std::vector<ModelPart>& kept, stillpoint_model_part* parts,
                              std::size_t capacity) {
  store_parts(all, parts, capacity);
  kept = std::move(all);
  return kept.size();
}

/// The result points into `model`.
inline stillpoint_model_part hull_of(const ScatterModel& model) {
  return {.vertex_count = model.hull_positions.size() / 3,
          .index_count = model.hull_indices.size(),
          .positions = model.hull_positions.data(),
          .indices = model.hull_indices.data()};
}

/// Returns the status for the exception that is being handled, and saves its message for `stillpoint_last_error`. Call
/// this only from a catch block.
stillpoint_status status_of_current_exception() noexcept;

/// Runs the body of a C function, and converts any exception to a status.
template <class Call>
stillpoint_status guarded(const Call& call) noexcept {
  try {
    call();
    return STILLPOINT_OK;
  } catch (...) {
    return status_of_current_exception();
  }
}

/// Runs the body of a C function, and stores the value that it returns in `*result`, through `to_c` if that applies.
/// The pointer and the struct's size are checked first, so that a call which fails for those reasons changes nothing.
template <class T, class Call>
stillpoint_status guarded(T* result, const Call& call) noexcept {
  return guarded([&] {
    T& target = *non_null(result, "the result");
    if constexpr (requires { target.size; }) {
      const Sized sized(result, "the result");
      sized.set(call());
    } else if constexpr (requires { to_c(call()); }) {
      target = to_c(call());
    } else {
      target = call();
    }
  });
}

/// Implements the _init function of any struct.
template <class T>
stillpoint_status initialize(T* target, std::size_t size) noexcept {
  return guarded([&] {
    non_null(target, "the struct")->size = Sized<T>::checked_size(size, "the struct");
    Sized(target, "the struct").set(initialized_defaults<T>());
  });
}

/// Reads an options struct. A null pointer gives the defaults.
template <class T>
T read_options(const T* options) {
  return options == nullptr ? defaults<T>() : Sized(options, "options").get();
}

inline World& world_of(stillpoint_world* handle) { return non_null(handle, "world")->world; }
inline const World& world_of(const stillpoint_world* handle) { return non_null(handle, "world")->world; }
inline const Site& site_of(const stillpoint_site* handle) { return non_null(handle, "site")->site; }

inline std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

inline std::string_view bytes_of(const void* bytes, std::size_t length, std::string_view name) {
  return {span_of(static_cast<const char*>(bytes), length, name).data(), length};
}

inline HostAxes axes_of(int layout, double units_per_meter) {
  return {checked_enum("the layout", layout, HostAxes::Layout::z_up_left_handed), units_per_meter};
}

inline std::optional<std::array<float, 3>> color_of(const float* color) {
  return color == nullptr ? std::nullopt : std::optional(std::array{color[0], color[1], color[2]});
}

/// The ground checks that it has such a material.
inline SurfaceType surface_of(std::int32_t number) {
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): a world's own materials have no enumerators.
  return checked_enum("the surface", number, static_cast<SurfaceType>(255));
}

using Task = std::function<void()>;

/// Wraps a host's `post_task` callback, or returns an empty function if it is null.
inline std::function<void(Task)> poster_of(void (*post_task)(void*, void (*)(void*), void*), void* user) {
  if (post_task == nullptr) return {};
  return [=](Task task) {
    const auto run_and_delete = [](void* posted) { (*std::unique_ptr<Task>(static_cast<Task*>(posted)))(); };
    post_task(user, run_and_delete, new Task(std::move(task)));
  };
}

inline Camera camera_of(const stillpoint_camera* camera) {
  const stillpoint_camera given = Sized(camera, "camera").get();
  return {from_c(given.position), from_c(given.rotation), given.fov, given.width, given.height, from_c(given.scene)};
}

/// Returns an object's data or a message's bytes. Throws `Error` if they exceed the limit on an object's data.
std::string_view checked_data(const void* data, std::size_t length);
Object object_of(const stillpoint_object* object);
Flatten flatten_of(const stillpoint_flatten* flatten);
Brush brush_of(const stillpoint_brush* brush);
Clearing clearing_of(const stillpoint_clearing* clearing);
std::vector<Coordinates> places_of(const stillpoint_coordinates* places, std::size_t count);

/// Calls `on_contact` for each event, unless it is null.
void report_contacts(const std::vector<ContactEvent>& events, void (*on_contact)(void*, const stillpoint_contact*),
                     void* user);

/// Converts as many values as fit in `target`, and returns the total number of values.
template <class From, class To>
std::size_t copy_to_c(const std::vector<From>& values, std::span<To> target) {
  for (std::size_t k = 0; k < std::min(values.size(), target.size()); ++k) target[k] = to_c(values[k]);
  return values.size();
}

}  // namespace stillpoint::c

#include <array>
#include <typeinfo>

#include <gtest/gtest.h>

#include "api/c/sized.h"

namespace stillpoint::c {

/// `Early` is a struct as it was first released, and `Grown` is the same struct in a later library.
struct Early {
  std::size_t size;
  double old_field;
};
struct Grown {
  std::size_t size;
  double old_field;
  double new_field;
};
template <>
inline constexpr std::size_t first_size<Grown> = sizeof(Early);
template <>
Grown defaults() {
  return {.new_field = 7};
}

namespace {

TEST(CLayout, AnEarlierHeadersStructsGetDefaultsAndAreNotOverrun) {
  std::array<Early, 3> early{{{sizeof(Early), 1}, {0, 2}, {99, 3}}};
  const Sized room(reinterpret_cast<Grown*>(early.data()), "early", 2);
  EXPECT_EQ(room.get(1).old_field, 2);
  EXPECT_EQ(room.get(1).new_field, 7);
  room.set({0, 5, 6}, 1);
  EXPECT_TRUE(early[1].size == sizeof(Early) && early[1].old_field == 5);
  EXPECT_EQ(early[2].size, 99U);
  EXPECT_THROW(Sized<Grown>::checked_size(sizeof(std::size_t), "short"), Error);
  EXPECT_THROW(Sized<Grown>::checked_size(sizeof(Early) + 1, "within a field"), Error);
}

/// A struct that is zero except for its size must mean the same as one that its _init function has filled.
template <class T>
void expect_zero_is_the_default(stillpoint_status (*init)(T*, std::size_t)) {
  SCOPED_TRACE(typeid(T).name());
  T standard{};
  ASSERT_EQ(init(&standard, sizeof standard), STILLPOINT_OK);
  T filled{.size = sizeof filled};
  fill_zeros(filled, standard);
  filled.initialized = 1;
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&standard);
  __builtin_clear_padding(&filled);
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(&standard, 1)), std::as_bytes(std::span(&filled, 1))));
#endif
}

TEST(CLayout, EveryFieldWithADefaultIsListed) {
  expect_zero_is_the_default(stillpoint_ray_init);
  expect_zero_is_the_default(stillpoint_object_init);
  expect_zero_is_the_default(stillpoint_stepped_options_init);
  expect_zero_is_the_default(stillpoint_view_options_init);
  expect_zero_is_the_default(stillpoint_camera_init);
  expect_zero_is_the_default(stillpoint_bintree_options_init);
  expect_zero_is_the_default(stillpoint_shot_options_init);
  expect_zero_is_the_default(stillpoint_lidar_init);
  expect_zero_is_the_default(stillpoint_part_init);
  expect_zero_is_the_default(stillpoint_wheel_init);
  expect_zero_is_the_default(stillpoint_wing_init);
  expect_zero_is_the_default(stillpoint_engine_init);
  expect_zero_is_the_default(stillpoint_light_init);
  expect_zero_is_the_default(stillpoint_joint_init);
  expect_zero_is_the_default(stillpoint_scenery_options_init);
  expect_zero_is_the_default(stillpoint_collider_options_init);
}

#if __has_builtin(__builtin_clear_padding) && defined(__LP64__)

/// Returns one byte per byte of the struct, which is zero where the struct has padding.
template <class T>
std::array<unsigned char, sizeof(T)> bytes_in_use() {
  T value;
  std::memset(&value, 1, sizeof value);
  __builtin_clear_padding(&value);
  std::array<unsigned char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

template <class T>
void expect_closed(std::size_t size, int padding) {
  SCOPED_TRACE(typeid(T).name());
  EXPECT_EQ(sizeof(T), size);
  EXPECT_EQ(std::ranges::count(bytes_in_use<T>(), 0), padding);
}

template <class T>
void expect_growing(std::size_t first, int padding) {
  SCOPED_TRACE(typeid(T).name());
  const auto bytes = bytes_in_use<T>();
  ASSERT_GE(bytes.size(), first);
  EXPECT_TRUE(first_size<T> == first || first_size<T> == 0) << "new fields go at the end";
  EXPECT_EQ(std::ranges::count(std::span(bytes).first(first), 0), padding) << "new fields go at the end";
  EXPECT_NE(bytes.back(), 0) << "it must not end in padding";
}

// Each pair is a size and its bytes of padding. Compiled programs depend on these numbers, so they must never change.
TEST(CLayout, ClosedStructsAreAsFirstReleased) {
  expect_closed<stillpoint_vec3>(24, 0);
  expect_closed<stillpoint_quat>(32, 0);
  expect_closed<stillpoint_position>(24, 0);
  expect_closed<stillpoint_coordinates>(16, 0);
  expect_closed<stillpoint_attitude>(24, 0);
  expect_closed<stillpoint_location>(24, 0);
  expect_closed<stillpoint_frame>(8, 3);
  expect_closed<stillpoint_motion>(112, 3);
  expect_closed<stillpoint_id>(16, 0);
  expect_closed<stillpoint_neighbor>(24, 0);
  expect_closed<stillpoint_pose>(144, 0);
  expect_closed<stillpoint_ids>(16, 0);
  expect_closed<stillpoint_tile_window>(24, 4);
  expect_closed<stillpoint_joint_id>(24, 0);
  expect_closed<stillpoint_path_point>(120, 3);
  expect_closed<stillpoint_scatter_placement>(60, 0);
  expect_closed<stillpoint_sky_state>(32, 0);
  expect_closed<stillpoint_texture_info>(32, 2);
  expect_closed<stillpoint_texture_upload>(48, 0);
  expect_closed<stillpoint_uniform>(24, 0);
  expect_closed<stillpoint_scenery_draw>(32, 0);
  expect_closed<stillpoint_collider_range>(32, 0);
  expect_closed<stillpoint_collider_solid>(96, 0);
}

TEST(CLayout, OtherStructsHaveGrownOnlyAtTheirEnds) {
  expect_growing<stillpoint_world_options>(32, 4);
  expect_growing<stillpoint_body_info>(312, 2);
  expect_growing<stillpoint_surface>(24, 0);
  expect_growing<stillpoint_scatter_instance>(128, 8);
  expect_growing<stillpoint_site_instance>(120, 4);
  expect_growing<stillpoint_model_part>(88, 6);
  expect_growing<stillpoint_targets>(32, 4);
  expect_growing<stillpoint_returns>(56, 0);
  expect_growing<stillpoint_lidar>(96, 0);
  expect_growing<stillpoint_pinhole>(200, 0);
  expect_growing<stillpoint_picture>(120, 1);
  expect_growing<stillpoint_crater>(88, 0);
  expect_growing<stillpoint_boulder>(88, 7);
  expect_growing<stillpoint_map_options>(64, 7);
  expect_growing<stillpoint_map>(128, 0);
  expect_growing<stillpoint_terrain_options>(32, 4);
  expect_growing<stillpoint_hull>(88, 4);
  expect_growing<stillpoint_tile>(104, 0);
  expect_growing<stillpoint_region>(64, 0);
  expect_growing<stillpoint_collision_mesh>(104, 0);
  expect_growing<stillpoint_ray>(112, 8);
  expect_growing<stillpoint_hit>(128, 4);
  expect_growing<stillpoint_flatten>(72, 4);
  expect_growing<stillpoint_object>(320, 10);
  expect_growing<stillpoint_object_state>(128, 6);
  expect_growing<stillpoint_control>(48, 0);
  expect_growing<stillpoint_contact>(120, 9);
  expect_growing<stillpoint_stepped_options>(96, 4);
  expect_growing<stillpoint_origin_shift>(88, 7);
  expect_growing<stillpoint_view_options>(80, 10);
  expect_growing<stillpoint_camera>(112, 0);
  expect_growing<stillpoint_view_frame>(176, 3);
  expect_growing<stillpoint_patch_draw>(160, 12);
  expect_growing<stillpoint_mesh_data>(48, 0);
  expect_growing<stillpoint_tile_data>(40, 0);
  expect_growing<stillpoint_bintree_options>(48, 5);
  expect_growing<stillpoint_bintree_frame>(112, 7);
  expect_growing<stillpoint_ray_caster_options>(16, 0);
  expect_growing<stillpoint_shot_options>(64, 7);
  expect_growing<stillpoint_client_options>(48, 7);
  expect_growing<stillpoint_client_event>(64, 4);
  expect_growing<stillpoint_part>(160, 4);
  expect_growing<stillpoint_wheel>(120, 0);
  expect_growing<stillpoint_wing>(112, 0);
  expect_growing<stillpoint_engine>(104, 4);
  expect_growing<stillpoint_wheel_state>(64, 0);
  expect_growing<stillpoint_joint>(224, 4);
  expect_growing<stillpoint_joint_state>(32, 0);
  expect_growing<stillpoint_orbit>(96, 4);
  expect_growing<stillpoint_appearance>(200, 6);
  expect_growing<stillpoint_scatter_draw>(40, 4);
  expect_growing<stillpoint_scenery_options>(72, 0);
  expect_growing<stillpoint_scenery_frame>(120, 7);
  expect_growing<stillpoint_scenery_mesh>(40, 0);
  expect_growing<stillpoint_collider_options>(40, 4);
  expect_growing<stillpoint_collider_changes>(40, 0);
  expect_growing<stillpoint_object_changes>(72, 0);
  expect_growing<stillpoint_light>(104, 4);
  expect_growing<stillpoint_material>(72, 0);
  expect_growing<stillpoint_scatter_rule>(40, 3);
  expect_growing<stillpoint_brush>(72, 4);
  expect_growing<stillpoint_stroke>(40, 0);
  expect_growing<stillpoint_clearing>(48, 4);
  expect_growing<stillpoint_edit>(88, 4);
}

#endif

}  // namespace
}  // namespace stillpoint::c

find_package(tomlplusplus REQUIRED)

stillpoint_module(world
  body.cpp casts.cpp entries.cpp frames.cpp gravity.cpp height_table.cpp models.cpp object.cpp object_index.cpp objects.cpp ray_table.cpp world.cpp
  body_keys.cpp elevation_keys.cpp flatten_keys.cpp layer_keys.cpp object_keys.cpp place_keys.cpp preset_keys.cpp scatter_keys.cpp signal_keys.cpp surface_keys.cpp
  document.cpp outline.cpp presets.cpp table.cpp world_file.cpp)
target_link_libraries(stillpoint_world PUBLIC stillpoint_assets PRIVATE tomlplusplus::tomlplusplus)
set(stillpoint_presets earthlike.toml moon.toml desert.toml flat.toml system.toml)
list(TRANSFORM stillpoint_presets PREPEND ${PROJECT_SOURCE_DIR}/presets/)
stillpoint_embed(stillpoint_world ${stillpoint_presets})

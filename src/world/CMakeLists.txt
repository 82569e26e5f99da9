find_package(tomlplusplus REQUIRED)

stillpoint_module(world
  body_keys.cpp layer_keys.cpp presets.cpp signal_keys.cpp surface_keys.cpp table.cpp toml_text.cpp world.cpp
  world_file.cpp)
target_link_libraries(stillpoint_world PUBLIC stillpoint_assets PRIVATE tomlplusplus::tomlplusplus)
set(stillpoint_presets earthlike.toml moon.toml desert.toml flat.toml)
list(TRANSFORM stillpoint_presets PREPEND ${PROJECT_SOURCE_DIR}/presets/)
stillpoint_embed(stillpoint_world ${stillpoint_presets})

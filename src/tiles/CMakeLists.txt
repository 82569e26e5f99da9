find_package(nlohmann_json REQUIRED)

stillpoint_module(tiles
  crew.cpp height_rows.cpp heightmap.cpp journal.cpp probes.cpp quantized_mesh.cpp refine.cpp region_model.cpp simplify.cpp
  terrain_tiles.cpp tile_folder.cpp tile_mesh.cpp tile_model.cpp tileset.cpp)
target_link_libraries(stillpoint_tiles PUBLIC stillpoint_assets PRIVATE nlohmann_json::nlohmann_json)

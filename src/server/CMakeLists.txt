find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
stillpoint_find_leaflet(leaflet_files)

stillpoint_module(server
  client_world_file.cpp edit_feed.cpp elevations.cpp feed.cpp file_objects.cpp gate.cpp json_entries.cpp ledger.cpp library.cpp lobby.cpp
  map_page.cpp model_routes.cpp object_search.cpp player.cpp realm.cpp realm_saving.cpp records.cpp referee.cpp route_handlers.cpp
  routes.cpp server.cpp sight.cpp tile_routes.cpp visibility.cpp)
target_link_libraries(stillpoint_server
  PUBLIC stillpoint_protocol stillpoint_store stillpoint_view nlohmann_json::nlohmann_json
  PRIVATE stillpoint_tiles tomlplusplus::tomlplusplus)
stillpoint_embed(stillpoint_server map/index.html map/map.css map/map.js
  ${leaflet_files})
set_source_files_properties(map_page.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-overlength-strings>)

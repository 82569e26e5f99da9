stillpoint_module(view
  air_tables.cpp daylight.cpp detail_textures.cpp display.cpp framing.cpp light_tables.cpp tour.cpp world_transform.cpp)
target_link_libraries(stillpoint_view PUBLIC stillpoint_world)

stillpoint_module(view
  batcher.cpp display.cpp landscape.cpp navigator.cpp placement.cpp scatter_plots.cpp world_transform.cpp
  air_tables.cpp cloud_maps.cpp daylight.cpp detail_textures.cpp light_tables.cpp round_eye.cpp framing.cpp tour.cpp)
target_link_libraries(stillpoint_view PUBLIC stillpoint_physics)

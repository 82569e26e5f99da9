stillpoint_module(terrain
  craters.cpp dunes.cpp erosion.cpp fractal.cpp stones.cpp
  bounds.cpp default_surface.cpp evaluate.cpp ground.cpp ground_hash.cpp margin.cpp paint.cpp patch.cpp plan.cpp program.cpp
  relief_map.cpp sampler.cpp shading.cpp shaping.cpp tier.cpp)
target_link_libraries(stillpoint_terrain PUBLIC stillpoint_noise)

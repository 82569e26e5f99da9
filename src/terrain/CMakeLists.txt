# The kinds of layer have the same private names for the same roles.
set(layers craters.cpp dunes.cpp erosion.cpp fractal.cpp stones.cpp)
set_source_files_properties(${layers} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

stillpoint_module(terrain
  ${layers} real_ground.cpp
  bounds.cpp default_surface.cpp evaluate.cpp ground.cpp ground_hash.cpp margin.cpp paint.cpp patch.cpp plan.cpp program.cpp
  relief_map.cpp sampler.cpp shading.cpp shaping.cpp tier.cpp workspace.cpp
  scatter.cpp scatter_search.cpp slot_track.cpp
  edit.cpp edit_index.cpp edit_sight.cpp leveling.cpp
  collider.cpp collision_mesh.cpp ray_march.cpp shell.cpp stretch.cpp sweep.cpp)
target_link_libraries(stillpoint_terrain PUBLIC stillpoint_elevation)
stillpoint_loops(${layers} evaluate.cpp paint.cpp shading.cpp shaping.cpp stretch.cpp tier.cpp)

find_package(tsl-robin-map REQUIRED)

stillpoint_module(lod
  box.cpp frustum.cpp horizon.cpp patch_cache.cpp quadtree.cpp skyline.cpp stitch.cpp sway.cpp terrain_lod.cpp weld.cpp
  bintree.cpp bintree_ground.cpp roam.cpp)
target_link_libraries(stillpoint_lod PUBLIC stillpoint_terrain stillpoint_threads tsl::robin_map)

find_package(TBB REQUIRED)
find_package(tsl-robin-map REQUIRED)

stillpoint_module(lod
  box.cpp frustum.cpp horizon.cpp patch_cache.cpp quadtree.cpp skyline.cpp stitch.cpp sway.cpp terrain_lod.cpp thread_pool.cpp weld.cpp
  bintree.cpp bintree_ground.cpp roam.cpp)
target_link_libraries(stillpoint_lod PUBLIC stillpoint_terrain Threads::Threads tsl::robin_map PRIVATE TBB::tbb)

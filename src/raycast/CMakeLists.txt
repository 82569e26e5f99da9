stillpoint_module(raycast box_tree.cpp ground_cast.cpp haze.cpp lighting.cpp march.cpp model_cast.cpp model_shape.cpp ray_caster.cpp sights.cpp)
target_link_libraries(stillpoint_raycast PUBLIC stillpoint_view)

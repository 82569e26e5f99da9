find_package(hwy REQUIRED)

stillpoint_module(noise gradient_plain.cpp gradient_vector.cpp lattice.cpp simd.cpp stripes.cpp)
target_link_libraries(stillpoint_noise PUBLIC stillpoint_space PRIVATE hwy::hwy)
# Highway includes its file several times over.
set_target_properties(stillpoint_noise PROPERTIES UNITY_BUILD OFF)
stillpoint_loops(gradient_plain.cpp gradient_vector.cpp lattice.cpp stripes.cpp)

find_package(benchmark REQUIRED)
find_library(STILLPOINT_LIBNOISE noise REQUIRED)
find_library(STILLPOINT_EMBREE NAMES embree4 embree3 REQUIRED)
find_package(FastNoise2 QUIET CONFIG)

# Commands run first, because a child's peak memory includes what this process held when it started the child.
add_executable(stillpoint_bench commands.cpp exchange.cpp batches.cpp bintree.cpp cluster.cpp edits.cpp flight.cpp hosts.cpp library.cpp patch.cpp
  peers.cpp physics.cpp sensors.cpp server.cpp)
target_include_directories(stillpoint_bench PRIVATE ../tests)
set_target_properties(stillpoint_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
stillpoint_flags(stillpoint_bench)
set_target_properties(stillpoint_bench PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(stillpoint_bench PRIVATE stillpoint::stillpoint stillpoint_cpu_renderer stillpoint_gl_renderer stillpoint_server
  benchmark::benchmark_main ${STILLPOINT_LIBNOISE} ${STILLPOINT_EMBREE})
if(FastNoise2_FOUND)
  target_link_libraries(stillpoint_bench PRIVATE FastNoise2::FastNoise)
  set_source_files_properties(peers.cpp PROPERTIES COMPILE_DEFINITIONS STILLPOINT_FASTNOISE2)
endif()
target_compile_definitions(stillpoint_bench PRIVATE STILLPOINT_PROGRAM="$<TARGET_FILE:stillpoint_program>")
add_dependencies(stillpoint_bench stillpoint_program)

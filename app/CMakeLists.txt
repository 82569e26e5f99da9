find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(stillpoint_program
  arguments.cpp camera.cpp height.cpp info.cpp main.cpp map.cpp mesh.cpp new.cpp option_values.cpp progress.cpp
  raycast.cpp simulate.cpp)
set_target_properties(stillpoint_program PROPERTIES OUTPUT_NAME stillpoint RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
stillpoint_flags(stillpoint_program)
target_compile_definitions(stillpoint_program PRIVATE STILLPOINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(stillpoint_program PRIVATE stillpoint_physics stillpoint_view CLI11::CLI11 nlohmann_json::nlohmann_json)
if(STILLPOINT_RENDER)
  target_sources(stillpoint_program PRIVATE render.cpp studio.cpp tour.cpp)
  target_compile_definitions(stillpoint_program PRIVATE STILLPOINT_RENDER)
  target_link_libraries(stillpoint_program PRIVATE stillpoint_render)
endif()
if(TARGET stillpoint_viewer)
  target_sources(stillpoint_program PRIVATE view.cpp)
  target_compile_definitions(stillpoint_program PRIVATE STILLPOINT_VIEWER)
  target_link_libraries(stillpoint_program PRIVATE stillpoint_viewer)
endif()

if(STILLPOINT_INSTALL)
  install(TARGETS stillpoint_program)
endif()

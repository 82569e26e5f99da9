add_library(stillpoint_api OBJECT
  bintree.cpp edit_check.cpp ground.cpp objects.cpp origin.cpp patch_data.cpp ray_caster.cpp rays.cpp stepped_origin.cpp types.cpp view.cpp world.cpp
  c_bintree.cpp c_choices.cpp c_objects.cpp c_origin.cpp c_queries.cpp c_ray_caster.cpp c_view.cpp c_world.cpp)
stillpoint_flags(stillpoint_api)
# The C++ files together, and the C files together.
set_target_properties(stillpoint_api PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
target_compile_definitions(stillpoint_api PRIVATE STILLPOINT_BUILDING STILLPOINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(stillpoint_api PUBLIC stillpoint_raycast)

# Both are shared and hide the engine, so a host needs none of its dependencies' headers and shares none of its flags.
function(stillpoint_library target export_name file_name language)
  add_library(${target} SHARED)
  add_library(stillpoint::${export_name} ALIAS ${target})
  target_link_libraries(${target} PRIVATE stillpoint_api)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # The soname never changes, so that a compiled C program finds every later release.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name} OUTPUT_NAME ${file_name}
    VERSION ${PROJECT_VERSION} SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(UNIX AND NOT APPLE)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${language}.map)
    configure_file(${language}.map ${exports} @ONLY)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

stillpoint_library(stillpoint_c c stillpoint c)
stillpoint_library(stillpoint_cpp stillpoint stillpoint++ cpp)
target_compile_features(stillpoint_cpp INTERFACE cxx_std_20)

# It has all of both, so a host links it in their place: the network works on the engine's own state, which is no part of
# what they export.
if(STILLPOINT_NET)
  stillpoint_library(stillpoint_networked net stillpoint-net cpp)
  target_sources(stillpoint_networked PRIVATE c_client.cpp client.cpp server.cpp)
  stillpoint_flags(stillpoint_networked)
  target_compile_definitions(stillpoint_networked PRIVATE STILLPOINT_BUILDING)
  target_link_libraries(stillpoint_networked PRIVATE stillpoint_client stillpoint_server)
endif()

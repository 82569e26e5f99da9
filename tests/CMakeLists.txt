enable_language(C)
find_package(GTest REQUIRED)
include(GoogleTest)

if(TARGET stillpoint_common)
  stillpoint_headers(test_headers <gmock/gmock.h>)
  target_link_libraries(test_headers PRIVATE GTest::gmock)
  target_compile_options(test_headers PRIVATE -O1)
endif()

# stillpoint_tests(NAME FOLDERS folder... LINK library...) makes the program test_NAME from each *_test.cpp in the folders.
function(stillpoint_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LINK")
  add_executable(test_${name})
  list(TRANSFORM arg_FOLDERS APPEND /*_test.cpp)
  stillpoint_sources(test_${name} ${arg_FOLDERS})
  stillpoint_flags(test_${name} test_headers)
  target_include_directories(test_${name} PRIVATE .)
  target_link_libraries(test_${name} PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  # Tests spend their time in the libraries; optimizing their own code would double the build.
  target_compile_options(test_${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

# The same, for tests that run the command line.
function(stillpoint_program_tests name)
  stillpoint_tests(${name} ${ARGN})
  target_compile_definitions(test_${name} PRIVATE STILLPOINT_PROGRAM="$<TARGET_FILE:stillpoint_program>")
  add_dependencies(test_${name} stillpoint_program)
endfunction()

stillpoint_tests(base FOLDERS base base/space LINK stillpoint_base)
stillpoint_tests(ground FOLDERS ground ground/drainage ground/drawing ground/edits ground/elevation ground/features ground/file ground/layers ground/mesh ground/noise
  ground/query ground/scatter ground/water LINK stillpoint_world)
target_sources(test_ground PRIVATE ground/layers/example_kind.cpp)
stillpoint_tests(lod FOLDERS ground/lod LINK stillpoint_world)
stillpoint_tests(formats FOLDERS formats/elev formats/exports formats/files formats/gltf formats/text
  LINK stillpoint::stillpoint stillpoint_exports stillpoint_world)
stillpoint_tests(world FOLDERS world/collision world/file world/query world/scene LINK stillpoint_world)
stillpoint_tests(physics FOLDERS world/physics LINK stillpoint_physics)
stillpoint_tests(graphics FOLDERS graphics/cpu graphics/scene LINK stillpoint_cpu_renderer)
stillpoint_tests(api FOLDERS api LINK stillpoint::stillpoint dependency::fmt)
target_include_directories(test_api PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_api PRIVATE
  STILLPOINT_EXAMPLES="$<TARGET_FILE_DIR:streaming>" STILLPOINT_C_LIBRARY="$<TARGET_FILE:stillpoint::c>"
  STILLPOINT_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/compatibility/released"
  STILLPOINT_HEADERS="${PROJECT_SOURCE_DIR}/include/stillpoint")
add_dependencies(test_api heights props real_heights streaming walker)
stillpoint_tests(api_physics FOLDERS api/physics LINK stillpoint::stillpoint dependency::fmt)
target_compile_definitions(test_api_physics PRIVATE STILLPOINT_SOURCE="${PROJECT_SOURCE_DIR}")
stillpoint_tests(ground_library FOLDERS api/ground LINK stillpoint::ground)
target_compile_definitions(test_ground_library PRIVATE STILLPOINT_EXAMPLES="$<TARGET_FILE_DIR:ground>")
add_dependencies(test_ground_library ground)
if(STILLPOINT_RENDER AND STILLPOINT_PROGRAM)
  stillpoint_tests(gl FOLDERS graphics/gl LINK stillpoint_cpu_renderer stillpoint_gl_renderer)
  stillpoint_program_tests(cli FOLDERS app/cli app/jitter LINK stillpoint_jitter stillpoint_world)
  target_compile_definitions(test_cli PRIVATE STILLPOINT_SOURCE="${PROJECT_SOURCE_DIR}"
    STILLPOINT_INSTALL="${CMAKE_COMMAND} --install '${PROJECT_BINARY_DIR}'")
  get_property(libraries GLOBAL PROPERTY STILLPOINT_LIBRARIES)
  add_dependencies(test_cli ${libraries})
  if(TARGET stillpoint_viewer)
    stillpoint_program_tests(viewer FOLDERS app/viewer LINK stillpoint_viewer)
    target_compile_definitions(test_viewer PRIVATE STILLPOINT_WAYLAND_GLFW="${PROJECT_SOURCE_DIR}/build/wayland-glfw"
      STILLPOINT_SOURCE="${PROJECT_SOURCE_DIR}"
      $<$<BOOL:${STILLPOINT_NET}>:STILLPOINT_NET>)
  endif()
endif()
if(STILLPOINT_GIS AND STILLPOINT_PROGRAM)
  find_library(STILLPOINT_TINYEXR tinyexr REQUIRED)
  stillpoint_program_tests(gis FOLDERS formats/gis LINK stillpoint_gis stillpoint_world ${STILLPOINT_TINYEXR})
endif()
if(STILLPOINT_NET AND STILLPOINT_PROGRAM)
  find_library(STILLPOINT_FAKETIME NAMES libfaketimeMT.so.1 PATH_SUFFIXES faketime REQUIRED)
  add_executable(visitor net/client/visitor.cpp)
  stillpoint_flags(visitor)
  target_link_libraries(visitor PRIVATE stillpoint::net)
  stillpoint_program_tests(server FOLDERS net/server LINK stillpoint_client stillpoint_server)
  stillpoint_program_tests(client FOLDERS net/client LINK stillpoint::net stillpoint_world)
  target_compile_definitions(test_client PRIVATE STILLPOINT_FAKETIME="${STILLPOINT_FAKETIME}"
    STILLPOINT_TREASURE="$<TARGET_FILE:treasure>" STILLPOINT_VISITOR="$<TARGET_FILE:visitor>"
    STILLPOINT_PROSPECTORS="$<TARGET_FILE:prospectors> ${PROJECT_SOURCE_DIR}/examples/prospectors.toml")
  add_dependencies(test_client prospectors treasure visitor)
  stillpoint_program_tests(content FOLDERS api/content LINK stillpoint::net stillpoint_world)
  add_executable(released_heights compatibility/released/heights.c)
  target_include_directories(released_heights BEFORE PRIVATE compatibility/released)
  target_link_libraries(released_heights PRIVATE stillpoint::c)
  stillpoint_program_tests(compatibility FOLDERS compatibility LINK stillpoint::net dependency::json)
  target_compile_definitions(test_compatibility PRIVATE STILLPOINT_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/compatibility/released"
    STILLPOINT_RELEASED_HEIGHTS="$<TARGET_FILE:released_heights>")
  add_dependencies(test_compatibility released_heights)
  if(TARGET stillpoint_cluster)
    stillpoint_program_tests(cluster FOLDERS net/cluster LINK stillpoint_client stillpoint_cluster)
    target_compile_definitions(test_cluster PRIVATE STILLPOINT_CLUSTER_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/cluster"
      STILLPOINT_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/compatibility/released")
  endif()
  set(web_environment STILLPOINT_PROGRAM=$<TARGET_FILE:stillpoint_program> STILLPOINT_NGINX=${PROJECT_SOURCE_DIR}/build/nginx/nginx)
  if(TARGET stillpoint_cluster)
    find_program(STILLPOINT_NATS nats-server PATHS /usr/sbin REQUIRED)
    list(APPEND web_environment STILLPOINT_NATS=${STILLPOINT_NATS})
  endif()
  # A cost starts the long tests first, so that none of them runs alone at the end.
  foreach(name client formats globe map map_hosting)
    add_test(NAME web.${name} COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/web/${name}.test.mjs)
    set_tests_properties(web.${name} PROPERTIES TIMEOUT 900 COST 100 ENVIRONMENT "${web_environment}")
  endforeach()
  # A browser that draws in software takes every core.
  set_tests_properties(web.globe web.map web.map_hosting PROPERTIES RESOURCE_LOCK browser)
  # The manual's programs are built as a reader would build them, which is without a sanitizer.
  if(STILLPOINT_GIS AND TARGET stillpoint_viewer AND TARGET stillpoint_cluster AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
    add_test(NAME docs.manual COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/docs/manual.test.mjs)
    set_tests_properties(docs.manual PROPERTIES TIMEOUT 900 COST 200
      ENVIRONMENT STILLPOINT_PROGRAM=$<TARGET_FILE:stillpoint_program>)
  endif()
endif()
add_test(NAME docs.layout COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/docs/layout.test.mjs)

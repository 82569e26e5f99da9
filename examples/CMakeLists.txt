# Copy this folder anywhere: it builds against an installed Stillpoint.
cmake_minimum_required(VERSION 3.25)
project(stillpoint_examples LANGUAGES C CXX)

if(NOT TARGET stillpoint::ground)
  find_package(stillpoint REQUIRED)
endif()

add_executable(ground ground.cpp)
target_link_libraries(ground PRIVATE stillpoint::ground)

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(elevation_readers QUIET IMPORTED_TARGET libzstd sqlite3)
endif()
if(TARGET PkgConfig::elevation_readers)
  add_executable(real_heights real_heights.cpp)
  target_link_libraries(real_heights PRIVATE stillpoint::ground PkgConfig::elevation_readers)
endif()

# The rest need more than the ground library.
if(NOT TARGET stillpoint::stillpoint)
  return()
endif()

add_executable(heights heights.c)
target_link_libraries(heights PRIVATE stillpoint::c)

add_executable(walker walker.cpp)
target_link_libraries(walker PRIVATE stillpoint::stillpoint)

add_executable(streaming streaming.cpp)
target_link_libraries(streaming PRIVATE stillpoint::stillpoint)

add_executable(props props.cpp)
target_link_libraries(props PRIVATE stillpoint::stillpoint)

if(TARGET stillpoint::net)
  add_executable(treasure treasure.cpp)
  target_link_libraries(treasure PRIVATE stillpoint::net)

  add_executable(prospectors prospectors.cpp)
  target_link_libraries(prospectors PRIVATE stillpoint::net)
endif()

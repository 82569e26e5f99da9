cmake_minimum_required(VERSION 3.25)
project(stillpoint VERSION 0.1.0 DESCRIPTION "An engine for real-size worlds" LANGUAGES CXX)

option(STILLPOINT_RENDER "Build the OpenGL renderer, with the render and tour commands" ON)
option(STILLPOINT_TESTS "Build the tests" OFF)
option(STILLPOINT_BENCH "Build the benchmarks" OFF)
option(STILLPOINT_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/modules.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)

foreach(module space noise terrain lod assets world physics view)
  add_subdirectory(src/${module})
endforeach()
if(STILLPOINT_RENDER)
  add_subdirectory(src/render)
endif()
add_subdirectory(app)

if(STILLPOINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STILLPOINT_BENCH)
  add_subdirectory(bench)
endif()

install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

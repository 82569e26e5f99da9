# Finds the libraries whose names differ from one distributor to the next, and gives each one name for all of this project.

find_package(PkgConfig REQUIRED)

# stillpoint_find(NAME HINT text [PKG_CONFIG module...] [PACKAGES package...] [TARGETS target...]) defines the target
# dependency::NAME as the first of the pkg-config modules that exists. Failing that, it is the first of the targets that
# one of the CMake packages defines. pkg-config goes first because several of Debian's CMake packages are broken.
function(stillpoint_find name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" HINT "PKG_CONFIG;PACKAGES;TARGETS")
  if(TARGET dependency::${name})
    return()
  endif()
  if(arg_PKG_CONFIG)
    pkg_search_module(${name} QUIET IMPORTED_TARGET GLOBAL ${arg_PKG_CONFIG})
  endif()
  if(NOT TARGET PkgConfig::${name} AND arg_PACKAGES)
    find_package(${name} CONFIG GLOBAL NAMES ${arg_PACKAGES})
  endif()
  foreach(target PkgConfig::${name} ${arg_TARGETS})
    if(TARGET ${target})
      add_library(dependency::${name} INTERFACE IMPORTED GLOBAL)
      target_link_libraries(dependency::${name} INTERFACE ${target})
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Stillpoint needs ${arg_HINT}. Install it, or add its prefix to CMAKE_PREFIX_PATH.")
endfunction()

# Defines dependency::tinygltf, which brings stb's image functions with it. Only their headers are needed, and many
# distributors ship no more. They are compiled here even where there are libraries: Debian's libdraco exports other
# versions of both under the same names, and calls would go to whichever a process loaded first.
function(stillpoint_find_tinygltf)
  find_package(nlohmann_json REQUIRED)
  find_path(STILLPOINT_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
  find_path(STILLPOINT_TINYGLTF_INCLUDE_DIR tiny_gltf.h PATH_SUFFIXES tinygltf REQUIRED)
  set(source ${PROJECT_BINARY_DIR}/tinygltf.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_INCLUDE_STB_IMAGE
#define TINYGLTF_NO_INCLUDE_STB_IMAGE_WRITE
#include <nlohmann/json.hpp>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tiny_gltf.h>
]])
  add_library(stillpoint_tinygltf STATIC EXCLUDE_FROM_ALL ${source})
  add_library(dependency::tinygltf ALIAS stillpoint_tinygltf)
  stillpoint_plain_flags(stillpoint_tinygltf)
  target_compile_options(stillpoint_tinygltf PRIVATE -w)
  target_include_directories(stillpoint_tinygltf SYSTEM PUBLIC ${STILLPOINT_STB_INCLUDE_DIR} ${STILLPOINT_TINYGLTF_INCLUDE_DIR})
  target_link_libraries(stillpoint_tinygltf PRIVATE nlohmann_json::nlohmann_json)
endfunction()

# Defines dependency::draco. Its pkg-config file has relative paths on conda-forge, and its CMake package has absolute
# ones on Debian 12, which are wrong for a cross build.
function(stillpoint_find_draco)
  find_path(STILLPOINT_DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
  find_library(STILLPOINT_DRACO_LIBRARY draco REQUIRED)
  add_library(dependency::draco UNKNOWN IMPORTED GLOBAL)
  set_target_properties(dependency::draco PROPERTIES
    IMPORTED_LOCATION ${STILLPOINT_DRACO_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${STILLPOINT_DRACO_INCLUDE_DIR})
endfunction()

# Defines dependency::bullet, in double precision. Bullet's own CMake package gives whichever build was installed last.
# Debian and conda-forge call the one in double precision bullet-float64, and a build of one's own keeps the plain name.
function(stillpoint_find_bullet)
  set(hint "Bullet, built with USE_DOUBLE_PRECISION")
  stillpoint_find(bullet HINT ${hint} PKG_CONFIG bullet-float64 bullet-dp bullet)
  if(NOT bullet_CFLAGS MATCHES BT_USE_DOUBLE_PRECISION)
    # Or the next run would not look again.
    unset(bullet_FOUND CACHE)
    message(FATAL_ERROR "Stillpoint needs ${hint}, and the one that pkg-config finds is in single precision.")
  endif()
endfunction()

# Sets a variable to the paths of leaflet.css and leaflet.min.js. Leaflet's own releases call the latter leaflet.js.
function(stillpoint_find_leaflet variable)
  find_path(STILLPOINT_LEAFLET_DIR leaflet.css PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
    PATH_SUFFIXES share/javascript/leaflet lib/node_modules/leaflet/dist node_modules/leaflet/dist REQUIRED)
  set(script ${STILLPOINT_LEAFLET_DIR}/leaflet.min.js)
  if(NOT EXISTS ${script})
    set(script ${CMAKE_CURRENT_BINARY_DIR}/leaflet.min.js)
    configure_file(${STILLPOINT_LEAFLET_DIR}/leaflet.js ${script} COPYONLY)
  endif()
  set(${variable} ${STILLPOINT_LEAFLET_DIR}/leaflet.css ${script} PARENT_SCOPE)
endfunction()

# Defines protobuf's own targets. From version 22 on it needs Abseil, which only its own CMake package knows.
macro(stillpoint_find_protobuf)
  find_package(Protobuf QUIET CONFIG)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE REQUIRED)
  endif()
endmacro()

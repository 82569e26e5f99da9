# The flags of every target. One ground needs each operation rounded by itself, in the order written, whatever flags
# a host project sets. Dropping errno and traps changes no value, and lets plain loops become vector code.
function(stillpoint_plain_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /W4)
  else()
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
      # At -O1, g++ 12 gives some loops' addresses a null base, then takes such a loop for unreachable and drops its calls.
      $<$<CXX_COMPILER_ID:GNU>:-fno-delete-null-pointer-checks>
      # A host that names no build type would otherwise get a ground twenty times as slow.
      $<$<CONFIG:>:-O3>
      -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers $<$<BOOL:${STILLPOINT_WERROR}>:-Werror>)
  endif()
endfunction()

# stillpoint_headers(NAME header...) precompiles headers that most files have.
function(stillpoint_headers name)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  stillpoint_plain_flags(${name})
  target_link_libraries(${name} PRIVATE glm::glm)
  target_precompile_headers(${name} PRIVATE ${stillpoint_common_headers} ${ARGN})
endfunction()
set(stillpoint_common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <future> <map>
  <memory> <numeric> <optional> <set> <span> <sstream> <string> <thread> <unordered_map> <vector>
  ${PROJECT_SOURCE_DIR}/src/space/vectors.h)

# stillpoint_flags(TARGET [HEADERS])
function(stillpoint_flags target)
  stillpoint_plain_flags(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${STILLPOINT_UNITY} UNITY_BUILD_BATCH_SIZE 14)
  # It takes a source that is included for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  list(APPEND ARGN stillpoint_common)
  list(GET ARGN 0 headers)
  if(TARGET ${headers})
    target_precompile_headers(${target} REUSE_FROM ${headers})
    # CMake would compile a program's files with -fPIE, which the headers' code is not.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC -fpch-preprocess -Wno-error=invalid-pch)
  endif()
endfunction()

# stillpoint_module(NAME source...) makes the library stillpoint_NAME.
function(stillpoint_module name)
  add_library(stillpoint_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(stillpoint_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  stillpoint_flags(stillpoint_${name})
endfunction()

# stillpoint_loops(source...) names files that are the ground's inner loops. They work on one thread's own memory.
function(stillpoint_loops)
  if(STILLPOINT_BARE_LOOPS)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
      COMPILE_OPTIONS "-O3;-fno-sanitize=all;-U_GLIBCXX_ASSERTIONS")
  endif()
endfunction()

# stillpoint_embed(TARGET file...) lets the target `#include "FILE.inc"` for the file's text as a string literal.
function(stillpoint_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  foreach(path ${ARGN})
    cmake_path(ABSOLUTE_PATH path)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

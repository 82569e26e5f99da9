# The flags of every target. One ground needs each operation rounded by itself, in the order written, whatever flags
# a host project sets. Dropping errno and traps changes no value, and lets plain loops become vector code.
function(stillpoint_plain_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # In a static link, the linker keeps one copy of each inline function, and that could be the application's own copy of
  # a glm function, compiled with other flags. Under another name, ours are never replaced.
  target_compile_definitions(${target} PRIVATE glm=stillpoint_glm)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /W4)
  else()
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
      # At -O1, g++ 12 gives some loops' addresses a null base, then takes such a loop for unreachable and drops its calls.
      $<$<CXX_COMPILER_ID:GNU>:-fno-delete-null-pointer-checks>
      # g++ can give a temporary's place on the stack to another variable before it has read the temporary.
      $<$<CXX_COMPILER_ID:GNU>:-fstack-reuse=none>
      # Clang 19 reports what the `stable_sort` of libstdc++ 12 calls as if we had called it.
      $<$<AND:$<CXX_COMPILER_ID:Clang>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,20>>:-Wno-deprecated-declarations>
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
  target_link_libraries(${name} PRIVATE dependency::glm)
  target_precompile_headers(${name} PRIVATE ${stillpoint_common_headers} ${ARGN})
endfunction()
set(stillpoint_common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <future> <map>
  <memory> <numeric> <optional> <set> <span> <sstream> <string> <thread> <unordered_map> <vector>
  ${PROJECT_SOURCE_DIR}/src/base/space/vectors.h)

# stillpoint_flags(TARGET [HEADERS])
function(stillpoint_flags target)
  stillpoint_plain_flags(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${STILLPOINT_UNITY} UNITY_BUILD_MODE GROUP)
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

# stillpoint_sources(TARGET pattern...) adds the files that match each pattern. In a unity build, those of one pattern
# are compiled together, in batches of even size.
function(stillpoint_sources target)
  foreach(pattern ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${pattern})
    list(LENGTH sources count)
    if(count EQUAL 0)
      message(FATAL_ERROR "No source of ${target} matches ${pattern}")
    endif()
    string(MAKE_C_IDENTIFIER ${pattern} group)
    set(index 0)
    foreach(source ${sources})
      math(EXPR batch "${index} * ((${count} + 13) / 14) / ${count}")
      math(EXPR index "${index} + 1")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group}_${batch})
    endforeach()
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# stillpoint_module(NAME [OBJECT] FOLDERS folder... [USES module...] [NEEDS dependency...]) makes the internal library
# stillpoint_NAME from all the sources in the folders. cmake/dependencies.cmake lists the dependencies' names.
function(stillpoint_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg OBJECT "" "FOLDERS;USES;NEEDS")
  set(target stillpoint_${name})
  if(arg_OBJECT)
    add_library(${target} OBJECT EXCLUDE_FROM_ALL)
  else()
    add_library(${target} STATIC EXCLUDE_FROM_ALL)
  endif()
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  stillpoint_sources(${target} ${arg_FOLDERS})
  stillpoint_flags(${target})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  foreach(dependency ${arg_NEEDS})
    stillpoint_dependency(${dependency})
    target_link_libraries(${target} PUBLIC dependency::${dependency})
  endforeach()
  # These two properties list all that the module takes, directly or not. A static public library is made from them.
  set(modules ${target})
  foreach(used ${arg_USES})
    target_link_libraries(${target} PUBLIC stillpoint_${used})
    get_property(its_modules TARGET stillpoint_${used} PROPERTY STILLPOINT_MODULES)
    get_property(its_needs TARGET stillpoint_${used} PROPERTY STILLPOINT_NEEDS)
    list(APPEND modules ${its_modules})
    list(APPEND arg_NEEDS ${its_needs})
  endforeach()
  list(REMOVE_DUPLICATES modules)
  list(REMOVE_DUPLICATES arg_NEEDS)
  set_target_properties(${target} PROPERTIES STILLPOINT_MODULES "${modules}" STILLPOINT_NEEDS "${arg_NEEDS}")
endfunction()

# stillpoint_protobuf(TARGET FILE.proto [imported.proto...]) compiles a schema into the target.
function(stillpoint_protobuf target schema)
  cmake_path(GET schema STEM stem)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${stem}.pb)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
  list(TRANSFORM ARGN REPLACE "(.+)/[^/]+" "-I${CMAKE_CURRENT_SOURCE_DIR}/\\1" OUTPUT_VARIABLE imports)
  cmake_path(GET schema PARENT_PATH folder)
  add_custom_command(OUTPUT ${output}.cc ${output}.h
    COMMAND protobuf::protoc --cpp_out=lite:generated -I${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${imports} ${stem}.proto
    DEPENDS ${schema} ${ARGN} VERBATIM)
  target_sources(${target} PRIVATE ${output}.cc)
  set_source_files_properties(${output}.cc PROPERTIES COMPILE_OPTIONS -w)
  target_include_directories(${target} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# stillpoint_loops(pattern...) names files that are the ground's inner loops. They work on one thread's own memory.
function(stillpoint_loops)
  if(STILLPOINT_BARE_LOOPS)
    file(GLOB sources ${ARGN})
    set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
      COMPILE_OPTIONS "-O3;-fno-sanitize=all;-U_GLIBCXX_ASSERTIONS")
  endif()
endfunction()

# stillpoint_embed(TARGET file...) lets the target `#include "FILE.inc"` for the file's text as a string literal.
function(stillpoint_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  foreach(path ${ARGN})
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

# stillpoint_shaders(TARGET pattern...) lets the target include "shaders.inc", which has the text of each file NAME.glsl
# as the constant NAME_source.
function(stillpoint_shaders target)
  file(GLOB shaders CONFIGURE_DEPENDS ${ARGN})
  stillpoint_embed(${target} ${shaders})
  list(TRANSFORM shaders REPLACE ".*/(.*)\\.glsl" "inline constexpr std::string_view \\1_source{\n#include \"\\1.glsl.inc\"\n}")
  file(CONFIGURE OUTPUT embedded/shaders.inc CONTENT "#pragma once\nnamespace stillpoint::engine::render {\n@shaders@;\n}\n" @ONLY)
endfunction()

# The extension module of the Python package. pyproject.toml, at the top of the project, builds it into a wheel.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 2.4 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
# Under Python 3.12 or later, the module uses the stable ABI, so one build serves every later Python.
nanobind_add_module(stillpoint_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
# nanobind needs its own copy of robin-map, which is later than the one that the renderer may have found.
foreach(library nanobind-static nanobind-static-abi3)
  if(TARGET ${library})
    target_include_directories(${library} BEFORE PRIVATE ${NB_DIR}/ext/robin_map/include)
  endif()
endforeach()
stillpoint_plain_flags(stillpoint_python)
target_include_directories(stillpoint_python PRIVATE .)
target_compile_definitions(stillpoint_python PRIVATE STILLPOINT_STATIC STILLPOINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(stillpoint_python PRIVATE stillpoint_api_ground stillpoint_api_world stillpoint_api_client
  stillpoint_api_server)
set_target_properties(stillpoint_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ${STILLPOINT_UNITY}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/stillpoint)
if(UNIX AND NOT APPLE)
  # Nothing else is exported, so the module cannot clash with another library in the same process.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
  target_link_options(stillpoint_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map LINKER:--as-needed)
endif()

if(SKBUILD)
  install(TARGETS stillpoint_python LIBRARY DESTINATION stillpoint)
else()
  # With these links, the folder `python` of the build is a package that can be imported.
  file(GLOB modules CONFIGURE_DEPENDS stillpoint/*.py stillpoint/*.pyi)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/stillpoint)
  foreach(module ${modules})
    cmake_path(GET module FILENAME name)
    file(CREATE_LINK ${module} ${PROJECT_BINARY_DIR}/python/stillpoint/${name} SYMBOLIC)
  endforeach()
endif()

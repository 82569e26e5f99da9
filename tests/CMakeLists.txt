find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(TinyGLTF REQUIRED)
include(GoogleTest)

# stillpoint_tests(FOLDER LIBRARY name...) makes the program test_FOLDER from FOLDER/name_test.cpp.
function(stillpoint_tests folder library)
  list(TRANSFORM ARGN REPLACE "(.+)" "${folder}/\\1_test.cpp" OUTPUT_VARIABLE sources)
  add_executable(test_${folder} ${sources})
  stillpoint_flags(test_${folder})
  target_include_directories(test_${folder} PRIVATE .)
  target_link_libraries(test_${folder} PRIVATE ${library} GTest::gmock GTest::gtest_main)
  # Tests spend their time in the libraries; optimizing their own code would double the build.
  target_compile_options(test_${folder} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
  gtest_discover_tests(test_${folder} TEST_PREFIX ${folder}. DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

stillpoint_tests(space stillpoint_space cell position shape)
stillpoint_tests(noise stillpoint_noise gradient)
stillpoint_tests(terrain stillpoint_world continuity layers one_ground patch realism edit query)
stillpoint_tests(lod stillpoint_world culling edits patch_cache quadtree terrain_lod)
stillpoint_tests(assets stillpoint_assets output_file point_list)
stillpoint_tests(world stillpoint_world casts frames objects world_file)
stillpoint_tests(physics stillpoint_physics bodies flight walker)
stillpoint_tests(view stillpoint_view view)
stillpoint_tests(api stillpoint::stillpoint c_api examples origin view world)
target_compile_definitions(test_api PRIVATE
  STILLPOINT_EXAMPLES="$<TARGET_FILE_DIR:streaming>" STILLPOINT_C_LIBRARY="$<TARGET_FILE:stillpoint_c>"
  STILLPOINT_C_HEADER="${PROJECT_SOURCE_DIR}/include/stillpoint/stillpoint.h")
add_dependencies(test_api heights streaming walker)
if(STILLPOINT_RENDER AND STILLPOINT_PROGRAM)
  stillpoint_tests(render stillpoint_render picture precision terrain)
  stillpoint_tests(app stillpoint_world commands pictures queries)
  target_link_libraries(test_app PRIVATE nlohmann_json::nlohmann_json PNG::PNG TinyGLTF::TinyGLTF)
  target_compile_definitions(test_app PRIVATE
    STILLPOINT_PROGRAM="$<TARGET_FILE:stillpoint_program>"
    STILLPOINT_INSTALL="${CMAKE_COMMAND} --install '${PROJECT_BINARY_DIR}'")
  add_dependencies(test_app stillpoint_c stillpoint_cpp stillpoint_program)
endif()

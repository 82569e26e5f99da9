find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

stillpoint_module(render context.cpp gl.cpp light_pass.cpp renderer.cpp terrain_pass.cpp)
target_link_libraries(stillpoint_render PUBLIC stillpoint_view PRIVATE PkgConfig::epoxy ${CMAKE_DL_LIBS})
stillpoint_embed(stillpoint_render
  shaders/detail.glsl shaders/light.glsl shaders/screen.glsl shaders/sea.glsl shaders/sky.glsl
  shaders/terrain_fragment.glsl shaders/terrain_vertex.glsl)

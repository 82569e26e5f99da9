find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

stillpoint_module(render bintree_pass.cpp cascades.cpp context.cpp gl.cpp light_pass.cpp model_pass.cpp renderer.cpp skies.cpp terrain_pass.cpp)
target_link_libraries(stillpoint_render PUBLIC stillpoint_view PRIVATE PkgConfig::epoxy ${CMAKE_DL_LIBS})
stillpoint_embed(stillpoint_render
  shaders/cloud_march.glsl shaders/clouds.glsl shaders/rays.glsl shaders/detail.glsl shaders/light.glsl shaders/materials.glsl shaders/screen.glsl shaders/sea.glsl
  shaders/shadow.glsl shaders/sky.glsl shaders/stars.glsl shaders/origin.glsl shaders/bintree_fragment.glsl shaders/bintree_vertex.glsl
  shaders/model_fragment.glsl shaders/model_vertex.glsl shaders/terrain_fragment.glsl shaders/terrain_vertex.glsl)

find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(TinyGLTF REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

stillpoint_module(assets
  column_name.cpp glb.cpp height_pictures.cpp obj.cpp picture.cpp png.cpp point_list.cpp
  gltf.cpp gltf_accessor.cpp gltf_document.cpp gltf_material.cpp model.cpp plant_model.cpp rock_model.cpp solid_models.cpp)
target_link_libraries(stillpoint_assets PUBLIC stillpoint_lod PRIVATE
  meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::stb PNG::PNG TinyGLTF::TinyGLTF)

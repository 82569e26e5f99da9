find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
stillpoint_find(meshoptimizer HINT meshoptimizer PACKAGES meshoptimizer TARGETS meshoptimizer::meshoptimizer)
stillpoint_find(webp HINT libwebp PKG_CONFIG libwebp PACKAGES WebP TARGETS WebP::webp)
stillpoint_find_draco()
stillpoint_find_tinygltf()

stillpoint_module(assets
  gltf.cpp gltf_accessor.cpp gltf_document.cpp gltf_draco.cpp gltf_images.cpp gltf_material.cpp gltf_mesh.cpp
  gltf_meshopt.cpp gltf_nodes.cpp gltf_storage.cpp glb.cpp mipmaps.cpp model.cpp specular_glossiness.cpp
  column_name.cpp height_pictures.cpp obj.cpp picture.cpp png.cpp point_list.cpp
  plant_model.cpp rock_model.cpp solid_models.cpp)
target_link_libraries(stillpoint_assets PUBLIC stillpoint_lod PRIVATE
  dependency::draco dependency::meshoptimizer dependency::tinygltf dependency::webp
  nlohmann_json::nlohmann_json PNG::PNG)

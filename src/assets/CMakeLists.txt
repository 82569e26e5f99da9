find_package(PNG REQUIRED)
find_package(TinyGLTF REQUIRED)

stillpoint_module(assets
  csv.cpp glb.cpp height_table.cpp numbers.cpp obj.cpp output_file.cpp picture.cpp point_list.cpp text_input.cpp)
target_link_libraries(stillpoint_assets PUBLIC stillpoint_lod PRIVATE PNG::PNG TinyGLTF::TinyGLTF)

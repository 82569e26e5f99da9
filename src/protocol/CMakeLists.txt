stillpoint_find_protobuf()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/stillpoint.pb.cc ${generated}/stillpoint.pb.h
  COMMAND protobuf::protoc --cpp_out=lite:${generated} -I${CMAKE_CURRENT_SOURCE_DIR} stillpoint.proto
  DEPENDS stillpoint.proto VERBATIM)

stillpoint_module(protocol codec.cpp edit_blocks.cpp model_files.cpp ${generated}/stillpoint.pb.cc)
set_source_files_properties(${generated}/stillpoint.pb.cc PROPERTIES COMPILE_OPTIONS -w)
target_include_directories(stillpoint_protocol SYSTEM PUBLIC ${generated})
target_link_libraries(stillpoint_protocol PUBLIC stillpoint_net stillpoint_physics protobuf::libprotobuf-lite)
if(STILLPOINT_INSTALL)
  install(FILES stillpoint.proto DESTINATION ${CMAKE_INSTALL_DATADIR}/stillpoint)
  install(FILES stillpoint.proto DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
endif()

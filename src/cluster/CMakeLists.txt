find_package(PkgConfig REQUIRED)
stillpoint_find_protobuf()
# Its own CMake package names files that Debian leaves out.
pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats>=3.4)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/cluster.pb.cc ${generated}/cluster.pb.h
  COMMAND protobuf::protoc --cpp_out=lite:${generated} -I${CMAKE_CURRENT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/src/protocol
    cluster.proto
  DEPENDS cluster.proto ../protocol/stillpoint.proto VERBATIM)

stillpoint_module(cluster
  archive.cpp borders.cpp bus.cpp dispatcher.cpp estate.cpp follower.cpp leases.cpp node.cpp node_log.cpp
  node_orders.cpp presences.cpp regions.cpp roster.cpp streams.cpp transfer.cpp zones.cpp ${generated}/cluster.pb.cc)
set_source_files_properties(${generated}/cluster.pb.cc PROPERTIES COMPILE_OPTIONS -w)
target_include_directories(stillpoint_cluster SYSTEM PUBLIC ${generated})
target_link_libraries(stillpoint_cluster PUBLIC stillpoint_server PRIVATE PkgConfig::NATS)

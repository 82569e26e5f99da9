stillpoint_module(transport FOLDERS transport USES base NEEDS boost openssl)
# Its time is spent in the system, and at -O3 Beast takes twice as long to compile.
target_compile_options(stillpoint_transport PRIVATE $<$<CONFIG:Release>:-O1>)

stillpoint_module(protocol FOLDERS protocol USES physics transport NEEDS protobuf)
stillpoint_protobuf(stillpoint_protocol protocol/stillpoint.proto)
if(STILLPOINT_INSTALL)
  install(FILES protocol/stillpoint.proto DESTINATION ${CMAKE_INSTALL_DATADIR}/stillpoint)
  install(FILES protocol/stillpoint.proto DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
endif()

stillpoint_module(client FOLDERS client USES protocol)
stillpoint_module(storage FOLDERS storage USES protocol)
# The Python package needs no server.
if(NOT STILLPOINT_NET)
  return()
endif()

stillpoint_module(server
  FOLDERS server server/assets server/commands server/http server/persistence server/replication server/sessions
  USES exports graphics protocol storage)
stillpoint_find_leaflet(leaflet_files)
stillpoint_embed(stillpoint_server server/map/index.html server/map/map.css server/map/map.js ${leaflet_files})
set_source_files_properties(server/http/map_page.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-overlength-strings>)

if(STILLPOINT_CLUSTER)
  stillpoint_module(cluster FOLDERS cluster USES server NEEDS nats)
  stillpoint_protobuf(stillpoint_cluster cluster/cluster.proto protocol/stillpoint.proto)
endif()

stillpoint_module(transport FOLDERS transport USES base NEEDS boost openssl)
# At -O3 Beast takes much longer to compile.
target_compile_options(stillpoint_transport PRIVATE $<$<CONFIG:Release>:-O2>)

stillpoint_module(protocol FOLDERS protocol USES physics transport NEEDS protobuf)
stillpoint_protobuf(stillpoint_protocol protocol/stillpoint.proto)
if(STILLPOINT_INSTALL)
  install(FILES protocol/stillpoint.proto DESTINATION ${CMAKE_INSTALL_DATADIR}/stillpoint)
  install(FILES protocol/stillpoint.proto DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
endif()

stillpoint_module(client FOLDERS client USES protocol)
stillpoint_module(storage FOLDERS storage USES protocol)

stillpoint_module(server
  FOLDERS server server/assets server/budget server/commands server/http server/movement server/persistence
    server/replication server/sessions
  USES exports graphics protocol storage)
stillpoint_find_leaflet(leaflet_files)
stillpoint_embed(stillpoint_server server/map/index.html server/map/map.css server/map/api.js server/map/chart.js
  server/map/map.js server/map/panel.js server/map/tiles.js ${leaflet_files})
set_source_files_properties(server/http/map_page.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-overlength-strings>)

if(STILLPOINT_NET AND STILLPOINT_CLUSTER)
  stillpoint_module(cluster FOLDERS cluster USES server NEEDS json nats)
  stillpoint_protobuf(stillpoint_cluster cluster/cluster.proto protocol/stillpoint.proto)
endif()

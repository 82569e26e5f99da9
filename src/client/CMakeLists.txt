stillpoint_module(client bots.cpp connection.cpp downloads.cpp edit_coverage.cpp mirror.cpp replica.cpp tile_feed.cpp)
target_link_libraries(stillpoint_client PUBLIC stillpoint_protocol)

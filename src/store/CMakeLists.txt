find_package(SQLite3 REQUIRED)

stillpoint_module(store store.cpp tokens.cpp)
target_link_libraries(stillpoint_store PUBLIC stillpoint_database stillpoint_net PRIVATE stillpoint_files SQLite::SQLite3)

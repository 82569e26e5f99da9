find_package(SQLite3 REQUIRED)

stillpoint_module(database database.cpp descriptor_vfs.cpp)
target_link_libraries(stillpoint_database PRIVATE SQLite::SQLite3)

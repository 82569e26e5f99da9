find_package(SQLite3 REQUIRED)

stillpoint_module(store database.cpp store.cpp tokens.cpp)
target_link_libraries(stillpoint_store PUBLIC stillpoint_net PRIVATE stillpoint_assets SQLite::SQLite3)

find_package(TBB REQUIRED)

stillpoint_module(threads thread_pool.cpp)
target_link_libraries(stillpoint_threads PUBLIC Threads::Threads PRIVATE TBB::tbb)

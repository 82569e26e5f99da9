find_package(TBB REQUIRED)

stillpoint_module(threads thread_pool.cpp)
target_link_libraries(stillpoint_threads PUBLIC Threads::Threads PRIVATE TBB::tbb)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set_source_files_properties(thread_pool.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-O3;-fno-sanitize=thread;-DSTILLPOINT_THREAD_SANITIZER")
endif()

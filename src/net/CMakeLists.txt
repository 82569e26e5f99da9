find_path(STILLPOINT_BOOST_INCLUDE_DIR boost/beast/websocket.hpp REQUIRED)
find_package(OpenSSL REQUIRED)

stillpoint_module(net address.cpp listener.cpp loop.cpp secrets.cpp socket.cpp spool_file.cpp stream.cpp)
target_include_directories(stillpoint_net SYSTEM PRIVATE ${STILLPOINT_BOOST_INCLUDE_DIR})
target_link_libraries(stillpoint_net PUBLIC fmt::fmt Threads::Threads PRIVATE OpenSSL::SSL)
# Its time is spent in the system, and at -O3 Beast takes twice as long to compile.
target_compile_options(stillpoint_net PRIVATE $<$<CONFIG:Release>:-O1>)

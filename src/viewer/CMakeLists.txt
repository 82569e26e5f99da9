find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(panels REQUIRED IMPORTED_TARGET imgui glfw3)

stillpoint_module(viewer controls.cpp file_watch.cpp panels.cpp session.cpp session_file.cpp viewer.cpp window.cpp)
target_link_libraries(stillpoint_viewer PUBLIC stillpoint_render PRIVATE PkgConfig::epoxy PkgConfig::panels)

# The toolchain that compiles for macOS on ARM, with the Zig of scripts/check-macos. It makes static libraries only.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
cmake_path(SET zig NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/zig/bin/zig)
set(CMAKE_CXX_COMPILER ${zig} c++ -target aarch64-macos)
set(CMAKE_CXX_ARCHIVE_CREATE "${zig} ar qc <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "${zig} ranlib <TARGET>")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# CMake insists on this tool, which only shared libraries need.
set(CMAKE_INSTALL_NAME_TOOL false)

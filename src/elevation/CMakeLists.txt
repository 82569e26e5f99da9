find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

stillpoint_module(elevation
  file.cpp file_writer.cpp geoid.cpp packing.cpp pyramid.cpp reader.cpp stream.cpp summary.cpp tile.cpp)
target_link_libraries(stillpoint_elevation PUBLIC stillpoint_database stillpoint_files stillpoint_noise PRIVATE PkgConfig::zstd)

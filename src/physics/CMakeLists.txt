# Bullet's own CMake package gives its float libraries.
find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet-float64)

stillpoint_module(physics
  actor.cpp burial.cpp contact_log.cpp flight.cpp footsteps.cpp frame_change.cpp ground_contacts.cpp pair_contacts.cpp
  simulation.cpp solver.cpp stage.cpp step.cpp track_table.cpp walker.cpp)
# g++ warns of a line in Bullet's box shape, though that is a system header.
set_source_files_properties(pair_contacts.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_link_libraries(stillpoint_physics PUBLIC stillpoint_world PRIVATE PkgConfig::bullet)

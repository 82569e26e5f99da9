# Bullet's own CMake package gives its float libraries.
find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet-float64)

stillpoint_module(physics
  actor.cpp burial.cpp contact_log.cpp flight.cpp footsteps.cpp frame_change.cpp ground_contacts.cpp pair_contacts.cpp props.cpp
  simulation.cpp solver.cpp stage.cpp step.cpp track_table.cpp walker.cpp)
target_link_libraries(stillpoint_physics PUBLIC stillpoint_world PRIVATE PkgConfig::bullet)

stillpoint_find_bullet()

stillpoint_module(physics
  actor.cpp burial.cpp contact_log.cpp flight.cpp footsteps.cpp frame_change.cpp ground_contacts.cpp pair_contacts.cpp props.cpp
  simulation.cpp solver.cpp stage.cpp step.cpp track_table.cpp walker.cpp)
target_link_libraries(stillpoint_physics PUBLIC stillpoint_world PRIVATE dependency::bullet)

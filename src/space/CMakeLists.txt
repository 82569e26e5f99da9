stillpoint_module(space
  attitude.cpp cell.cpp checks.cpp convex.cpp frame.cpp orbit.cpp position.cpp region.cpp rotation.cpp shape.cpp trigonometry.cpp)
target_link_libraries(stillpoint_space PUBLIC glm::glm fmt::fmt)

stillpoint_module(space
  attitude.cpp cell.cpp centimeters.cpp checks.cpp convex.cpp frame.cpp orbit.cpp position.cpp region.cpp rotation.cpp shape.cpp
  stepped_origin.cpp trigonometry.cpp)
target_link_libraries(stillpoint_space PUBLIC glm::glm fmt::fmt)

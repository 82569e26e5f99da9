stillpoint_module(space attitude.cpp cell.cpp frame.cpp position.cpp region.cpp shape.cpp trigonometry.cpp)
target_link_libraries(stillpoint_space PUBLIC glm::glm fmt::fmt)

#include <map>

#include "ground/models/scatter_models.h"

namespace stillpoint::engine {

ModelPart unit_sphere(int steps) {
  constexpr std::array<glm::ivec2, 6> two_triangles{{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}};
  ModelPart part{.levels = {{}}};
  std::map<std::array<int, 3>, std::uint32_t> numbers;
  for (int quad = 0; quad < 6 * steps * steps; ++quad) {
    const FaceAxes& axes = face_axes(quad / (steps * steps));
    for (const glm::ivec2& corner : two_triangles) {
      const glm::ivec2 at = 2 * (glm::ivec2(quad % steps, quad / steps % steps) + corner) - steps;
      const glm::ivec3 point = axes.normal * steps + axes.i * at.x + axes.j * at.y;
      const auto [number, added] = numbers.try_emplace({point.x, point.y, point.z}, part.vertices.size());
      const glm::vec3 direction = glm::normalize(glm::vec3(point));
      if (added) part.vertices.push_back({direction, direction});
      part.levels.front().push_back(number->second);
    }
  }
  return part;
}

}  // namespace stillpoint::engine

#include "ground/models/model.h"

namespace stillpoint::engine {

void Model::compute_bounds() {
  Aabb<glm::vec3> bounds;
  for (const ModelPart& part : parts) {
    for (const std::uint32_t index : part.levels.front()) bounds.include(part.vertices[index].position);
  }
  low = bounds.low;
  high = bounds.high;
}

std::size_t Model::triangles(std::size_t level) const {
  std::size_t count = 0;
  for (const ModelPart& part : parts) count += part.levels[level].size() / 3;
  return count;
}

}  // namespace stillpoint::engine

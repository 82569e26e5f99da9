// Builds a boulder from a sphere. A few random planes cut deep into it, and many more cut shallow chips.

#include "base/random.h"
#include "ground/models/scatter_models.h"

namespace stillpoint::engine {

namespace {

// The C library's `pow` differs between machines, and rays meet this model.
float power_48(float x) {
  for (int k = 0; k < 4; ++k) x *= x;
  return x * x * x;
}

float root_48(float x) {
  for (int k = 0; k < 4; ++k) x = std::sqrt(x);
  float root = 1.0F;
  for (int k = 0; k < 8; ++k) root = (2.0F * root + x / (root * root)) / 3.0F;
  return root;
}

/// Returns a sphere with `steps` quads along each side of a face, cut by the planes.
ModelPart cut_sphere(int steps, std::span<const glm::vec3> planes) {
  ModelPart part = unit_sphere(steps);
  for (ModelVertex& vertex : part.vertices) {
    // The 48-norm is a smooth maximum. It moves the vertex onto the nearest plane, and rounds the edges where planes
    // meet.
    float sum = power_48(1.0F / 1.08F);
    for (const glm::vec3& plane : planes) sum += power_48(std::max(glm::dot(plane, vertex.position), 0.0F));
    vertex.position /= root_48(sum);
    vertex.normal = glm::vec3(0.0F);
    vertex.color = {glm::vec3(0.7F + 0.3F * glm::smoothstep(-0.1F, 0.45F, vertex.position.z)), 1.0F};
  }
  const std::vector<std::uint32_t>& indices = part.levels.front();
  for (std::size_t k = 0; k < indices.size(); k += 3) {
    const auto at = [&](int corner) { return part.vertices[indices[k + corner]].position; };
    for (int corner = 0; corner < 3; ++corner)
      part.vertices[indices[k + corner]].normal += glm::cross(at(1) - at(0), at(2) - at(0));
  }
  for (ModelVertex& vertex : part.vertices) vertex.normal = glm::normalize(vertex.normal);
  return part;
}

}  // namespace

Model rock_model(int variant) {
  Random random(static_cast<std::uint64_t>(variant) + 100);
  std::vector<glm::vec3> planes;  // Each is a plane's normal divided by its distance from the center.
  for (int k = 0; k < 60; ++k) {
    const glm::dvec3 normal{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    planes.emplace_back(glm::normalize(normal) / (k < 14 ? random.between(0.72, 0.9) : random.between(0.88, 1.05)));
  }
  ModelPart part{.material = {.roughness = 1.0F, .stone = true}};
  for (const int steps : std::array<int, scatter_levels>{12, 6, 3, 2}) {
    ModelPart level = cut_sphere(steps, planes);
    for (std::uint32_t& index : level.levels.front()) index += static_cast<std::uint32_t>(part.vertices.size());
    part.vertices.insert(part.vertices.end(), level.vertices.begin(), level.vertices.end());
    part.levels.push_back(std::move(level.levels.front()));
  }
  // Nine in ten of the finest level's vertices are within these distances of each level.
  Model model{{std::move(part)}, {0.0F, 0.03F, 0.1F, 0.15F}};
  model.compute_bounds();
  return model;
}

}  // namespace stillpoint::engine

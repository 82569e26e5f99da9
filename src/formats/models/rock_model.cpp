// Builds a boulder from a sphere. A few random planes cut deep into it, and many more cut shallow chips.

#include "base/random.h"
#include "formats/models/builtin_models.h"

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

}  // namespace

Model rock_model(int variant) {
  Random random(static_cast<std::uint64_t>(variant) + 100);
  std::vector<glm::vec3> planes;  // Each is a plane's normal divided by its distance from the center.
  for (int k = 0; k < 60; ++k) {
    const glm::dvec3 normal{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    planes.emplace_back(glm::normalize(normal) / (k < 14 ? random.between(0.72, 0.9) : random.between(0.88, 1.05)));
  }
  ModelPart part = unit_sphere(12);
  part.material = {.roughness = 1.0F, .stone = true};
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
  Model model{{std::move(part)}};
  model.compute_bounds();
  model.generate_lods();
  return model;
}

}  // namespace stillpoint::engine

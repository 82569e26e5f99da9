#include "ground/lod/frustum.h"

namespace stillpoint::engine {

Frustum::Frustum(const Eye& eye, const glm::dvec2& low, const glm::dvec2& high) : apex_(eye.position) {
  const glm::dvec2 half = glm::dvec2(eye.lens.width, eye.lens.height) * (0.5 / eye.lens.focal_length());
  inward_ = {{{1.0, 0.0, low.x * half.x},
              {-1.0, 0.0, -high.x * half.x},
              {0.0, 1.0, low.y * half.y},
              {0.0, -1.0, -high.y * half.y},
              {0.0, 0.0, -1.0}}};
  for (glm::dvec3& normal : inward_) normal = eye.body_from_eye * glm::normalize(normal);
}

bool Frustum::excludes(const Box& box) const {
  const glm::dvec3 center = box.center - apex_;
  return std::ranges::any_of(inward_, [&](const glm::dvec3& normal) {
    return glm::dot(center, normal) + glm::dot(glm::abs(normal * box.axes), box.half_size) < 0.0;
  });
}

}  // namespace stillpoint::engine

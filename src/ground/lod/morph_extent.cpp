#include "ground/lod/morph_extent.h"

#include "ground/lod/stitch.h"

namespace stillpoint::engine {

MorphExtent::MorphExtent(const PatchMesh& mesh) {
  for (int k = 0; k < blocks * blocks; ++k) {
    const glm::ivec2 corner = glm::ivec2(k % blocks, k / blocks) * block;
    const Position& middle = mesh.vertices[(corner.y + block / 2) * mesh_side + corner.x + block / 2];
    Block& own = blocks_[k];
    for (int j = corner.y; j <= corner.y + block; ++j) {
      for (int i = corner.x; i <= corner.x + block; ++i) {
        // A vertex morphs toward the midpoint of two vertices of the same block, so it stays within this radius.
        own.radius = std::max(own.radius, static_cast<float>(glm::length(mesh.vertices[j * mesh_side + i] - middle)));
        if (i % 2 + j % 2 > 0)
          own.travel = std::max(own.travel, static_cast<float>(glm::length(morph_offset(mesh, i, j))));
      }
    }
  }
}

double MorphExtent::pixels(const PatchMesh& mesh, double morph, const Eye& eye, const Frustum& frustum,
                           double uncertainty) const {
  const double focal_length = eye.lens.focal_length();
  const double widest = std::hypot(eye.lens.width, eye.lens.height) / 2 / focal_length;
  const double least_cosine = 1.0 / std::sqrt(1.0 + widest * widest);
  // Under perspective, a meter at a given distance covers more pixels the farther it is from the image's center.
  const auto pixels_per_meter = [&](const glm::dvec3& offset, double distance, double radius) {
    const double cosine = std::max((-glm::dot(offset, eye.body_from_eye[2]) - radius) / distance, least_cosine);
    return focal_length / ((distance - radius) * cosine * cosine);
  };
  double most = 0.0;
  for (int k = 0; k < blocks * blocks; ++k) {
    const glm::ivec2 corner = glm::ivec2(k % blocks, k / blocks) * block;
    const double radius = blocks_[k].radius + uncertainty;
    const glm::dvec3 middle = mesh.vertices[(corner.y + block / 2) * mesh_side + corner.x + block / 2] - eye.position;
    const double distance = glm::length(middle);
    // A distant block is bounded as a whole, and a close block one vertex at a time.
    if (distance > 4.0 * radius) {
      const double bound = blocks_[k].travel * pixels_per_meter(middle, distance, radius);
      if (bound > most && !frustum.excludes(middle, radius)) most = bound;
      continue;
    }
    if (frustum.excludes(middle, radius)) continue;
    for (int j = corner.y; j <= corner.y + block; ++j) {
      for (int i = corner.x; i <= corner.x + block; ++i) {
        const glm::dvec3 travel = morph_offset(mesh, i, j);
        const glm::dvec3 offset = (mesh.vertices[j * mesh_side + i] - eye.position) + travel * (1.0 - morph);
        const double away = glm::length(offset) + 1e-6;
        if (!frustum.excludes(offset, 0.02 * away + uncertainty))
          most = std::max(most, glm::length(travel) * pixels_per_meter(offset, away, std::min(uncertainty, away / 2)));
      }
    }
  }
  return most;
}

}  // namespace stillpoint::engine

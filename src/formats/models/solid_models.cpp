#include "formats/models/solid_models.h"

#include "base/space/trigonometry.h"
#include "formats/models/simplify.h"
#include "ground/models/scatter_models.h"

namespace stillpoint::engine {
namespace {

Model glossy_model(ModelPart part) {
  part.material.roughness = 0.55F;
  Model model{{std::move(part)}};
  model.compute_bounds();
  return model;
}

/// The corners must be in counter-clockwise order.
void add_quad(ModelPart& part, const std::array<std::uint32_t, 4>& corners) {
  for (const int corner : {0, 1, 2, 0, 2, 3}) part.levels.front().push_back(corners[corner]);
}

constexpr std::array<glm::ivec2, 4> square{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

}  // namespace

Model sphere_model() {
  Model model = glossy_model(unit_sphere(20));
  generate_lods(model);
  return model;
}

Model box_model() {
  ModelPart part{.levels = {{}}};
  for (std::uint32_t face = 0; face < 6; ++face) {
    const FaceAxes& axes = face_axes(static_cast<int>(face));
    for (const glm::ivec2& at : square)
      part.vertices.push_back({axes.normal + axes.i * (2 * at.x - 1) + axes.j * (2 * at.y - 1), axes.normal});
    add_quad(part, {4 * face, 4 * face + 1, 4 * face + 2, 4 * face + 3});
  }
  return glossy_model(std::move(part));
}

Model cylinder_model() {
  constexpr std::uint32_t sides = 48;
  ModelPart part{.levels = {{}}};
  for (std::uint32_t side = 0; side < sides; ++side) {
    const SinCos angle = sin_cos(360.0 * side / sides);
    for (const double z : {-1.0, 1.0})
      part.vertices.push_back({{angle.cos, angle.sin, z}, {angle.cos, angle.sin, 0.0}});
    const std::uint32_t next = (side + 1) % sides;
    add_quad(part, {2 * side, 2 * next, 2 * next + 1, 2 * side + 1});
  }
  for (std::uint32_t top = 0; top < 2; ++top) {
    const auto first = static_cast<std::uint32_t>(part.vertices.size());
    for (std::uint32_t side = 0; side < sides; ++side) {
      const glm::vec3 rim = part.vertices[top == 1 ? 2 * side + 1 : 2 * (sides - 1 - side)].position;
      part.vertices.push_back({rim, {0.0F, 0.0F, rim.z}});
      if (side < 2) continue;
      for (const auto corner : {first, first + side - 1, first + side}) part.levels.front().push_back(corner);
    }
  }
  return glossy_model(std::move(part));
}

Model faceted_model(std::span<const glm::dvec3> points, std::span<const std::uint32_t> triangles) {
  ModelPart part{.material = {.double_sided = true}, .levels = {{}}};
  for (std::size_t k = 0; k < triangles.size(); k += 3) {
    const std::array corners{points[triangles[k]], points[triangles[k + 1]], points[triangles[k + 2]]};
    const glm::dvec3 front = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (!(glm::length(front) > 0.0)) continue;
    for (const glm::dvec3& corner : corners) {
      part.levels.front().push_back(static_cast<std::uint32_t>(part.vertices.size()));
      part.vertices.push_back({corner, glm::normalize(front)});
    }
  }
  return glossy_model(std::move(part));
}

}  // namespace stillpoint::engine

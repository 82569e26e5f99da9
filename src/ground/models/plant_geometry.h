#pragma once

#include "base/random.h"
#include "base/space/trigonometry.h"
#include "ground/models/model.h"

// What the generators of plants share.
//
// Compilers evaluate arguments and operands in different orders, so no expression in a generator may draw two random
// numbers.
namespace stillpoint::engine::plants {

inline constexpr glm::vec3 upward{0.0F, 0.0F, 1.0F};
/// Directions that are this many degrees apart spread evenly, however many there are.
inline constexpr double golden_angle = 137.5;

inline glm::vec3 horizontal_direction(double degrees) {
  const SinCos angle = sin_cos(degrees);
  return {angle.cos, angle.sin, 0.0};
}

inline float fraction_of(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }

/// Draws random floats and unit vectors from a fixed seed.
class PlantRandom {
 public:
  explicit PlantRandom(int seed) : random_(static_cast<std::uint64_t>(seed)) {}

  float between(float low, float high) { return static_cast<float>(random_.between(low, high)); }
  glm::vec3 horizontal() { return horizontal_direction(between(0.0F, 360.0F)); }
  glm::vec3 direction() {
    const float z = between(-1.0F, 1.0F);
    return horizontal() * std::sqrt(1.0F - z * z) + upward * z;
  }

 private:
  Random random_;
};

/// A quadratic Bezier curve, which gives a stem or a leaf its arch.
struct Arch {
  glm::vec3 start;
  glm::vec3 control;
  glm::vec3 end;

  [[nodiscard]] glm::vec3 at(float along) const {
    return glm::mix(glm::mix(start, control, along), glm::mix(control, end, along), along);
  }
  [[nodiscard]] glm::vec3 tangent(float along) const {
    return glm::normalize(glm::mix(control - start, end - control, along));
  }
};

inline ModelVertex shaded(const glm::vec3& position, const glm::vec3& normal, const glm::vec2& uv,
                          const glm::vec3& color) {
  return {position, glm::normalize(normal), uv, {color, 1.0F}};
}
inline ModelVertex shaded(const glm::vec3& position, const glm::vec3& normal, const glm::vec2& uv, float light) {
  return shaded(position, normal, uv, glm::vec3(light));
}

/// Adds a convex polygon to the part's last level, as a triangle fan.
inline void add_fan(ModelPart& part, std::initializer_list<ModelVertex> fan) {
  const auto first = static_cast<std::uint32_t>(part.vertices.size());
  part.vertices.insert(part.vertices.end(), fan);
  for (std::uint32_t k = 2; k < fan.size(); ++k)
    part.levels.back().insert(part.levels.back().end(), {first, first + k - 1, first + k});
}

/// Adds a grid of quads to the part's last level. `vertex_at(column, row)` is called once for each of their corners.
template <class VertexAt>
void add_grid(ModelPart& part, int columns, int rows, const VertexAt& vertex_at) {
  const auto stride = static_cast<std::uint32_t>(columns + 1);
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const auto last = static_cast<std::uint32_t>(part.vertices.size());
      part.vertices.push_back(vertex_at(column, row));
      if (row == 0 || column == 0) continue;
      const std::uint32_t first = last - stride - 1;
      part.levels.back().insert(part.levels.back().end(), {first, first + 1, last, first, last, last - 1});
    }
  }
}

/// Makes a tree or a shrub from parts that have four levels of detail.
template <class... Parts>
Model plant_of(Parts... parts) {
  Model model{{std::move(parts)...}, {0.0F, 1.0F / 150, 1.0F / 48, 1.0F / 18}};
  model.compute_bounds();
  return model;
}

}  // namespace stillpoint::engine::plants

// A texture is laid on the ground in overlapping pieces, one around each vertex of a lattice of tetrahedra in the
// body's frame. Each piece starts at a random place in the texture, so nothing repeats, and the blend keeps the
// texture's contrast (Heitz and Neyret, "High-Performance By-Example Noise using a Histogram-Preserving Blending
// Operator"). A piece is small, so it can use the local east, north and up without being stretched anywhere on a globe.
// The lattice is fixed to the body, so nothing swims. gl/shaders/material_textures.glsl does the same.

#include "graphics/cpu/material_textures.h"

#include "ground/materials/texture_axes.h"

namespace stillpoint::engine::raycast {
namespace {

glm::dvec2 lattice_offset(const glm::dvec3& vertex) {
  const glm::uvec3 cell(glm::vec<3, std::int64_t>{vertex});
  std::uint32_t bits = (cell.x * 0x8DA6B343U) ^ (cell.y * 0xD8163841U) ^ (cell.z * 0xCB1AB31FU);
  bits = (bits ^ (bits >> 16)) * 0x7FEB352DU;
  bits = (bits ^ (bits >> 15)) * 0x846CA68BU;
  return glm::dvec2((bits ^ (bits >> 16)) & 0xFFFFU, bits >> 16) / 65536.0;
}

/// Sums weighted lookups of one material's textures.
struct TextureTaps {
  const SurfaceMaterial& material;
  double width;  ///< The sample's width, in repeats of the texture.
  glm::dmat3 axes;
  glm::dvec3 color{0.0};  ///< The differences from the mean.
  glm::dvec3 bump{0.0};
  double squares = 0.0;  ///< The sum of the squares of the weights.

  [[nodiscard]] glm::dvec3 look_up(const ImagePyramid& image, const glm::dvec2& at) const {
    const glm::vec4 texel =
        image.sample(glm::fract(at), width * std::max(image.image().width, image.image().height), {true, true});
    return texel + image.mean() * (1.0F - texel.a);
  }

  /// Looks up the planes that face along each of the axes.
  void add(const glm::dvec3& point, const glm::dvec2& offset, const glm::dvec3& planes) {
    for (int plane = 0; plane < 3; ++plane) {
      const double weight = planes[plane];
      if (weight < 0.001) continue;
      const glm::dvec3 right = axes[plane == 0 ? 1 : 0];
      const glm::dvec3 top = axes[plane == 2 ? 1 : 2];
      const glm::dvec2 at = offset + glm::dvec2(glm::dot(point, right), -glm::dot(point, top));
      if (material.texture) color += weight * (look_up(*material.texture, at) - glm::dvec3(material.texture->mean()));
      if (material.normal_map) {
        const glm::dvec3 slope = (look_up(*material.normal_map, at) * 255.0 - 128.0) / 127.0;
        bump += weight * (right * slope.x + top * slope.y);
      }
      squares += weight * weight;
    }
  }
};

TextureTaps material_taps(const SurfaceMaterial& material, const glm::dvec3& meters, const glm::dvec3& up,
                          const glm::dvec3& normal, double footprint) {
  const glm::dvec3 point = meters / material.texture_size;
  TextureTaps taps{material, footprint / material.texture_size, texture_axes(up, material.shuffle)};
  glm::dvec3 planes = glm::abs(normal * taps.axes);
  planes = glm::max(planes / std::max({planes.x, planes.y, planes.z}) - 0.75, 0.0) * 4.0;
  if (!material.shuffle) {
    taps.add(point, {0.0, 0.0}, planes);
    return taps;
  }
  glm::dvec3 vertex = glm::floor(point);
  glm::dvec3 within = point - vertex;
  double before = 1.0;
  // The corners of the point's tetrahedron are reached by a step along each axis, in the order of its coordinates.
  for (int corner = 0; corner < 4; ++corner) {
    const int axis = within.x >= std::max(within.y, within.z) ? 0 : within.y >= within.z ? 1 : 2;
    const double share = before - std::max(within[axis], 0.0);
    taps.add(point - vertex, lattice_offset(vertex), planes * share * share);
    before = std::exchange(within[axis], -1.0);
    vertex[axis] += 1.0;
  }
  return taps;
}

}  // namespace

void set_ground_color(const Shape& shape, const Shading& shading, std::size_t index, const glm::dvec3& point,
                      double footprint, GBufferSample& sample) {
  const glm::dvec3 normal = sample.normal;
  glm::dvec3 factor(1.0);
  glm::dvec3 bump(0.0);
  for (std::size_t type = 0; type < shading.shares.size(); ++type) {
    const SurfaceMaterial& material = (*shading.materials)[type];
    const std::vector<std::uint8_t>& shares = shading.shares[type];
    if (shares.empty() || shares[index] == 0 || (!material.texture && !material.normal_map) ||
        footprint > material.texture_size)
      continue;
    const TextureTaps taps = material_taps(
        material, point, shape.flat() ? glm::dvec3(0.0, 0.0, 1.0) : glm::normalize(point), normal, footprint);
    const double share = shares[index] / 255.0 / std::sqrt(taps.squares);
    if (material.texture) factor += share * taps.color / glm::max(glm::dvec3(material.texture->mean()), 0.02);
    bump += share * taps.bump;
  }
  sample.albedo = decode_gamma(glm::clamp(glm::vec3(shading.color[index]) / 255.0F * glm::vec3(factor), 0.0F, 1.0F));
  if (bump != glm::dvec3(0.0)) sample.normal = glm::normalize(normal + bump - normal * glm::dot(bump, normal));
}

}  // namespace stillpoint::engine::raycast

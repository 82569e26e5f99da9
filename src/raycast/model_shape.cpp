#include "raycast/model_shape.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace stillpoint::engine::raycast {
namespace {

int wrapped(int index, int size, Texture::Wrap wrap) {
  if (index >= 0 && index < size) return index;
  if (wrap == Texture::Wrap::clamp) return std::clamp(index, 0, size - 1);
  const int turn = (index % (2 * size) + 2 * size) % (2 * size);
  return wrap == Texture::Wrap::mirror && turn >= size ? 2 * size - 1 - turn : turn % size;
}

glm::vec3 linear(const glm::vec3& color) { return glm::pow(color, glm::vec3(2.2F)); }

}  // namespace

ModelShape::ModelShape(std::shared_ptr<const Model> model) : model_(std::move(model)), levels_(model_->errors.size()) {
  for (const ModelPart& part : model_->parts) {
    for (const Material::Slot slot : {Material::color_map, Material::emissive_map}) {
      const Image* image = part.material.textures[slot].image.get();
      if (image == nullptr || mipmaps_.contains(image)) continue;
      for (std::vector<Image>& smaller = mipmaps_[image]; image->width * image->height > 1;)
        image = &smaller.emplace_back(halved(*image, true));
    }
  }
}

void ModelShape::prepare(int level) {
  if (levels_[level]) return;
  std::vector<Triangle> triangles;
  std::vector<Bounds> bounds;
  for (const ModelPart& part : model_->parts) {
    const std::vector<std::uint32_t>& indices = part.levels[level];
    for (std::size_t k = 0; k < indices.size(); k += 3) {
      const ModelVertex& a = part.vertices[indices[k]];
      const ModelVertex& b = part.vertices[indices[k + 1]];
      const ModelVertex& c = part.vertices[indices[k + 2]];
      const std::array sides{b.position - a.position, c.position - a.position};
      const float uv_area = std::abs((b.uv - a.uv).x * (c.uv - a.uv).y - (b.uv - a.uv).y * (c.uv - a.uv).x);
      triangles.push_back({a.position, sides, &part, &indices[k],
                           std::sqrt(uv_area / (glm::length(glm::cross(sides[0], sides[1])) + 1e-30F))});
      Bounds& box = bounds.emplace_back();
      for (const ModelVertex* corner : {&a, &b, &c}) box.include({corner->position, corner->position});
    }
  }
  levels_[level] = {std::move(triangles), BoxTree(bounds)};
}

ModelVertex ModelShape::vertex_at(const Hit& hit) const {
  const Triangle& triangle = levels_[hit.level].value().triangles[hit.triangle];
  const glm::vec3 weights(1.0F - hit.weights.x - hit.weights.y, hit.weights);
  ModelVertex sum{.normal = glm::vec3(0.0F), .color = glm::vec4(0.0F)};
  for (int corner = 0; corner < 3; ++corner) {
    const ModelVertex& vertex = triangle.part->vertices[triangle.indices[corner]];
    sum.normal += vertex.normal * weights[corner];
    sum.uv += vertex.uv * weights[corner];
    sum.color += vertex.color * weights[corner];
  }
  return sum;
}

glm::vec4 ModelShape::texel(const Hit& hit, Material::Slot slot, const glm::vec2& uv) const {
  const Triangle& triangle = levels_[hit.level].value().triangles[hit.triangle];
  const Texture& texture = triangle.part->material.textures[slot];
  if (!texture.image) return glm::vec4(1.0F);
  const std::vector<Image>& smaller = mipmaps_.at(texture.image.get());
  const float texels = 1.4F * hit.footprint * triangle.uv_scale * static_cast<float>(texture.image->width);
  const int level = std::clamp(std::ilogb(texels), 0, static_cast<int>(smaller.size()));
  const Image& image = level == 0 ? *texture.image : smaller[level - 1];
  const auto at = [&](const glm::ivec2& index) {
    const int row = wrapped(index.y, image.height, texture.wrap[1]);
    return glm::vec4(image.texels[static_cast<std::size_t>(row) * image.width +
                                  wrapped(index.x, image.width, texture.wrap[0])]) /
           255.0F;
  };
  const glm::vec2 point = glm::clamp(uv * glm::vec2(image.width, image.height), -1e9F, 1e9F);
  if (texture.nearest || level > 0) return at(glm::floor(point));
  const glm::ivec2 first = glm::floor(point - 0.5F);
  const glm::vec2 share = glm::fract(point - 0.5F);
  return glm::mix(glm::mix(at(first), at(first + glm::ivec2(1, 0)), share.x),
                  glm::mix(at(first + glm::ivec2(0, 1)), at(first + 1), share.x), share.y);
}

/// By Moeller and Trumbore's test.
std::optional<ModelShape::Hit> ModelShape::cast(int level, Probe& probe) const {
  const Level& own = levels_[level].value();
  std::optional<Hit> nearest;
  float range = probe.range;
  own.tree.search(probe.origin, probe.direction, range, [&](int index) {
    // Neighbors overlap by this much, so that no ray slips between them.
    constexpr float slack = 1e-5F;
    const Triangle& triangle = own.triangles[index];
    const glm::vec3 first = glm::cross(probe.direction, triangle.sides[1]);
    const float inverse = 1.0F / glm::dot(triangle.sides[0], first);
    const glm::vec3 offset = probe.origin - triangle.corner;
    const float u = glm::dot(offset, first) * inverse;
    if (!(u >= -slack && u <= 1.0F + slack)) return;
    const glm::vec3 second = glm::cross(offset, triangle.sides[0]);
    const float v = glm::dot(probe.direction, second) * inverse;
    const float distance = glm::dot(triangle.sides[1], second) * inverse;
    if (!(v >= -slack && u + v <= 1.0F + slack && distance > 0.0F && distance < range)) return;

    const Material& material = triangle.part->material;
    const Hit hit{level, index, {u, v}, probe.width + probe.spread * distance, inverse < 0.0F};
    if (hit.behind && !material.double_sided && !probe.shadow) return;
    if (material.alpha != Material::Alpha::opaque) {
      const ModelVertex vertex = vertex_at(hit);
      const float alpha = vertex.color.a * material.color.a * texel(hit, Material::color_map, vertex.uv).a;
      if (alpha <
          (material.alpha == Material::Alpha::mask ? material.cutoff : 0.01F + 0.98F * glm::fract(7.0F * probe.noise)))
        return;
    }
    nearest = hit;
    probe.range = distance;
    range = probe.shadow ? -1.0F : distance;
  });
  return nearest;
}

ModelShape::Face ModelShape::face(const Hit& hit) const {
  const Material& material = levels_[hit.level].value().triangles[hit.triangle].part->material;
  const ModelVertex vertex = vertex_at(hit);
  return {&material, hit.behind && !material.foliage ? -vertex.normal : vertex.normal,
          glm::vec3(vertex.color * material.color) * linear(texel(hit, Material::color_map, vertex.uv)),
          material.emissive * linear(texel(hit, Material::emissive_map, vertex.uv))};
}

}  // namespace stillpoint::engine::raycast

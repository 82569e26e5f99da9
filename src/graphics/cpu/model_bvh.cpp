#include "graphics/cpu/model_bvh.h"

#include <algorithm>

#include <glm/exponential.hpp>

#include "ground/appearance.h"

namespace stillpoint::engine::raycast {
namespace {

int wrapped(int index, int size, Texture::Wrap wrap) {
  if (index >= 0 && index < size) return index;
  if (wrap == Texture::Wrap::clamp) return std::clamp(index, 0, size - 1);
  const int turn = (index % (2 * size) + 2 * size) % (2 * size);
  return wrap == Texture::Wrap::mirror && turn >= size ? 2 * size - 1 - turn : turn % size;
}

float doubled_area(const glm::vec2& a, const glm::vec2& b) { return std::abs(a.x * b.y - a.y * b.x); }

}  // namespace

ModelBvh::ModelBvh(std::shared_ptr<const Model> model) : model_(std::move(model)), levels_(model_->errors.size()) {
  for (const ModelPart& part : model_->parts) {
    for (const Material::Slot slot : {Material::color_map, Material::emissive_map}) {
      const Image* image = part.material.textures[slot].image.get();
      const std::pair key(image, mipmap_rule(part.material, slot));
      if (image != nullptr && !mipmaps_.contains(key)) mipmaps_[key] = build_mipmaps(*image, key.second);
    }
  }
}

void ModelBvh::prepare(int level) {
  if (levels_[level]) return;
  std::vector<Triangle> triangles;
  std::vector<Aabb<glm::vec3>> bounds;
  for (const ModelPart& part : model_->parts) {
    const std::vector<std::uint32_t>& indices = part.levels[level];
    for (std::size_t k = 0; k < indices.size(); k += 3) {
      const ModelVertex& a = part.vertices[indices[k]];
      const ModelVertex& b = part.vertices[indices[k + 1]];
      const ModelVertex& c = part.vertices[indices[k + 2]];
      const std::array edges{b.position - a.position, c.position - a.position};
      const glm::vec2 uv_areas(doubled_area(b.uv - a.uv, c.uv - a.uv),
                               doubled_area(b.second_uv - a.second_uv, c.second_uv - a.second_uv));
      triangles.push_back({a.position, edges, &part, &indices[k],
                           glm::sqrt(uv_areas / (glm::length(glm::cross(edges[0], edges[1])) + 1e-30F))});
      Aabb<glm::vec3>& box = bounds.emplace_back();
      for (const ModelVertex* corner : {&a, &b, &c}) box.include(corner->position);
    }
  }
  levels_[level] = {std::move(triangles), Bvh(bounds)};
}

ModelVertex ModelBvh::vertex_at(const Hit& hit) const {
  const Triangle& triangle = levels_[hit.level].value().triangles[hit.triangle];
  const glm::vec3 barycentrics(1.0F - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics);
  ModelVertex sum{.normal = glm::vec3(0.0F), .color = glm::vec4(0.0F)};
  for (int corner = 0; corner < 3; ++corner) {
    const ModelVertex& vertex = triangle.part->vertices[triangle.indices[corner]];
    sum.normal += vertex.normal * barycentrics[corner];
    sum.uv += vertex.uv * barycentrics[corner];
    sum.second_uv += vertex.second_uv * barycentrics[corner];
    sum.color += vertex.color * barycentrics[corner];
  }
  return sum;
}

int ModelBvh::mipmap_level(const Hit& hit, Material::Slot slot) const {
  const Triangle& triangle = levels_[hit.level].value().triangles[hit.triangle];
  const Texture& texture = triangle.part->material.textures[slot];
  if (!texture.image) return 0;
  const float scale = triangle.uv_scales[texture.second_uv ? 1 : 0] *
                      std::sqrt(doubled_area(texture.transform[0], texture.transform[1]));
  return std::max(std::ilogb(1.4F * hit.footprint * scale * static_cast<float>(texture.image->width)), 0);
}

glm::vec4 ModelBvh::texel(const Material& material, Material::Slot slot, const ModelVertex& vertex, int mipmap) const {
  const Texture& texture = material.textures[slot];
  if (!texture.image) return glm::vec4(1.0F);
  const glm::vec2 uv = texture.transform * glm::vec3(texture.second_uv ? vertex.second_uv : vertex.uv, 1.0F);
  const std::vector<Image>& smaller = mipmaps_.at({texture.image.get(), mipmap_rule(material, slot)});
  const int level = std::min(mipmap, static_cast<int>(smaller.size()));
  const Image& image = level == 0 ? *texture.image : smaller[level - 1];
  const auto at = [&](const glm::ivec2& index) {
    const int row = wrapped(index.y, image.height, texture.wrap[1]);
    const int column = wrapped(index.x, image.width, texture.wrap[0]);
    return glm::vec4(image.texels[static_cast<std::size_t>(row) * image.width + column]) / 255.0F;
  };
  const glm::vec2 point = glm::clamp(uv * glm::vec2(image.width, image.height), -1e9F, 1e9F);
  // The nearest texel of a mipmap is good enough for color, but would bias the coverage of evenly spaced bars.
  if (level == 0 ? texture.nearest : !material.is_cut_out()) return at(glm::floor(point));
  const glm::ivec2 first = glm::floor(point - 0.5F);
  const glm::vec2 fraction = glm::fract(point - 0.5F);
  return glm::mix(glm::mix(at(first), at(first + glm::ivec2(1, 0)), fraction.x),
                  glm::mix(at(first + glm::ivec2(0, 1)), at(first + 1), fraction.x), fraction.y);
}

bool ModelBvh::passes_alpha_test(const Hit& hit, const Query& query) const {
  const Material& material = levels_[hit.level].value().triangles[hit.triangle].part->material;
  const ModelVertex vertex = vertex_at(hit);
  const int mipmap = query.for_depth && material.is_dithered() ? 0 : mipmap_level(hit, Material::color_map);
  // Interpolation rounds, which without this factor would speckle a surface whose alpha is exactly the threshold.
  const float factor = vertex.color.a * material.color.a * 1.0001F;
  const float alpha = texel(material, Material::color_map, vertex, mipmap).a;
  if (material.alpha == Material::Alpha::blend)
    return factor * alpha >= (query.for_depth ? 0.5F : 0.01F + 0.98F * glm::fract(7.0F * query.noise));
  if (!material.is_cut_out() || mipmap == 0 || material.textures[Material::color_map].image->texels.size() == 1)
    return factor * alpha >= material.cutoff;
  // A mipmap's alpha is the fraction that is solid. Each triangle offsets the noise to stop different rays. Otherwise,
  // overlapping leaves would never fill a tree's crown.
  const float shift = 0.618034F * static_cast<float>(hit.triangle & 1023);
  return factor >= material.cutoff && alpha > 0.002F + 0.996F * glm::fract(query.noise + shift);
}

/// Uses the Moeller-Trumbore intersection test.
std::optional<ModelBvh::Hit> ModelBvh::cast(int level, Query& query) const {
  const Level& own = levels_[level].value();
  std::optional<Hit> nearest;
  float range = query.range;
  own.bvh.traverse(query.origin, query.direction, range, [&](int index) {
    // Neighboring triangles overlap by this much, so that no ray slips between them.
    constexpr float slack = 1e-5F;
    const Triangle& triangle = own.triangles[index];
    const glm::vec3 first = glm::cross(query.direction, triangle.edges[1]);
    const float inverse = 1.0F / glm::dot(triangle.edges[0], first);
    const glm::vec3 offset = query.origin - triangle.corner;
    const float u = glm::dot(offset, first) * inverse;
    if (!(u >= -slack && u <= 1.0F + slack)) return;
    const glm::vec3 second = glm::cross(offset, triangle.edges[0]);
    const float v = glm::dot(query.direction, second) * inverse;
    const float distance = glm::dot(triangle.edges[1], second) * inverse;
    if (!(v >= -slack && u + v <= 1.0F + slack && distance > 0.0F && distance < range)) return;

    const Material& material = triangle.part->material;
    const Hit hit{level, index, {u, v}, query.width + query.spread * distance, inverse < 0.0F};
    if (hit.back_face && !material.double_sided && !query.shadow) return;
    if (material.is_dithered()) query.hit_dithered = true;
    if (material.alpha != Material::Alpha::opaque && !passes_alpha_test(hit, query)) return;
    nearest = hit;
    query.range = distance;
    range = query.shadow ? -1.0F : distance;
  });
  return nearest;
}

ModelBvh::Surface ModelBvh::surface(const Hit& hit) const {
  const Material& material = levels_[hit.level].value().triangles[hit.triangle].part->material;
  const ModelVertex vertex = vertex_at(hit);
  const auto map = [&](Material::Slot slot) {
    return decode_gamma(texel(material, slot, vertex, mipmap_level(hit, slot)));
  };
  const glm::vec3 emission = material.emissive * map(Material::emissive_map);
  return {&material, hit.back_face && !material.foliage ? -vertex.normal : vertex.normal,
          glm::vec3(vertex.color * material.color) * map(Material::color_map),
          emission / std::max({emission.r, emission.g, emission.b, 1.0F})};
}

}  // namespace stillpoint::engine::raycast

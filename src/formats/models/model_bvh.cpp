#include "formats/models/model_bvh.h"

#include <algorithm>

#include <glm/exponential.hpp>

#include "ground/appearance.h"

namespace stillpoint::engine {
namespace {

int wrapped(int index, int size, Texture::Wrap wrap) {
  if (index >= 0 && index < size) return index;
  if (wrap == Texture::Wrap::clamp) return std::clamp(index, 0, size - 1);
  const int turn = (index % (2 * size) + 2 * size) % (2 * size);
  return wrap == Texture::Wrap::mirror && turn >= size ? 2 * size - 1 - turn : turn % size;
}

float doubled_area(const glm::vec2& a, const glm::vec2& b) { return std::abs(a.x * b.y - a.y * b.x); }

/// Samples an image at a point in texels. `channels` converts a texel to what is interpolated.
template <class Channels>
auto sample_image(const Image& image, const Texture& texture, glm::vec2 point, bool nearest, const Channels& channels) {
  const auto at = [&](int x, int y) {
    const int row = wrapped(y, image.height, texture.wrap[1]);
    return channels(
        image.texels[static_cast<std::size_t>(row) * image.width + wrapped(x, image.width, texture.wrap[0])]);
  };
  point = glm::clamp(nearest ? point : point - 0.5F, -1e9F, 1e9F);
  glm::ivec2 first(point);
  first -= glm::ivec2(glm::lessThan(point, glm::vec2(first)));
  if (nearest) return at(first.x, first.y);
  const glm::vec2 fraction = point - glm::vec2(first);
  return glm::mix(glm::mix(at(first.x, first.y), at(first.x + 1, first.y), fraction.x),
                  glm::mix(at(first.x, first.y + 1), at(first.x + 1, first.y + 1), fraction.x), fraction.y);
}

glm::vec2 texel_position(const Texture& texture, const Image& image, const ModelVertex& vertex) {
  return glm::vec2(texture.transform * glm::vec3(texture.second_uv ? vertex.second_uv : vertex.uv, 1.0F)) *
         glm::vec2(image.width, image.height);
}

}  // namespace

const ModelBvh& Model::bvh() const {
  return lazy_bvh.get([this] { return std::make_shared<ModelBvh>(*this); });
}

ModelBvh::ModelBvh(const Model& model) : model_(model) {
  std::vector<Triangle> triangles;
  std::vector<Aabb<glm::vec3>> bounds;
  for (const ModelPart& part : model.parts) {
    const std::vector<std::uint32_t>& indices = part.levels.front();
    for (std::size_t k = 0; k < indices.size(); k += 3) {
      triangles.push_back({&part, &indices[k]});
      Aabb<glm::vec3>& box = bounds.emplace_back();
      for (std::size_t corner = 0; corner < 3; ++corner) box.include(part.vertices[indices[k + corner]].position);
    }
  }
  bvh_ = Bvh(bounds, 4);
  leaves_.resize(bvh_.leaves());
  triangles_.resize(4 * leaves_.size());
  for (int index = 0; index < bvh_.leaves(); ++index) {
    for (int lane = 0; const int primitive : bvh_.primitives(index)) {
      Triangle& triangle = triangles_[4 * index + lane] = triangles[primitive];
      const auto corner = [&](int k) -> const ModelVertex& { return triangle.part->vertices[triangle.indices[k]]; };
      const std::array edges{corner(1).position - corner(0).position, corner(2).position - corner(0).position};
      for (int axis = 0; axis < 3; ++axis) {
        leaves_[index].corner[axis][lane] = corner(0).position[axis];
        leaves_[index].first_edge[axis][lane] = edges[0][axis];
        leaves_[index].second_edge[axis][lane] = edges[1][axis];
      }
      const glm::vec2 uv_areas(
          doubled_area(corner(1).uv - corner(0).uv, corner(2).uv - corner(0).uv),
          doubled_area(corner(1).second_uv - corner(0).second_uv, corner(2).second_uv - corner(0).second_uv));
      triangle.uv_scales = glm::sqrt(uv_areas / (glm::length(glm::cross(edges[0], edges[1])) + 1e-30F));
      const Material& material = triangle.part->material;
      const Texture& map = material.textures[Material::color_map];
      for (int k = 0; k < 3; ++k) {
        // Interpolation rounds, which without the last factor would speckle a surface whose alpha is the threshold.
        triangle.alpha_corners[k] = {map.image ? texel_position(map, *map.image, corner(k)) : glm::vec2(0.0F),
                                     corner(k).color.a * material.color.a * 1.0001F};
      }
      ++lane;
    }
  }
}

ModelVertex ModelBvh::vertex_at(const Hit& hit) const {
  const Triangle& triangle = triangles_[hit.triangle];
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

int ModelBvh::mipmap_level(const Hit& hit, float footprint, Material::Slot slot) const {
  const Triangle& triangle = triangles_[hit.triangle];
  const Texture& texture = triangle.part->material.textures[slot];
  if (!texture.image) return 0;
  const float scale = triangle.uv_scales[texture.second_uv ? 1 : 0] *
                      std::sqrt(doubled_area(texture.transform[0], texture.transform[1]));
  return std::max(std::ilogb(1.4F * footprint * scale * static_cast<float>(texture.image->width)), 0);
}

glm::vec4 ModelBvh::texel(const Material& material, Material::Slot slot, const ModelVertex& vertex, int mipmap) const {
  const Texture& texture = material.textures[slot];
  if (!texture.image) return glm::vec4(1.0F);
  const Mipmaps& all = mipmaps_.get([this] {
    const auto built = std::make_shared<Mipmaps>();
    for (const ModelPart& part : model_.parts) {
      for (const Material::Slot used : {Material::color_map, Material::metal_rough_map, Material::emissive_map}) {
        const std::pair key(part.material.textures[used].image.get(), mipmap_rule(part.material, used));
        if (key.first != nullptr && !built->contains(key)) (*built)[key] = build_mipmaps(*key.first, key.second);
      }
    }
    return built;
  });
  const std::vector<Image>& smaller = all.at({texture.image.get(), mipmap_rule(material, slot)});
  const int level = std::min(mipmap, static_cast<int>(smaller.size()));
  const Image& image = level == 0 ? *texture.image : smaller[level - 1];
  // The nearest texel of a mipmap is good enough for color, but would bias the coverage of evenly spaced bars.
  return sample_image(image, texture, texel_position(texture, image, vertex),
                      level == 0 ? texture.nearest : !material.is_cut_out(),
                      [](const Texel& own) { return glm::vec4(own) / 255.0F; });
}

bool ModelBvh::passes_alpha_test(const Hit& hit, const Query& query, float distance) const {
  const Triangle& triangle = triangles_[hit.triangle];
  const Material& material = triangle.part->material;
  const Texture& map = material.textures[Material::color_map];
  const auto& [first, second, third] = triangle.alpha_corners;
  const glm::vec3 at = first + (second - first) * hit.barycentrics.x + (third - first) * hit.barycentrics.y;
  const bool blends = material.alpha == Material::Alpha::blend;
  const bool dithers = query.dithers && material.is_dithered();
  const float threshold = !blends ? material.cutoff : dithers ? 0.01F + 0.98F * glm::fract(7.0F * query.noise) : 0.5F;
  if (!map.image) return at.z >= threshold;
  const int mipmap = dithers ? mipmap_level(hit, query.width + query.spread * distance, Material::color_map) : 0;
  if (mipmap == 0 || map.image->texels.size() == 1) {
    const auto alpha_of = [](const Texel& own) { return static_cast<float>(own.a); };
    return at.z * sample_image(*map.image, map, at, map.nearest, alpha_of) >= 255.0F * threshold;
  }
  const float alpha = texel(material, Material::color_map, vertex_at(hit), mipmap).a;
  if (blends) return at.z * alpha >= threshold;
  // A mipmap's alpha is the fraction that is solid. Each triangle offsets the noise to stop different rays. Otherwise,
  // overlapping leaves would never fill a tree's crown.
  const float shift = 0.618034F * static_cast<float>(hit.triangle & 1023);
  return at.z >= threshold && alpha > 0.002F + 0.996F * glm::fract(query.noise + shift);
}

/// Uses the Moeller-Trumbore intersection test, on the four triangles of a leaf at once.
std::optional<ModelBvh::Hit> ModelBvh::cast(Query& query) const {
  std::optional<Hit> nearest;
  float range = query.range;
  const glm::vec3 origin = query.origin;
  const glm::vec3 direction = query.direction;
  bvh_.traverse(origin, direction, range, [&](int index) {
    // Neighboring triangles overlap by this much, so that no ray slips between them.
    constexpr float slack = 1e-5F;
    const Leaf& leaf = leaves_[index];
    struct {
      Float4 u, v, distance, facing;
    } found;  // NOLINT(*-member-init): the loop fills it.
    STILLPOINT_KEEP_LOOP
    for (int k = 0; k < 4; ++k) {
      const auto lane = [k](const std::array<Float4, 3>& axes) {
        return glm::vec3(axes[0][k], axes[1][k], axes[2][k]);
      };
      const glm::vec3 first = glm::cross(direction, lane(leaf.second_edge));
      const float inverse = 1.0F / glm::dot(lane(leaf.first_edge), first);
      const glm::vec3 offset = origin - lane(leaf.corner);
      const glm::vec3 second = glm::cross(offset, lane(leaf.first_edge));
      const float u = glm::dot(offset, first) * inverse;
      const float v = glm::dot(direction, second) * inverse;
      const float distance = glm::dot(lane(leaf.second_edge), second) * inverse;
      const float within_u = u >= -slack ? distance : -1.0F;
      const float within_v = v >= -slack ? within_u : -1.0F;
      found.distance[k] = u + v <= 1.0F + slack ? within_v : -1.0F;
      found.u[k] = u;
      found.v[k] = v;
      found.facing[k] = inverse;
    }
    for (int k = 0; k < 4; ++k) {
      if (!(found.distance[k] > 0.0F && found.distance[k] < range)) continue;
      const Hit hit{4 * index + k, {found.u[k], found.v[k]}, found.facing[k] < 0.0F};
      const Material& material = triangles_[hit.triangle].part->material;
      if (hit.back_face && !material.double_sided && !query.shadow) continue;
      if (material.alpha != Material::Alpha::opaque && !passes_alpha_test(hit, query, found.distance[k])) continue;
      nearest = hit;
      query.range = found.distance[k];
      range = query.shadow ? -1.0F : query.range;
    }
  });
  return nearest;
}

glm::dvec3 ModelBvh::face_normal(const Hit& hit, const glm::mat3& model_from_frame) const {
  const Leaf& leaf = leaves_[hit.triangle / 4];
  const auto lane = [k = hit.triangle % 4](const auto& axes) { return glm::vec3(axes[0][k], axes[1][k], axes[2][k]); };
  const glm::vec3 own = glm::cross(lane(leaf.first_edge), lane(leaf.second_edge)) * (hit.back_face ? -1.0F : 1.0F);
  return glm::normalize(glm::dvec3(own * model_from_frame));
}

ModelBvh::Surface ModelBvh::surface(const Hit& hit, float footprint) const {
  const Material& material = triangles_[hit.triangle].part->material;
  const ModelVertex vertex = vertex_at(hit);
  const auto map = [&](Material::Slot slot) {
    return texel(material, slot, vertex, mipmap_level(hit, footprint, slot));
  };
  const glm::vec3 emission = material.emissive * decode_gamma(map(Material::emissive_map));
  const glm::vec4 metal_rough = map(Material::metal_rough_map);
  return {&material,
          hit.back_face && !material.foliage ? -vertex.normal : vertex.normal,
          glm::vec3(vertex.color * material.color) * decode_gamma(map(Material::color_map)),
          emission / std::max({emission.r, emission.g, emission.b, 1.0F}),
          {material.roughness * metal_rough.g, material.metallic * metal_rough.b}};
}

}  // namespace stillpoint::engine

// Converts glTF materials, with their textures and extensions, to `Material`.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/gltf/gltf_document.h"
#include "formats/gltf/specular_glossiness.h"
#include "formats/images/decode.h"
#include "formats/models/mipmaps.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::gltf {
namespace {

/// The limit on the texels of all of a model's images. A small compressed file could otherwise expand to any size.
constexpr std::int64_t max_texels = std::int64_t{1} << 28;

/// Decodes an image. It first adds the image's size to `total_texels`, which must stay within the limit.
Image decode_stored_image(const Storage::StoredImage& stored, std::int64_t& total_texels) {
  const glm::ivec2 size = image_size(stored.bytes, stored.name);
  total_texels += std::int64_t{size.x} * size.y;
  if (std::max(size.x, size.y) > max_image_side || total_texels > max_texels)
    throw Error(stored.name + " is past the limit of 16,384 pixels a side, or of one such picture in all");
  return decode_image(stored.bytes, stored.name);
}

float saturate(double value) { return static_cast<float>(glm::clamp(value, 0.0, 1.0)); }

Texture::Wrap wrap_of(int code) {
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Texture::Wrap::clamp;
  return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Texture::Wrap::mirror : Texture::Wrap::repeat;
}

/// A texture, and the number of the mesh's TEXCOORD set that it is sampled with.
struct TextureUse {
  Texture texture;
  int uv_set = 0;
};
using TextureUses = std::array<TextureUse, Material::slots>;

/// Assigns TEXCOORD sets to the two pairs of coordinates that a vertex has. The maps choose in order of importance, and
/// a map that would need a third set is dropped.
void assign_uv_sets(const TextureUses& uses, ImportedMaterial& imported) {
  for (const Material::Slot slot : {Material::color_map, Material::emissive_map, Material::normal_map,
                                    Material::metal_rough_map, Material::occlusion_map}) {
    if (!uses[slot].texture.image) continue;
    const auto place = std::ranges::find(imported.uv_sets, uses[slot].uv_set) - imported.uv_sets.begin();
    if (place == 2) {
      imported.has_dropped_maps = true;
      continue;
    }
    if (place == std::ssize(imported.uv_sets)) imported.uv_sets.push_back(uses[slot].uv_set);
    imported.material.textures[slot] = uses[slot].texture;
    imported.material.textures[slot].second_uv = place == 1;
  }
}

/// Converts the materials of one document. It shares images between them, and limits the memory of derived maps.
class MaterialReader {
 public:
  explicit MaterialReader(const Document& document) : document_(document) {}

  ImportedMaterial read(const tinygltf::Material& source) {
    ImportedMaterial imported;
    Material& material = imported.material;
    material.alpha = source.alphaMode == "MASK"    ? Material::Alpha::mask
                     : source.alphaMode == "BLEND" ? Material::Alpha::blend
                                                   : Material::Alpha::opaque;
    material.cutoff = saturate(source.alphaCutoff);
    material.double_sided = source.doubleSided;
    material.unlit = source.extensions.contains("KHR_materials_unlit");

    TextureUses uses;
    const auto glossy = source.extensions.find("KHR_materials_pbrSpecularGlossiness");
    if (glossy == source.extensions.end() || material.unlit) {
      read_metallic_roughness(source.pbrMetallicRoughness, material, uses);
    } else {
      read_specular_glossiness(glossy->second, material, uses);
    }
    if (!material.unlit) {
      const tinygltf::Value& emission = extension_of(source.extensions, "KHR_materials_emissive_strength");
      const auto strength = static_cast<float>(std::max(number_in(member_of(emission, "emissiveStrength"), 1.0), 0.0));
      for (int k = 0; k < 3 && k < std::ssize(source.emissiveFactor); ++k)
        material.emissive[k] = saturate(source.emissiveFactor[k]) * strength;
      material.normal_scale = static_cast<float>(glm::clamp(source.normalTexture.scale, -100.0, 100.0));
      material.occlusion_strength = saturate(source.occlusionTexture.strength);
      uses[Material::normal_map] = read_core_texture(source.normalTexture);
      uses[Material::occlusion_map] = read_core_texture(source.occlusionTexture);
      uses[Material::emissive_map] = read_core_texture(source.emissiveTexture);
    }
    assign_uv_sets(uses, imported);

    // A renderer builds separate mipmaps for each cutoff that an image is used with, so each further cutoff counts.
    if (const Image* const image = material.textures[Material::color_map].image.get(); material.is_cut_out()) {
      std::set<MipmapRule>& rules = cut_outs_[image];
      if (rules.insert(mipmap_rule(material, Material::color_map)).second && rules.size() > 1)
        count_derived(std::ssize(image->texels));
    }
    return imported;
  }

 private:
  TextureUse read_texture(int index, int uv_set, const tinygltf::Value& transform) {
    if (index < 0) return {};
    const tinygltf::Texture& source = document_.textures[index];
    const int webp = index_in(member_of(extension_of(source.extensions, "EXT_texture_webp"), "source"));
    if (webp < 0 && source.source < 0) return {};
    const int image = webp < 0 ? source.source : webp;
    if (!images_[image])
      images_[image] = std::make_shared<Image>(decode_stored_image(document_.storage.images[image], texels_));
    Texture texture{images_[image]};
    if (source.sampler >= 0) {
      const tinygltf::Sampler& sampler = document_.samplers[source.sampler];
      texture.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
      texture.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    const auto number = [&](const char* key, double fallback, int element = 0) {
      return number_in(member_of(transform, key), fallback, element);
    };
    const double angle = number("rotation", 0.0);
    texture.transform = glm::dmat3(glm::dvec3(std::cos(angle), -std::sin(angle), 0.0) * number("scale", 1.0, 0),
                                   glm::dvec3(std::sin(angle), std::cos(angle), 0.0) * number("scale", 1.0, 1),
                                   glm::dvec3(number("offset", 0.0, 0), number("offset", 0.0, 1), 1.0));
    return {texture, static_cast<int>(number("texCoord", uv_set))};
  }

  template <class Info>
  TextureUse read_core_texture(const Info& info) {
    return read_texture(info.index, info.texCoord, extension_of(info.extensions, "KHR_texture_transform"));
  }

  TextureUse read_extension_texture(const tinygltf::Value& info) {
    return read_texture(index_in(member_of(info, "index")),
                        static_cast<int>(number_in(member_of(info, "texCoord"), 0.0)),
                        member_of(member_of(info, "extensions"), "KHR_texture_transform"));
  }

  void read_metallic_roughness(const tinygltf::PbrMetallicRoughness& pbr, Material& material, TextureUses& uses) {
    for (int k = 0; k < 4 && k < std::ssize(pbr.baseColorFactor); ++k)
      material.color[k] = saturate(pbr.baseColorFactor[k]);
    material.metallic = saturate(pbr.metallicFactor);
    material.roughness = saturate(pbr.roughnessFactor);
    uses[Material::color_map] = read_core_texture(pbr.baseColorTexture);
    if (!material.unlit) uses[Material::metal_rough_map] = read_core_texture(pbr.metallicRoughnessTexture);
  }

  void read_specular_glossiness(const tinygltf::Value& extension, Material& material, TextureUses& uses) {
    const TextureUse diffuse = read_extension_texture(member_of(extension, "diffuseTexture"));
    const TextureUse gloss = read_extension_texture(member_of(extension, "specularGlossinessTexture"));
    const Image* const diffuse_image = diffuse.texture.image.get();
    const Image* const gloss_image = gloss.texture.image.get();
    SpecularGlossiness factors{.glossiness = saturate(number_in(member_of(extension, "glossinessFactor"), 1.0))};
    for (int k = 0; k < 4; ++k) factors.diffuse[k] = saturate(number_in(member_of(extension, "diffuseFactor"), 1.0, k));
    // The extension's default is a white mirror, but a file that gives only a diffuse color means that color.
    const double specular = gloss_image != nullptr ? 1.0 : 0.0;
    for (int k = 0; k < 3; ++k)
      factors.specular[k] = saturate(number_in(member_of(extension, "specularFactor"), specular, k));

    // Two maps with different texture coordinates cannot be combined texel by texel. The color then comes from the
    // diffuse map alone.
    const bool uvs_differ = diffuse_image != nullptr && gloss_image != nullptr &&
                            (diffuse.uv_set != gloss.uv_set || diffuse.texture.transform != gloss.texture.transform);
    const bool has_metal = to_metallic_roughness({{0, 0, 0, 1}, factors.specular}).metallic > 0.0F;
    if (gloss_image == nullptr && (diffuse_image == nullptr || !has_metal)) {
      const MetallicRoughness surface = to_metallic_roughness(factors);
      std::tie(material.color, material.metallic, material.roughness) =
          std::tie(surface.color, surface.metallic, surface.roughness);
      uses[Material::color_map] = diffuse;
    } else if (uvs_differ) {
      material.color = factors.diffuse;
      uses[Material::color_map] = diffuse;
      uses[Material::metal_rough_map] = gloss;
      uses[Material::metal_rough_map].texture.image = convert_maps(factors, nullptr, gloss_image).metal_rough;
    } else {
      const MetallicRoughnessMaps& maps = convert_maps(factors, diffuse_image, gloss_image);
      material.metallic = 1.0F;
      uses[Material::color_map] = uses[Material::metal_rough_map] = diffuse_image != nullptr ? diffuse : gloss;
      uses[Material::color_map].texture.image = maps.color;
      uses[Material::metal_rough_map].texture.image = maps.metal_rough;
    }
  }

  /// Converts specular-glossiness maps to metallic-roughness maps, once for each combination of images and factors.
  const MetallicRoughnessMaps& convert_maps(const SpecularGlossiness& factors, const Image* diffuse,
                                            const Image* gloss) {
    const glm::vec4& color = factors.diffuse;
    const glm::vec3& specular = factors.specular;
    MetallicRoughnessMaps& maps = converted_[{
        diffuse, gloss, {color.r, color.g, color.b, color.a, specular.r, specular.g, specular.b, factors.glossiness}}];
    if (maps.color) return maps;
    glm::ivec2 size(1);
    for (const Image* const image : {diffuse, gloss}) {
      if (image != nullptr) size = glm::max(size, {image->width, image->height});
    }
    count_derived(std::int64_t{2} * size.x * size.y);
    return maps = to_metallic_roughness(factors, diffuse, gloss, size);
  }

  void count_derived(std::int64_t texels) {
    derived_texels_ += texels;
    if (derived_texels_ > max_texels)
      throw Error(
          "the maps that its materials need made from its pictures are past the limit of 16,384² pixels in all");
  }

  const Document& document_;
  std::map<int, std::shared_ptr<const Image>> images_;  ///< Each is decoded on first use.
  std::int64_t texels_ = 0;
  std::map<std::tuple<const Image*, const Image*, std::array<float, 8>>, MetallicRoughnessMaps> converted_;
  std::map<const Image*, std::set<MipmapRule>> cut_outs_;
  std::int64_t derived_texels_ = 0;
};

}  // namespace

std::vector<ImportedMaterial> read_materials(const Document& document) {
  MaterialReader reader(document);
  std::vector<ImportedMaterial> materials;
  materials.reserve(document.materials.size() + 1);
  for (const tinygltf::Material& material : document.materials) materials.push_back(reader.read(material));
  // glTF's own default is a rough white metal, which is darker and duller than what people expect of a bare mesh.
  materials.push_back({.material = {.color = {0.6F, 0.6F, 0.6F, 1.0F}, .double_sided = true}});
  return materials;
}

}  // namespace stillpoint::engine::gltf

#include <cmath>
#include <cstring>
#include <map>
#include <span>

#include <fmt/core.h>
#include <stb_image.h>

#include "assets/gltf_document.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::gltf {
namespace {

constexpr int max_image_side = 16384;
/// Of all a model's images, which a small file can inflate to any number.
constexpr std::int64_t max_texels = std::int64_t{1} << 28;

class Textures {
 public:
  explicit Textures(const tinygltf::Model& document) : document_(document) {}

  Texture at(int index) {
    if (index < 0 || document_.textures[index].source < 0) return {};
    const tinygltf::Texture& texture = document_.textures[index];
    std::shared_ptr<const Image>& image = images_[texture.source];
    if (!image) image = std::make_shared<Image>(decode(texture.source));
    if (texture.sampler < 0) return {image};
    const tinygltf::Sampler& sampler = document_.samplers[texture.sampler];
    return {
        image, {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)}, sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST};
  }

 private:
  static Texture::Wrap wrap_of(int code) {
    if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Texture::Wrap::clamp;
    return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Texture::Wrap::mirror : Texture::Wrap::repeat;
  }

  Image decode(int index) {
    const tinygltf::Image& stored = document_.images[index];
    std::span<const unsigned char> bytes = stored.image;
    if (stored.bufferView >= 0) {
      const tinygltf::BufferView& view = document_.bufferViews[stored.bufferView];
      bytes = std::span(document_.buffers[view.buffer].data).subspan(view.byteOffset, view.byteLength);
    }
    const std::string name = stored.uri.empty() ? fmt::format("image {}", index) : fmt::format("'{:.200}'", stored.uri);
    const auto size = static_cast<int>(bytes.size());
    // stb reads other formats too, less carefully.
    const bool known = size > 2 && ((bytes[0] == 0x89 && bytes[1] == 'P') || (bytes[0] == 0xFF && bytes[1] == 0xD8));
    Image image;
    if (!known || stbi_info_from_memory(bytes.data(), size, &image.width, &image.height, nullptr) == 0)
      throw Error(name + " is no PNG or JPEG picture");
    texels_ += std::int64_t{image.width} * image.height;
    if (std::max(image.width, image.height) > max_image_side || texels_ > max_texels)
      throw Error(name + " is past the limit of 16,384 pixels a side, or of one such picture in all");
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(bytes.data(), size, &image.width, &image.height, nullptr, 4), stbi_image_free);
    if (!pixels) throw Error(name + " is damaged or cut short");
    image.texels.resize(static_cast<std::size_t>(image.width) * image.height);
    std::memcpy(static_cast<void*>(image.texels.data()), pixels.get(), image.texels.size() * sizeof(Texel));
    return image;
  }

  const tinygltf::Model& document_;
  std::map<int, std::shared_ptr<const Image>> images_;
  std::int64_t texels_ = 0;
};

float share(double value) { return static_cast<float>(glm::clamp(value, 0.0, 1.0)); }

/// A number of an extension's: `key`, or that list's member.
double setting(const tinygltf::ExtensionMap& extensions, const char* extension, const char* key, int member,
               double fallback) {
  const auto found = extensions.find(extension);
  if (found == extensions.end() || !found->second.Has(key)) return fallback;
  const tinygltf::Value& whole = found->second.Get(key);
  const tinygltf::Value& value = whole.IsArray() ? whole.Get(member) : whole;
  return value.IsNumber() ? glm::clamp(value.GetNumberAsDouble(), -1e6, 1e6) : fallback;
}

template <class Use>
void take_coordinates(const Use& use, Finish& finish) {
  if (use.index < 0) return;
  const auto number = [&](const char* key, int member, double fallback) {
    return setting(use.extensions, "KHR_texture_transform", key, member, fallback);
  };
  const double angle = number("rotation", 0, 0.0);
  finish.uv_set = static_cast<int>(number("texCoord", 0, use.texCoord));
  finish.uv_transform = {glm::dvec3(std::cos(angle), -std::sin(angle), 0.0) * number("scale", 0, 1.0),
                         glm::dvec3(std::sin(angle), std::cos(angle), 0.0) * number("scale", 1, 1.0),
                         {number("offset", 0, 0.0), number("offset", 1, 0.0), 1.0}};
}

Finish read_finish(const tinygltf::Material& source, Textures& textures) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  Finish finish;
  Material& material = finish.material;
  for (int k = 0; k < 4 && k < std::ssize(pbr.baseColorFactor); ++k) material.color[k] = share(pbr.baseColorFactor[k]);
  const double strength = setting(source.extensions, "KHR_materials_emissive_strength", "emissiveStrength", 0, 1.0);
  for (int k = 0; k < 3 && k < std::ssize(source.emissiveFactor); ++k)
    material.emissive[k] = share(source.emissiveFactor[k] * strength);
  material.metallic = share(pbr.metallicFactor);
  material.roughness = share(pbr.roughnessFactor);
  material.normal_scale = static_cast<float>(glm::clamp(source.normalTexture.scale, -100.0, 100.0));
  material.alpha = source.alphaMode == "MASK"    ? Material::Alpha::mask
                   : source.alphaMode == "BLEND" ? Material::Alpha::blend
                                                 : Material::Alpha::opaque;
  material.cutoff = share(source.alphaCutoff);
  material.double_sided = source.doubleSided;
  material.textures = {textures.at(pbr.baseColorTexture.index), textures.at(source.normalTexture.index),
                       textures.at(pbr.metallicRoughnessTexture.index), textures.at(source.occlusionTexture.index),
                       textures.at(source.emissiveTexture.index)};
  if (source.extensions.contains("KHR_materials_unlit")) {
    material.emissive = material.color;
    material.textures[Material::emissive_map] = material.textures[Material::color_map];
  }

  // A vertex has one pair of coordinates, and the color's go before all others.
  take_coordinates(source.emissiveTexture, finish);
  take_coordinates(pbr.metallicRoughnessTexture, finish);
  take_coordinates(source.normalTexture, finish);
  take_coordinates(pbr.baseColorTexture, finish);
  if (source.occlusionTexture.texCoord != finish.uv_set) material.textures[Material::occlusion_map] = {};
  return finish;
}

}  // namespace

std::vector<Finish> read_finishes(const tinygltf::Model& document) {
  Textures textures(document);
  std::vector<Finish> finishes;
  finishes.reserve(document.materials.size() + 1);
  for (const tinygltf::Material& material : document.materials) finishes.push_back(read_finish(material, textures));
  // glTF's own default is a rough white metal, which is darker and duller than what people expect of a bare mesh.
  finishes.push_back({.material = {.color = {0.6F, 0.6F, 0.6F, 1.0F}, .double_sided = true}});
  return finishes;
}

}  // namespace stillpoint::engine::gltf

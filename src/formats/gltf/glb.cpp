#include "formats/gltf/glb.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <stb_image_write.h>
#include <tiny_gltf.h>

#include "formats/images/png.h"

namespace stillpoint::engine {
namespace {

constexpr int jpeg_quality = 90;

template <class Vector>
Vector y_up(const Vector& v) {
  return {v.x, v.z, -v.y};
}

/// Encodes an image as PNG if `alpha` must be kept, and otherwise as JPEG.
std::string encode_image(const Image& image, bool alpha) {
  std::ostringstream bytes;
  if (alpha) {
    write_png_rows(image.width, image.height, PngPixel::rgba, bytes,
                   [&](int y) { return &image.texels[y * image.width]; });
  } else {
    const auto write = [](void* to, void* from, int count) {
      static_cast<std::ostream*>(to)->write(static_cast<char*>(from), count);
    };
    stbi_write_jpg_to_func(write, static_cast<std::ostream*>(&bytes), image.width, image.height, 4, image.texels.data(),
                           jpeg_quality);
  }
  return std::move(bytes).str();
}

/// Appends primitives to a tinygltf model, together with their accessors, materials and images. All data goes into one
/// buffer.
class GlbBuilder {
 public:
  tinygltf::Model model;

  GlbBuilder() { model.buffers.emplace_back(); }

  tinygltf::Primitive add(const ModelPart& part) {
    const auto attribute = [&](int type, const auto& value_of) {
      std::vector<decltype(value_of(ModelVertex()))> values(part.vertices.size());
      std::ranges::transform(part.vertices, values.begin(), value_of);
      return add_accessor(values, type, TINYGLTF_COMPONENT_TYPE_FLOAT);
    };
    tinygltf::Primitive primitive;
    Aabb<glm::vec3> bounds;
    primitive.attributes["POSITION"] = attribute(TINYGLTF_TYPE_VEC3, [&](const ModelVertex& vertex) {
      bounds.include(y_up(vertex.position));
      return y_up(vertex.position);
    });
    model.accessors.back().minValues = {bounds.low.x, bounds.low.y, bounds.low.z};
    model.accessors.back().maxValues = {bounds.high.x, bounds.high.y, bounds.high.z};
    primitive.attributes["NORMAL"] =
        attribute(TINYGLTF_TYPE_VEC3, [](const ModelVertex& vertex) { return y_up(glm::normalize(vertex.normal)); });
    if (part.material.textures[Material::color_map].image)
      primitive.attributes["TEXCOORD_0"] =
          attribute(TINYGLTF_TYPE_VEC2, [](const ModelVertex& vertex) { return vertex.uv; });
    if (std::ranges::any_of(part.vertices, [](const ModelVertex& vertex) { return vertex.color != glm::vec4(1.0F); })) {
      primitive.attributes["COLOR_0"] = attribute(TINYGLTF_TYPE_VEC3, [](const ModelVertex& vertex) {
        return glm::clamp(glm::vec3(vertex.color), 0.0F, 1.0F);
      });
    }
    const std::vector<std::uint32_t>& indices = part.levels.front();
    // glTF reserves the 16-bit index 65535, so 16 bits can address at most 65535 vertices.
    primitive.indices = part.vertices.size() <= 65535
                            ? add_accessor(std::vector<std::uint16_t>(indices.begin(), indices.end()),
                                           TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT)
                            : add_accessor(indices, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = add(part.material);
    return primitive;
  }

 private:
  int add_view(const void* bytes, std::size_t count, int target) {
    std::vector<unsigned char>& data = model.buffers.front().data;
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = count;
    view.target = target;
    data.insert(data.end(), static_cast<const unsigned char*>(bytes), static_cast<const unsigned char*>(bytes) + count);
    data.resize((data.size() + 3) / 4 * 4);
    return static_cast<int>(model.bufferViews.size()) - 1;
  }

  template <class Element>
  int add_accessor(const std::vector<Element>& elements, int type, int component) {
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView =
        add_view(elements.data(), elements.size() * sizeof(Element),
                 type == TINYGLTF_TYPE_SCALAR ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER);
    accessor.count = elements.size();
    accessor.componentType = component;
    accessor.type = type;
    return static_cast<int>(model.accessors.size()) - 1;
  }

  int add(const Material& material) {
    const bool masked = material.alpha != Material::Alpha::opaque;
    tinygltf::Material& output = model.materials.emplace_back();
    const glm::vec4 color = glm::min(material.color, 1.0F);
    output.pbrMetallicRoughness.baseColorFactor = {color.r, color.g, color.b, color.a};
    output.pbrMetallicRoughness.metallicFactor = 0.0;
    output.alphaMode = masked ? "MASK" : "OPAQUE";
    output.alphaCutoff = material.cutoff;
    output.doubleSided = material.double_sided || material.foliage;
    if (const Texture& texture = material.textures[Material::color_map]; texture.image) {
      const auto index = static_cast<int>(model.textures.size());
      output.pbrMetallicRoughness.baseColorTexture.index = index;
      tinygltf::Texture& entry = model.textures.emplace_back();
      entry.source = entry.sampler = index;
      constexpr std::array wraps{TINYGLTF_TEXTURE_WRAP_REPEAT, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE,
                                 TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT};
      tinygltf::Sampler& sampler = model.samplers.emplace_back();
      sampler.wrapS = wraps.at(static_cast<int>(texture.wrap[0]));
      sampler.wrapT = wraps.at(static_cast<int>(texture.wrap[1]));
      const std::string bytes = encode_image(*texture.image, masked);
      tinygltf::Image& image = model.images.emplace_back();
      image.mimeType = masked ? "image/png" : "image/jpeg";
      image.bufferView = add_view(bytes.data(), bytes.size(), 0);
    }
    return static_cast<int>(model.materials.size()) - 1;
  }
};

}  // namespace

glm::vec4 linear_color(const glm::vec3& color) {
  const auto linear = [](float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  };
  return {linear(color.r), linear(color.g), linear(color.b), 1.0F};
}

void write_glb(const GlbScene& scene, std::ostream& stream) {
  GlbBuilder builder;
  tinygltf::Model& model = builder.model;
  model.asset.version = "2.0";
  model.asset.generator = "Stillpoint";
  tinygltf::Value::Object extras;
  for (const auto& [key, value] : scene.extras) extras[key] = tinygltf::Value(value);
  if (!extras.empty()) model.asset.extras = tinygltf::Value(extras);
  for (const std::vector<ModelPart>& parts : scene.meshes) {
    tinygltf::Mesh& mesh = model.meshes.emplace_back();
    for (const ModelPart& part : parts) {
      if (!part.levels.front().empty()) mesh.primitives.push_back(builder.add(part));
    }
  }
  model.defaultScene = 0;
  model.scenes.emplace_back();
  for (const auto& [name, mesh, translation, rotation, scale] : scene.nodes) {
    model.scenes.front().nodes.push_back(static_cast<int>(model.nodes.size()));
    tinygltf::Node& node = model.nodes.emplace_back();
    node.name = name;
    node.mesh = mesh;
    node.translation = {translation.x, translation.z, -translation.y};
    if (rotation != no_rotation) node.rotation = {rotation.x, rotation.z, -rotation.y, rotation.w};
    if (scale != glm::dvec3(1.0)) node.scale = {scale.x, scale.z, scale.y};
  }
  tinygltf::TinyGLTF writer;
  writer.SetImageWriter(nullptr, nullptr);
  if (!writer.WriteGltfSceneToStream(&model, stream, false, true))
    throw std::runtime_error("could not encode a glTF file");
}

}  // namespace stillpoint::engine

#include <cmath>

#include <tiny_gltf.h>

#include "assets/mesh_files.h"
#include "assets/output_file.h"

namespace stillpoint::engine {
namespace {

glm::dvec3 y_up(const glm::dvec3& v) { return {v.x, v.z, -v.y}; }

float linear_from_srgb(std::uint8_t code) {
  const float value = static_cast<float>(code) / 255.0F;
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

/// Vectors of three floats are vertex attributes, and anything else is indices.
template <class Element>
int add_accessor(tinygltf::Model& model, const std::vector<Element>& elements) {
  constexpr bool attribute = std::is_same_v<Element, glm::vec3>;
  std::vector<unsigned char>& data = model.buffers.front().data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = elements.size() * sizeof(Element);
  view.target = attribute ? TINYGLTF_TARGET_ARRAY_BUFFER : TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
  const auto* bytes = reinterpret_cast<const unsigned char*>(elements.data());
  data.insert(data.end(), bytes, bytes + view.byteLength);

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.count = elements.size();
  accessor.componentType = attribute ? TINYGLTF_COMPONENT_TYPE_FLOAT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.type = attribute ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_SCALAR;
  return accessor.bufferView;
}

}  // namespace

void write_glb(const WeldedMesh& mesh, const Position& origin, const std::filesystem::path& path) {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec3> colors;
  glm::vec3 low(HUGE_VALF);
  glm::vec3 high(-HUGE_VALF);
  for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
    positions.emplace_back(y_up(mesh.positions[k] - origin));
    normals.emplace_back(y_up(mesh.normals[k]));
    const Texel& color = mesh.colors[k];
    colors.emplace_back(linear_from_srgb(color.r), linear_from_srgb(color.g), linear_from_srgb(color.b));
    low = glm::min(low, positions.back());
    high = glm::max(high, positions.back());
  }

  tinygltf::Model model;
  model.asset.version = "2.0";
  model.asset.generator = "Stillpoint";
  model.buffers.emplace_back();
  tinygltf::Primitive& primitive = model.meshes.emplace_back().primitives.emplace_back();
  primitive.attributes["POSITION"] = add_accessor(model, positions);
  model.accessors.back().minValues = {low.x, low.y, low.z};
  model.accessors.back().maxValues = {high.x, high.y, high.z};
  primitive.attributes["NORMAL"] = add_accessor(model, normals);
  primitive.attributes["COLOR_0"] = add_accessor(model, colors);
  primitive.indices = add_accessor(model, mesh.indices);
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.material = 0;
  model.materials.emplace_back().pbrMetallicRoughness.metallicFactor = 0.0;

  tinygltf::Node& node = model.nodes.emplace_back();
  const glm::dvec3 translation = y_up(origin - Position{});
  node.name = "terrain";
  node.mesh = 0;
  node.translation = {translation.x, translation.y, translation.z};
  model.scenes.emplace_back().nodes = {0};
  model.defaultScene = 0;

  OutputFile file(path);
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, file.stream(), false, true)) {
    throw std::runtime_error("could not encode " + path.string());
  }
  file.commit();
}

}  // namespace stillpoint::engine

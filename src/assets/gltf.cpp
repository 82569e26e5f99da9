// A glTF scene as one model: its nodes' transforms are applied, and its triangles gathered by material.

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>
#include <glm/mat4x4.hpp>

#include "assets/gltf_document.h"
#include "files/text_input.h"
#include "space/rotation.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

/// Many nodes may show one mesh, so a small file can make any number.
constexpr std::size_t max_vertices = std::size_t{1} << 24;
constexpr std::size_t max_triangles = std::size_t{1} << 24;
constexpr double max_reach = 1e9;

glm::dmat4 transform_of(const tinygltf::Node& node) {
  const auto numbers = [](const std::vector<double>& given, const std::vector<double>& fallback) {
    if (!given.empty() && given.size() != fallback.size())
      throw Error("a node's transform has a list of a wrong length");
    return given.empty() ? fallback : given;
  };
  glm::dmat4 transform(1.0);
  if (!node.matrix.empty()) {
    const std::vector<double> matrix = numbers(node.matrix, std::vector<double>(16));
    for (int k = 0; k < 16; ++k) transform[k / 4][k % 4] = matrix[k];
    return transform;
  }
  const std::vector<double> move = numbers(node.translation, {0, 0, 0});
  const std::vector<double> turn = numbers(node.rotation, {0, 0, 0, 1});
  const std::vector<double> scale = numbers(node.scale, {1, 1, 1});
  transform = glm::mat4_cast(glm::normalize(glm::dquat(turn[3], turn[0], turn[1], turn[2])));
  for (int axis = 0; axis < 3; ++axis) transform[axis] *= scale[axis];
  transform[3] = {move[0], move[1], move[2], 1.0};
  return transform;
}

/// Strips and fans as lists.
std::vector<std::uint32_t> triangles_of(const tinygltf::Model& document, const tinygltf::Primitive& primitive,
                                        std::size_t vertices) {
  std::vector<std::uint32_t> order;
  if (primitive.indices < 0) {
    order.resize(vertices);
    std::iota(order.begin(), order.end(), 0);
  } else {
    for (const glm::dvec4& index : gltf::read_accessor(document, primitive.indices, 1, 1)) {
      if (index.x < 0.0 || index.x >= static_cast<double>(vertices))
        throw Error(fmt::format("a triangle names vertex {}, and its mesh has {}", index.x, vertices));
      order.push_back(static_cast<std::uint32_t>(index.x));
    }
  }
  if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
    order.resize(order.size() / 3 * 3);
    return order;
  }
  std::vector<std::uint32_t> list;
  for (std::size_t k = 0; k + 2 < order.size(); ++k) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      list.insert(list.end(), {order[k + 1], order[k + 2], order[0]});
    } else {
      list.insert(list.end(), {order[k], order[k + 1 + k % 2], order[k + 2 - k % 2]});
    }
  }
  return list;
}

glm::vec3 unit(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0.0 && length < HUGE_VAL ? vector / length : glm::dvec3(0.0, 0.0, 1.0);
}

/// Gives each triangle vertices of its own, with its normal.
void facet(std::vector<ModelVertex>& vertices, std::vector<std::uint32_t>& indices) {
  std::vector<ModelVertex> corners;
  corners.reserve(indices.size());
  for (const std::uint32_t index : indices) corners.push_back(vertices[index]);
  for (std::size_t k = 0; k < corners.size(); k += 3) {
    const glm::dvec3 first = corners[k].position;
    corners[k].normal = corners[k + 1].normal = corners[k + 2].normal =
        unit(glm::cross(glm::dvec3(corners[k + 1].position) - first, glm::dvec3(corners[k + 2].position) - first));
  }
  vertices = std::move(corners);
  std::iota(indices.begin(), indices.end(), 0);
}

class Gatherer {
 public:
  explicit Gatherer(const tinygltf::Model& document) : document_(document), finishes_(gltf::read_finishes(document)) {}

  Model gather() {
    // glTF has y up, and faces z with x to its left.
    const glm::dmat4 object_from_gltf(glm::dmat3({-1, 0, 0}, {0, 0, 1}, {0, 1, 0}));
    std::vector<std::pair<int, glm::dmat4>> open;
    for (const int root : roots()) open.emplace_back(root, object_from_gltf);
    std::vector<bool> seen(document_.nodes.size());
    while (!open.empty()) {
      const auto [index, above] = open.back();
      open.pop_back();
      if (seen[index]) throw Error(fmt::format("node {} has two parents, or is its own ancestor", index));
      seen[index] = true;
      const tinygltf::Node& node = document_.nodes[index];
      const glm::dmat4 transform = above * transform_of(node);
      for (const int child : node.children) open.emplace_back(child, transform);
      if (node.mesh < 0) continue;
      // A skin's joints place it, and not its node.
      for (const tinygltf::Primitive& primitive : document_.meshes[node.mesh].primitives)
        add(primitive, node.skin < 0 ? transform : object_from_gltf);
    }
    Model model;
    for (auto& [material, part] : parts_) model.parts.push_back(std::move(part));
    if (model.parts.empty()) throw Error("its scene has no triangles");
    return model;
  }

 private:
  [[nodiscard]] std::vector<int> roots() const {
    if (!document_.scenes.empty()) return document_.scenes[std::max(document_.defaultScene, 0)].nodes;
    std::vector<int> roots(document_.nodes.size());
    std::iota(roots.begin(), roots.end(), 0);
    for (const tinygltf::Node& node : document_.nodes) {
      for (const int child : node.children) roots[child] = -1;
    }
    std::erase(roots, -1);
    return roots;
  }

  void count(std::size_t vertices, std::size_t triangles) {
    vertices_ += vertices;
    triangles_ += triangles;
    if (vertices_ > max_vertices || triangles_ > max_triangles)
      throw Error("it is past the limit of 16,777,216 vertices, and as many triangles");
  }

  [[nodiscard]] std::vector<ModelVertex> vertices_of(const tinygltf::Primitive& primitive, const gltf::Finish& finish,
                                                     const glm::dmat4& transform) const {
    std::vector<ModelVertex> vertices(document_.accessors[primitive.attributes.at("POSITION")].count);
    const auto each = [&](const std::string& name, int least, int most, const auto& set) {
      const auto found = primitive.attributes.find(name);
      if (found == primitive.attributes.end()) return;
      if (document_.accessors[found->second].count != vertices.size())
        throw Error(fmt::format("a mesh has not as many of {} as of POSITION", name));
      const std::vector<glm::dvec4> values = gltf::read_accessor(document_, found->second, least, most);
      for (std::size_t k = 0; k < values.size(); ++k) set(vertices[k], values[k]);
    };
    each("POSITION", 3, 3, [&](ModelVertex& vertex, const glm::dvec4& value) {
      const glm::dvec3 position = transform * value;
      if (!(glm::length(position) < max_reach)) throw Error("a vertex is over 1,000,000 km from its origin");
      vertex.position = position;
    });
    const glm::dmat3 for_normals = glm::transpose(glm::inverse(glm::dmat3(transform)));
    each("NORMAL", 3, 3,
         [&](ModelVertex& vertex, const glm::dvec4& value) { vertex.normal = unit(for_normals * glm::dvec3(value)); });
    each(fmt::format("TEXCOORD_{}", finish.uv_set), 2, 2, [&](ModelVertex& vertex, const glm::dvec4& value) {
      vertex.uv = glm::clamp(finish.uv_transform * glm::dvec3(value.x, value.y, 1.0), -1e9, 1e9);
    });
    each("COLOR_0", 3, 4,
         [](ModelVertex& vertex, const glm::dvec4& value) { vertex.color = glm::clamp(value, 0.0, 1.0); });
    return vertices;
  }

  void add(const tinygltf::Primitive& primitive, const glm::dmat4& transform) {
    const auto positions = primitive.attributes.find("POSITION");
    if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) throw Error("a mesh has an unknown mode");
    // One with nothing to draw counts too, or a file could ask for any amount of work.
    count(1, 0);
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || positions == primitive.attributes.end()) return;
    count(document_.accessors[positions->second].count, 0);
    const gltf::Finish& finish = primitive.material < 0 ? finishes_.back() : finishes_[primitive.material];
    std::vector<ModelVertex> vertices = vertices_of(primitive, finish, transform);
    std::vector<std::uint32_t> indices = triangles_of(document_, primitive, vertices.size());
    const bool faceted = !primitive.attributes.contains("NORMAL");
    count(faceted ? indices.size() : 0, indices.size() / 3);
    if (indices.empty()) return;
    if (glm::determinant(glm::dmat3(transform)) < 0.0) std::ranges::reverse(indices);
    if (faceted) facet(vertices, indices);

    ModelPart& part = parts_.try_emplace(primitive.material, ModelPart{finish.material, {}, {{}}}).first->second;
    for (const std::uint32_t index : indices) part.levels.front().push_back(index + part.vertices.size());
    part.vertices.insert(part.vertices.end(), vertices.begin(), vertices.end());
  }

  const tinygltf::Model& document_;
  std::vector<gltf::Finish> finishes_;
  std::map<int, ModelPart> parts_;
  std::size_t vertices_ = 0;
  std::size_t triangles_ = 0;
};

}  // namespace

std::string read_model_file(const std::filesystem::path& path) {
  std::error_code error;
  // A device or a pipe has no end.
  if (std::filesystem::is_other(path, error)) throw Error(fmt::format("'{}' is no ordinary file", path.string()));
  std::ifstream stream = open_input(path);
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (size > max_model_bytes) throw Error(fmt::format("'{}' is past the limit of 256 MiB", path.string()));
  std::string bytes(size, '\0');
  bytes.resize(stream.read(bytes.data(), static_cast<std::streamsize>(size)).gcount());
  return bytes;
}

Model read_gltf(const std::filesystem::path& path, const ReadFile& read_file) {
  std::string bytes = read_file(path);
  try {
    Model model = Gatherer(gltf::parse(std::move(bytes), path.parent_path(), read_file)).gather();
    model.find_bounds();
    model.add_levels();
    return model;
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use the model '{}': {}. Copy it whole, or export it again as plain glTF 2.0",
                            path.string(), error.what()));
  }
}

}  // namespace stillpoint::engine

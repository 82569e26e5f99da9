#include "formats/gltf/gltf_mesh.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "base/errors.h"

namespace stillpoint::engine::gltf {
namespace {

/// Each set holds four joints. Exporters write one set, and rarely two.
constexpr int max_joint_sets = 8;

/// Returns a primitive's indices as a triangle list, converting strips and fans.
std::vector<std::uint32_t> read_triangle_list(AccessorReader& accessors, const tinygltf::Primitive& primitive,
                                              std::size_t vertices) {
  std::vector<std::uint32_t> order;
  if (primitive.indices < 0) {
    order.resize(vertices);
    std::iota(order.begin(), order.end(), 0);
  } else {
    for (const glm::dvec4& index : accessors.read(primitive.indices, 1, 1)) {
      if (index.x < 0.0 || index.x >= static_cast<double>(vertices))
        throw_error("a triangle names vertex {}, and its mesh has {}", index.x, vertices);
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

/// Reads an attribute of a primitive or of a morph target. The result is empty if there is no attribute of that name.
std::vector<glm::dvec4> read_attribute(const Document& document, AccessorReader& accessors,
                                       const std::map<std::string, int>& attributes, const std::string& name,
                                       std::size_t vertices, int min_components, int max_components) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  if (document.accessors[found->second].count != vertices)
    throw_error("a mesh has not as many of {} as of POSITION", name);
  return accessors.read(found->second, min_components, max_components);
}

std::size_t vertex_count(const Document& document, const tinygltf::Primitive& primitive) {
  return document.accessors[primitive.attributes.at("POSITION")].count;
}

}  // namespace

Primitive read_primitive(const Document& document, AccessorReader& accessors, const tinygltf::Primitive& primitive,
                         const std::vector<int>& uv_sets, const std::vector<double>& morph_weights) {
  std::vector<ModelVertex> vertices(vertex_count(document, primitive));
  const auto each = [&](const std::string& name, int min_components, int max_components, const auto& set) {
    std::vector<glm::dvec4> values = read_attribute(document, accessors, primitive.attributes, name, vertices.size(),
                                                    min_components, max_components);
    for (std::size_t target = 0; target < std::min(primitive.targets.size(), morph_weights.size()); ++target) {
      const std::map<std::string, int>& attributes = primitive.targets[target];
      if (values.empty() || morph_weights[target] == 0.0 || !attributes.contains(name)) continue;
      glm::dvec4 weight(std::clamp(morph_weights[target], -1e6, 1e6));
      // A missing fourth component is read as 1, which must not be added as a displacement.
      if (document.accessors[attributes.at(name)].type != TINYGLTF_TYPE_VEC4) weight.w = 0.0;
      const std::vector<glm::dvec4> displacements =
          read_attribute(document, accessors, attributes, name, vertices.size(), min_components, max_components);
      for (std::size_t k = 0; k < values.size(); ++k) values[k] += weight * displacements[k];
    }
    for (std::size_t k = 0; k < values.size(); ++k) set(vertices[k], glm::vec4(glm::clamp(values[k], -1e30, 1e30)));
  };
  each("POSITION", 3, 3, [](ModelVertex& vertex, const glm::vec4& value) { vertex.position = value; });
  each("NORMAL", 3, 3, [](ModelVertex& vertex, const glm::vec4& value) { vertex.normal = value; });
  for (std::size_t k = 0; k < uv_sets.size(); ++k) {
    each(fmt::format("TEXCOORD_{}", uv_sets[k]), 2, 2, [&](ModelVertex& vertex, const glm::vec4& value) {
      (k == 0 ? vertex.uv : vertex.second_uv) = glm::clamp(value, -1e9F, 1e9F);
    });
  }
  each("COLOR_0", 3, 4,
       [](ModelVertex& vertex, const glm::vec4& value) { vertex.color = glm::clamp(value, 0.0F, 1.0F); });
  std::vector<std::uint32_t> indices = read_triangle_list(accessors, primitive, vertices.size());
  return {std::move(vertices), std::move(indices)};
}

Skinning::Skinning(const Document& document, AccessorReader& accessors, const tinygltf::Primitive& primitive,
                   const std::vector<glm::dmat4>& joint_matrices)
    : joint_matrices_(joint_matrices) {
  const std::size_t vertices = vertex_count(document, primitive);
  for (int set = 0; !joint_matrices.empty(); ++set) {
    const auto read = [&](const char* name) {
      return read_attribute(document, accessors, primitive.attributes, fmt::format("{}_{}", name, set), vertices, 4, 4);
    };
    const std::vector<glm::dvec4> joints = read("JOINTS");
    const std::vector<glm::dvec4> weights = read("WEIGHTS");
    if (joints.empty() || weights.empty()) break;
    if (set == max_joint_sets) throw Error("a mesh is past the limit of 32 joints a vertex");
    std::vector<Influences>& influences = sets_.emplace_back(vertices);
    for (std::size_t k = 0; k < vertices; ++k) {
      for (int part = 0; part < 4; ++part) {
        // A joint with no weight is padding, whatever its number.
        if (weights[k][part] <= 0.0) continue;
        const double joint = joints[k][part];
        if (joint < 0.0 || joint > UINT16_MAX || joint >= static_cast<double>(joint_matrices.size()))
          throw_error("a vertex names joint {}, and its skin has {}", joint, joint_matrices.size());
        influences[k].joints[part] = static_cast<std::uint16_t>(joint);
        influences[k].weights[part] = static_cast<float>(weights[k][part]);
      }
    }
  }
}

std::optional<glm::dmat4> Skinning::transform(std::size_t vertex) const {
  if (sets_.empty()) return std::nullopt;
  glm::dmat4 sum(0.0);
  double total = 0.0;
  for (const std::vector<Influences>& set : sets_) {
    for (int part = 0; part < 4; ++part) {
      const double weight = set[vertex].weights[part];
      if (weight > 0.0) sum += joint_matrices_[set[vertex].joints[part]] * weight;
      total += weight;
    }
  }
  // Weights that were rounded to bytes do not add up to 1.
  return total > 0.0 ? std::optional(sum / total) : std::nullopt;
}

}  // namespace stillpoint::engine::gltf

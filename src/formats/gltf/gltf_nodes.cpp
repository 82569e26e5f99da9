#include "formats/gltf/gltf_nodes.h"

#include <glm/gtc/type_ptr.hpp>

#include "base/errors.h"
#include "base/space/rotation.h"

namespace stillpoint::engine::gltf {
namespace {

constexpr glm::dvec4 no_translation{0.0};
constexpr glm::dvec4 identity_rotation{0.0, 0.0, 0.0, 1.0};
constexpr glm::dvec4 unit_scale{1.0};

/// Builds the matrix that scales, then rotates by the quaternion (x, y, z, w), then translates.
glm::dmat4 compose_trs(const glm::dvec4& translation, const glm::dvec4& rotation, const glm::dvec4& scale) {
  glm::dmat4 transform = glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
  for (int axis = 0; axis < 3; ++axis) transform[axis] *= scale[axis];
  transform[3] = {translation.x, translation.y, translation.z, 1.0};
  return transform;
}

glm::dmat4 parent_from_node(const tinygltf::Node& node) {
  const auto check_length = [](const std::vector<double>& given, std::size_t length) {
    if (!given.empty() && given.size() != length) throw Error("a node's transform has a list of a wrong length");
  };
  if (!node.matrix.empty()) {
    check_length(node.matrix, 16);
    return glm::make_mat4(node.matrix.data());
  }
  const auto numbers = [&](const std::vector<double>& given, std::size_t length, glm::dvec4 vector) {
    check_length(given, length);
    for (int k = 0; k < std::ssize(given); ++k) vector[k] = given[k];
    return vector;
  };
  return compose_trs(numbers(node.translation, 3, no_translation), numbers(node.rotation, 4, identity_rotation),
                     numbers(node.scale, 3, unit_scale));
}

/// Returns the accessor of an EXT_mesh_gpu_instancing attribute, or -1 if the node has none of that name.
int instance_accessor(const tinygltf::Node& node, const char* name) {
  return index_in(member_of(member_of(extension_of(node.extensions, "EXT_mesh_gpu_instancing"), "attributes"), name));
}

}  // namespace

glm::dmat4 Instances::transform(std::size_t instance) const {
  return compose_trs(translations.empty() ? no_translation : translations[instance],
                     rotations.empty() ? identity_rotation : rotations[instance],
                     scales.empty() ? unit_scale : scales[instance]);
}

glm::vec4 Instances::color(std::size_t instance) const {
  return colors.empty() ? glm::dvec4(1.0) : glm::clamp(colors[instance], 0.0, 1.0);
}

Nodes::Nodes(const Document& document, AccessorReader& accessors)
    : document_(document), accessors_(accessors), transforms_(document.nodes.size(), glm::dmat4(1.0)) {
  const std::size_t count = document.nodes.size();
  std::vector<bool> is_child(count);
  for (const tinygltf::Node& node : document.nodes) {
    for (const int child : node.children) is_child[child] = true;
  }
  std::vector<int> parentless;
  for (std::size_t index = 0; index < count; ++index) {
    if (!is_child[index]) parentless.push_back(static_cast<int>(index));
  }

  // In glTF, y is up, a model faces +z, and +x is to its left.
  const glm::dmat4 object_from_gltf(glm::dmat3({-1, 0, 0}, {0, 0, 1}, {0, 1, 0}));
  std::vector<bool> placed(count);
  const auto place_trees = [&](const std::vector<int>& roots, bool in_scene) {
    // Each entry is a node, the transform of its parent, and whether its parent is visible.
    std::vector<std::tuple<int, const glm::dmat4*, bool>> open;
    open.reserve(roots.size());
    for (const int root : roots) open.emplace_back(root, &object_from_gltf, in_scene);
    while (!open.empty()) {
      const auto [index, parent_transform, parent_visible] = open.back();
      open.pop_back();
      if (placed[index] && in_scene) throw_error("node {} has two parents, or is its own ancestor", index);
      if (placed[index]) continue;
      placed[index] = true;
      const tinygltf::Node& node = document.nodes[index];
      transforms_[index] = *parent_transform * parent_from_node(node);
      const tinygltf::Value& flag = member_of(extension_of(node.extensions, "KHR_node_visibility"), "visible");
      const bool visible = parent_visible && (!flag.IsBool() || flag.Get<bool>());
      if (visible) visible_.push_back(index);
      for (const int child : node.children) open.emplace_back(child, &transforms_[index], visible);
    }
  };
  place_trees(document.scenes.empty() ? parentless : document.scenes[std::max(document.defaultScene, 0)].nodes, true);
  // Some exporters leave a skeleton out of the scene.
  if (!document.skins.empty()) place_trees(parentless, false);
}

const std::vector<glm::dmat4>& Nodes::joint_matrices(int node) {
  const int index = document_.nodes[node].skin;
  const auto [found, is_new] = skins_.try_emplace(index);
  std::vector<glm::dmat4>& matrices = found->second;
  if (!is_new || index < 0) return matrices;
  const tinygltf::Skin& skin = document_.skins[index];
  matrices = skin.inverseBindMatrices < 0 ? std::vector(skin.joints.size(), glm::dmat4(1.0))
                                          : accessors_.read_matrices(skin.inverseBindMatrices);
  if (matrices.size() < skin.joints.size()) throw_error("skin {} has fewer inverse bind matrices than joints", index);
  matrices.resize(skin.joints.size());
  matrices.shrink_to_fit();
  for (std::size_t k = 0; k < matrices.size(); ++k) matrices[k] = transforms_[skin.joints[k]] * matrices[k];
  return matrices;
}

std::size_t Nodes::instance_count(int node) const {
  for (const char* const name : {"TRANSLATION", "ROTATION", "SCALE", "_COLOR_0"}) {
    if (const int accessor = instance_accessor(document_.nodes[node], name); accessor >= 0)
      return document_.accessors[accessor].count;
  }
  return 1;
}

Instances Nodes::instances(int node) {
  const auto read = [&](const char* name, int min_components, int max_components) -> std::vector<glm::dvec4> {
    const int accessor = instance_accessor(document_.nodes[node], name);
    if (accessor < 0) return {};
    if (document_.accessors[accessor].count != instance_count(node))
      throw_error("the instance attributes of node {} differ in length", node);
    return accessors_.read(accessor, min_components, max_components);
  };
  return {read("TRANSLATION", 3, 3), read("ROTATION", 4, 4), read("SCALE", 3, 3), read("_COLOR_0", 3, 4)};
}

}  // namespace stillpoint::engine::gltf

// Flattens a glTF scene into one `Model`. Meshes are posed and transformed, and their triangles are grouped by
// material.

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.h"
#include "base/spelling.h"
#include "base/text_input.h"
#include "formats/gltf/gltf_mesh.h"
#include "formats/gltf/gltf_nodes.h"
#include "formats/models/simplify.h"

namespace stillpoint::engine {
namespace {

/// Many nodes may refer to one mesh, so a small file could otherwise expand to any number of vertices and triangles.
constexpr std::size_t max_vertices = std::size_t{1} << 24;
constexpr std::size_t max_triangles = std::size_t{1} << 24;
constexpr double max_vertex_distance = 1e9;

constexpr std::size_t max_named_extensions = 32;

/// Normalizes a vector. A zero or infinite vector gives +z.
glm::vec3 normalize_or_up(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0.0 && length < HUGE_VAL ? vector / length : glm::dvec3(0.0, 0.0, 1.0);
}

/// Gives each triangle its own three vertices with the face normal, which glTF requires for a mesh that has no normals.
void make_flat_shaded(std::vector<ModelVertex>& vertices, std::vector<std::uint32_t>& indices) {
  std::vector<ModelVertex> corners;
  corners.reserve(indices.size());
  for (const std::uint32_t index : indices) corners.push_back(vertices[index]);
  for (std::size_t k = 0; k < corners.size(); k += 3) {
    const glm::dvec3 first = corners[k].position;
    corners[k].normal = corners[k + 1].normal = corners[k + 2].normal = normalize_or_up(
        glm::cross(glm::dvec3(corners[k + 1].position) - first, glm::dvec3(corners[k + 2].position) - first));
  }
  vertices = std::move(corners);
  std::iota(indices.begin(), indices.end(), 0);
}

/// Transforms vertex k by `transform_of(k)`. Where a transform mirrors a triangle, its winding is reversed so that its
/// front stays in front.
template <class TransformOf>
void transform_mesh(gltf::Primitive& mesh, const TransformOf& transform_of) {
  std::vector<bool> mirrored(mesh.vertices.size());
  for (std::size_t k = 0; k < mesh.vertices.size(); ++k) {
    ModelVertex& vertex = mesh.vertices[k];
    const glm::dmat4 transform = transform_of(k);
    const glm::dvec3 position = transform * glm::dvec4(vertex.position, 1.0);
    if (!(glm::length(position) < max_vertex_distance)) throw Error("a vertex is over 1,000,000 km from its origin");
    vertex.position = position;
    // Normals transform by the cofactor matrix, which is the inverse transpose times the determinant. Unlike the
    // inverse, it also exists for a transform that flattens the mesh.
    const glm::dmat3 axes(transform);
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    mirrored[k] = glm::dot(axes[0], cofactors[0]) < 0.0;
    vertex.normal = normalize_or_up(cofactors * glm::dvec3(mirrored[k] ? -vertex.normal : vertex.normal));
  }
  for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
    if (mirrored[mesh.indices[k]]) std::swap(mesh.indices[k], mesh.indices[k + 2]);
  }
}

/// Truncates a name from a file and replaces whatever is not printable ASCII, so that the name is safe in a message.
std::string printable_name(const std::string& name) {
  std::string shown(shortened(name));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return shown;
}

/// Walks the visible nodes of a document and appends their triangles to one `ModelPart` for each material.
class SceneFlattener {
 public:
  explicit SceneFlattener(const gltf::Document& document)
      : document_(document),
        accessors_(document),
        nodes_(document, accessors_),
        materials_(gltf::read_materials(document)) {}

  Model flatten() {
    for (const int index : nodes_.visible_nodes()) {
      const tinygltf::Node& node = document_.nodes[index];
      if (node.mesh < 0) continue;
      const tinygltf::Mesh& mesh = document_.meshes[node.mesh];
      for (const tinygltf::Primitive& primitive : mesh.primitives)
        add(primitive, index, node.weights.empty() ? mesh.weights : node.weights);
    }
    Model model;
    for (auto& [material, part] : parts_) model.parts.push_back(std::move(part));
    if (model.parts.empty()) throw Error("its scene has no triangles");
    const std::vector<std::string>& extensions = document_.ignored_extensions;
    for (std::size_t k = 0; k < std::min(extensions.size(), max_named_extensions); ++k)
      model.ignored.push_back("the extension " + printable_name(extensions[k]));
    if (extensions.size() > max_named_extensions)
      model.ignored.push_back(fmt::format("{} more extensions", extensions.size() - max_named_extensions));
    model.ignored.insert(model.ignored.end(), ignored_.begin(), ignored_.end());
    return model;
  }

 private:
  /// Adds to the model's totals, and throws if they pass the limits. It is called before the memory is allocated.
  void count(std::size_t vertices, std::size_t triangles) {
    vertices_ += vertices;
    triangles_ += triangles;
    if (vertices_ > max_vertices || triangles_ > max_triangles)
      throw Error("it is past the limit of 16,777,216 vertices, and as many triangles");
  }

  void add(const tinygltf::Primitive& primitive, int node, const std::vector<double>& morph_weights) {
    const auto positions = primitive.attributes.find("POSITION");
    if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) throw Error("a mesh has an unknown mode");
    // A primitive with nothing to draw counts too. Otherwise a file could cause unbounded work.
    count(1 + std::min(primitive.targets.size(), morph_weights.size()), 0);
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES) ignored_.emplace("points and lines");
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || positions == primitive.attributes.end()) return;
    const std::size_t copies = nodes_.instance_count(node);
    count(copies * document_.accessors[positions->second].count, 0);
    const gltf::ImportedMaterial& imported =
        primitive.material < 0 ? materials_.back() : materials_[primitive.material];
    if (imported.has_dropped_maps) ignored_.emplace("maps that take a material's third set of texture coordinates");
    gltf::Primitive mesh = gltf::read_primitive(document_, accessors_, primitive, imported.uv_sets, morph_weights);
    const bool flat_shaded = !primitive.attributes.contains("NORMAL");
    count(flat_shaded ? copies * mesh.indices.size() : 0, copies * (mesh.indices.size() / 3));
    if (mesh.indices.empty() || copies == 0) return;

    // glTF positions a skinned mesh by its joints, and ignores the transform of the mesh's own node.
    const std::vector<glm::dmat4>& joints = nodes_.joint_matrices(node);
    const gltf::Skinning skinning(document_, accessors_, primitive, joints);
    ModelPart& part = parts_.try_emplace(primitive.material, ModelPart{imported.material, {}, {{}}}).first->second;
    const gltf::Instances instances = nodes_.instances(node);
    const auto append = [&](gltf::Primitive copy, std::size_t instance) {
      const glm::dmat4 placement = nodes_.transform(node) * instances.transform(instance);
      transform_mesh(copy, [&](std::size_t vertex) { return skinning.transform(vertex).value_or(placement); });
      for (ModelVertex& vertex : copy.vertices) vertex.color *= instances.color(instance);
      if (flat_shaded) make_flat_shaded(copy.vertices, copy.indices);
      for (const std::uint32_t index : copy.indices) part.levels.front().push_back(index + part.vertices.size());
      part.vertices.insert(part.vertices.end(), copy.vertices.begin(), copy.vertices.end());
    };
    for (std::size_t instance = 0; instance + 1 < copies; ++instance) append(mesh, instance);
    append(std::move(mesh), copies - 1);
  }

  const gltf::Document& document_;
  gltf::AccessorReader accessors_;
  gltf::Nodes nodes_;
  std::vector<gltf::ImportedMaterial> materials_;
  std::map<int, ModelPart> parts_;
  std::set<std::string> ignored_;
  std::size_t vertices_ = 0;
  std::size_t triangles_ = 0;
};

}  // namespace

std::string read_model_file(const std::filesystem::path& path) {
  std::error_code error;
  // A device or a pipe has no size, and may never end.
  if (std::filesystem::is_other(path, error)) throw_error("'{}' is no ordinary file", utf8(path));
  std::ifstream stream = open_input(path);
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (size > max_model_bytes) throw_error("'{}' is past the limit of 256 MiB", utf8(path));
  std::string bytes(size, '\0');
  bytes.resize(stream.read(bytes.data(), static_cast<std::streamsize>(size)).gcount());
  return bytes;
}

Model read_gltf(const std::filesystem::path& path, const ReadFile& read_file) {
  std::string bytes = read_file(path);
  try {
    Model model = SceneFlattener(gltf::parse(std::move(bytes), path.parent_path(), read_file)).flatten();
    model.compute_bounds();
    generate_lods(model);
    return model;
  } catch (const Error& error) {
    throw_error("cannot use the model '{}': {}. Copy it whole, or export it again as plain glTF 2.0", utf8(path),
                error.what());
  }
}

std::optional<std::string> model_warning(const Model& model, const std::string& name) {
  if (model.ignored.empty()) return std::nullopt;
  return fmt::format("the model '{}' may not look as intended, since this program ignores {}", name,
                     fmt::join(model.ignored, "; "));
}

}  // namespace stillpoint::engine

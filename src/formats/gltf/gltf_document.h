#pragma once

#include <glm/mat4x4.hpp>
#include <tiny_gltf.h>

#include "formats/gltf/gltf_storage.h"

// The stages of reading a glTF file. Each throws an `Error` that gives only the cause, and `read_gltf` adds the file's
// name.
namespace stillpoint::engine::gltf {

/// A parsed glTF file in which every index is known to be in range. Its buffers and images are in `storage`, and
/// tinygltf's own lists of them are empty.
struct Document : tinygltf::Model {
  Storage storage;
  std::vector<std::string> ignored_extensions;
};

/// Parses the bytes of a .gltf or .glb file. The files that it refers to are read from `folder` with `read_file`.
Document parse(std::string bytes, const std::filesystem::path& folder, const ReadFile& read_file);

/// Parses a document's JSON, and checks its version, its required extensions, its indices and its sizes.
nlohmann::json validate_json(std::string_view text);
/// Returns the sorted names of the extensions that a document declares or uses, and that this reader does not support.
std::vector<std::string> unknown_extensions(const nlohmann::json& json);

/// Returns a member of an object, or a null value if `object` is not an object or lacks that member.
const tinygltf::Value& member_of(const tinygltf::Value& object, const char* key);
/// Returns an extension's object, or a null value if the extension is absent.
const tinygltf::Value& extension_of(const tinygltf::ExtensionMap& extensions, const char* name);
/// Returns a number, or element `index` of a list, clamped to ±1,000,000. Any other value gives `fallback`.
double number_in(const tinygltf::Value& value, double fallback, int index = 0);
/// Returns an index that `parse` has validated, or -1 if the value is absent.
int index_in(const tinygltf::Value& value);

/// Decodes the accessors of a document, which must outlive the reader. A small file can refer to one accessor any
/// number of times, so the reader limits the total number of elements that it returns.
class AccessorReader {
 public:
  explicit AccessorReader(const Document& document) : document_(document) {}

  /// Reads an accessor whose elements must have from `min_components` to `max_components` components. Missing
  /// components are taken from (0, 0, 0, 1).
  std::vector<glm::dvec4> read(int index, int min_components, int max_components);
  std::vector<glm::dmat4> read_matrices(int index);

 private:
  std::vector<glm::dvec4> read_part(int index, int first_component, int components);

  const Document& document_;
  std::size_t total_ = 0;
};

/// A converted material. `uv_sets` lists the mesh's TEXCOORD sets that become a vertex's `uv` and `second_uv`.
struct ImportedMaterial {
  Material material;
  std::vector<int> uv_sets;
  bool has_dropped_maps = false;  ///< Whether a map was dropped because it needs a third TEXCOORD set.
};

/// Converts each of the document's materials in order, and appends the default material.
std::vector<ImportedMaterial> read_materials(const Document& document);

}  // namespace stillpoint::engine::gltf

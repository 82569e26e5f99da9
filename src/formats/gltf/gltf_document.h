#pragma once

#include <glm/mat4x4.hpp>
#include <tiny_gltf.h>

#include "formats/gltf/gltf_storage.h"

// The steps of reading a glTF file. Each throws an `Error` with the cause alone.
namespace stillpoint::engine::gltf {

/// A document in which every index names something that exists. Its buffers and images are in `storage` alone.
struct Document : tinygltf::Model {
  Storage storage;
  std::vector<std::string> ignored_extensions;
};

Document parse(std::string bytes, const std::filesystem::path& folder, const ReadFile& read_file);

/// The member of an object, or a null value if there is no such member or no object.
const tinygltf::Value& member_of(const tinygltf::Value& object, const char* key);
/// An extension's object, or a null value.
const tinygltf::Value& extension_of(const tinygltf::ExtensionMap& extensions, const char* name);
/// A number, or the element of a list at `index`, clamped to ±1,000,000. Anything else gives the fallback.
double number_in(const tinygltf::Value& value, double fallback, int index = 0);
/// An index that `parse` has checked, or -1 if it is absent.
int index_in(const tinygltf::Value& value);

/// Reads accessors. A small file can name one accessor any number of times, so the total that is read has a limit.
class AccessorReader {
 public:
  explicit AccessorReader(const Document& document) : document_(document) {}

  /// The elements have `least` to `most` components, and each is made up to four by (0, 0, 0, 1).
  std::vector<glm::dvec4> read(int index, int least, int most);
  std::vector<glm::dmat4> read_matrices(int index);

 private:
  std::vector<glm::dvec4> read_part(int index, int first_component, int components);

  const Document& document_;
  std::size_t total_ = 0;
};

/// A material, and which of a mesh's sets of texture coordinates become a vertex's `uv` and `second_uv`.
struct Finish {
  Material material;
  std::vector<int> uv_sets;
  bool lost_maps = false;  ///< Whether a map was left out because it takes a third set.
};

/// One for each of the document's materials, and last the default one.
std::vector<Finish> read_finishes(const Document& document);

}  // namespace stillpoint::engine::gltf

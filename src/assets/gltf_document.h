#pragma once

#include <tiny_gltf.h>

#include "assets/gltf.h"

// The steps of reading a glTF file. Each throws an `Error` with the cause alone.
namespace stillpoint::engine::gltf {

/// A document in which every index names something that exists, and every buffer view lies within its buffer. An
/// image that is a file or a data URI holds its bytes as they were stored.
tinygltf::Model parse(std::string bytes, const std::filesystem::path& folder, const ReadFile& read_file);

/// An accessor's elements, which have `least` to `most` components, each made up to four by (0, 0, 0, 1).
std::vector<glm::dvec4> read_accessor(const tinygltf::Model& document, int index, int least, int most);

/// A material, and the texture coordinates that its textures take.
struct Finish {
  Material material;
  int uv_set = 0;
  glm::dmat3 uv_transform{1.0};
};

/// One for each of the document's materials, and last the default one.
std::vector<Finish> read_finishes(const tinygltf::Model& document);

}  // namespace stillpoint::engine::gltf

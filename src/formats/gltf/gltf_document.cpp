// Parses a glTF file in three stages. The JSON is validated, the buffers and images are loaded and decompressed, and
// tinygltf reads the rest into its structs.

#include "formats/gltf/gltf_document.h"

#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/little_endian.h"
#include "base/text_input.h"

namespace stillpoint::engine::gltf {
namespace {

std::size_t read_uint32(std::string_view bytes, std::size_t at) {
  return ByteReader(bytes.substr(std::min(at, bytes.size()))).next<std::uint32_t>();
}

struct GlbChunks {
  std::string_view json;
  std::string_view binary;
};

/// Splits a .glb file, which is a header of 12 bytes followed by chunks that each start with a length and a type.
GlbChunks split_glb(std::string_view bytes) {
  if (read_uint32(bytes, 4) != 2) throw Error("it is not of glTF version 2");
  const std::size_t length = read_uint32(bytes, 8);
  if (length > bytes.size()) throw_error("it is cut short: it has {} of {} bytes", bytes.size(), length);
  const std::size_t size = read_uint32(bytes, 12);
  const std::size_t end = 20 + size;
  if (end > length || (end < length && end + 8 + read_uint32(bytes, end) > length))
    throw Error("a chunk runs past its end");
  const bool has_binary = end < length && bytes.substr(end + 4).starts_with("BIN");
  return {bytes.substr(20, size), has_binary ? bytes.substr(end + 8, read_uint32(bytes, end)) : std::string_view()};
}

/// Converts the text of a .gltf file to UTF-8 with plain line endings, however an editor saved it.
std::string plain_text(const std::string& bytes) {
  std::istringstream stream(bytes);
  // The size of the file is already checked, and its text may gain a final line ending.
  return read_text(stream, "its text", 2 * max_model_bytes);
}

/// Fills in the document's storage and its list of ignored extensions. Returns the JSON that is left for tinygltf to
/// read.
std::string load_data(nlohmann::json json, const Sources& sources, Document& document) {
  try {
    document.ignored_extensions = unknown_extensions(json);
    load_storage(json, sources, document.storage);
    decode_draco(json, document.storage);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw_error("a buffer, an image or a compressed mesh is described wrongly:{:.200}",
                cause.substr(cause.find(']') + 1));
  }
  for (const char* const list : {"buffers", "images", "animations"}) json.erase(list);
  return json.dump();
}

}  // namespace

Document parse(std::string bytes, const std::filesystem::path& folder, const ReadFile& read_file) {
  const std::size_t size = bytes.size();
  if (size == 0) throw Error("it is empty");
  if (size > max_model_bytes) throw Error("it is past the limit of 256 MiB");
  if (bytes.starts_with("version https://git-lfs")) throw Error("it is only a Git LFS pointer");
  Document document;
  std::string text;
  if (bytes.starts_with("glTF")) {
    const GlbChunks chunks = split_glb(document.storage.keep(std::move(bytes)));
    text = load_data(validate_json(chunks.json), {chunks.binary, size, folder, read_file}, document);
  } else {
    text = load_data(validate_json(plain_text(bytes)), {{}, size, folder, read_file}, document);
  }

  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), ""))
    throw Error(error.substr(0, std::min(error.find('\n'), std::size_t{200})));
  return document;
}

const tinygltf::Value& member_of(const tinygltf::Value& object, const char* key) {
  static const tinygltf::Value absent;
  return object.Has(key) ? object.Get(key) : absent;
}

const tinygltf::Value& extension_of(const tinygltf::ExtensionMap& extensions, const char* name) {
  static const tinygltf::Value absent;
  const auto found = extensions.find(name);
  return found == extensions.end() ? absent : found->second;
}

double number_in(const tinygltf::Value& value, double fallback, int index) {
  const tinygltf::Value& number = value.IsArray() ? value.Get(index) : value;
  return number.IsNumber() ? std::clamp(number.GetNumberAsDouble(), -1e6, 1e6) : fallback;
}

int index_in(const tinygltf::Value& value) { return value.IsInt() ? value.GetNumberAsInt() : -1; }

}  // namespace stillpoint::engine::gltf

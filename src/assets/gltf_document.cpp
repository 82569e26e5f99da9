// tinygltf follows some of a file's indices unchecked, and its JSON nesting without limit, so both are checked first.

#include "assets/gltf_document.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>
#include <tuple>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "files/text_input.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::gltf {
namespace {

using Json = nlohmann::json;

constexpr int max_nesting = 32;
constexpr std::array<std::string_view, 4> known_extensions{"KHR_mesh_quantization", "KHR_texture_transform",
                                                           "KHR_materials_emissive_strength", "KHR_materials_unlit"};

/// Where a document has an index, and into which list. A star is every member.
constexpr std::array<std::array<std::string_view, 2>, 21> references{{
    {"scene", "scenes"},
    {"scenes/*/nodes/*", "nodes"},
    {"nodes/*/children/*", "nodes"},
    {"nodes/*/mesh", "meshes"},
    {"meshes/*/primitives/*/attributes/*", "accessors"},
    {"meshes/*/primitives/*/targets/*/*", "accessors"},
    {"meshes/*/primitives/*/indices", "accessors"},
    {"meshes/*/primitives/*/material", "materials"},
    {"accessors/*/bufferView", "bufferViews"},
    {"accessors/*/sparse/indices/bufferView", "bufferViews"},
    {"accessors/*/sparse/values/bufferView", "bufferViews"},
    {"bufferViews/*/buffer", "buffers"},
    {"images/*/bufferView", "bufferViews"},
    {"textures/*/source", "images"},
    {"textures/*/sampler", "samplers"},
    {"materials/*/pbrMetallicRoughness/baseColorTexture/index", "textures"},
    {"materials/*/pbrMetallicRoughness/metallicRoughnessTexture/index", "textures"},
    {"materials/*/normalTexture/index", "textures"},
    {"materials/*/occlusionTexture/index", "textures"},
    {"materials/*/emissiveTexture/index", "textures"},
    {"skins/*/joints/*", "nodes"},
}};

/// Where it has a size. tinygltf takes one of the wrong type for one that is left out.
constexpr std::array<std::string_view, 9> sizes{"buffers/*/byteLength",
                                                "bufferViews/*/byteOffset",
                                                "bufferViews/*/byteLength",
                                                "bufferViews/*/byteStride",
                                                "accessors/*/byteOffset",
                                                "accessors/*/count",
                                                "accessors/*/sparse/count",
                                                "accessors/*/sparse/indices/byteOffset",
                                                "accessors/*/sparse/values/byteOffset"};

/// Calls `visit(place)` for each value along `path` that is no whole number below `limit`.
template <class Visit>
void find_outside(const Json& value, std::string_view path, const std::string& place, std::size_t limit,
                  const Visit& visit) {
  if (path.empty()) {
    if (!value.is_number_unsigned() || value.get<std::size_t>() >= limit) visit(place.substr(1), value);
    return;
  }
  const std::string_view step = path.substr(0, path.find('/'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (!value.is_structured()) throw Error(fmt::format("{} is no list or object", place.substr(1)));
  for (const auto& member : value.items()) {
    if (step == "*" || step == member.key())
      find_outside(member.value(), rest, place + "/" + member.key(), limit, visit);
  }
}

std::string shown(const Json& value) {
  return value.is_number() ? value.dump() : std::string("a ") + value.type_name();
}

/// glTF lets an integer be written 5.0 or 5e0, which tinygltf takes for one that is left out.
void restore_integers(Json& value) {
  if (value.is_structured()) {
    for (Json& member : value) restore_integers(member);
  } else if (value.is_number_float()) {
    const auto number = value.get<double>();
    if (number >= 0 && number <= INT32_MAX && number == std::floor(number)) value = static_cast<std::uint32_t>(number);
  }
}

Json read_json(std::string_view text) {
  try {
    // This pass keeps nothing: with a callback, the parser searches a list each time that it adds an object to it.
    std::ignore = Json::parse(text, [](int depth, Json::parse_event_t event, Json& /*value*/) {
      if (depth > max_nesting) throw Error(fmt::format("its nesting is past the limit of {}", max_nesting));
      using enum Json::parse_event_t;
      return event == object_start || event == array_start || event == key;
    });
    Json json = Json::parse(text);
    restore_integers(json);
    return json;
  } catch (const Json::parse_error& error) {
    throw Error(error.byte > text.size() ? "it is cut short, in its JSON"
                                         : fmt::format("it is no glTF: its JSON is broken at byte {}", error.byte));
  } catch (const Json::exception&) {
    throw Error("a number in it is too large");
  }
}

/// The document as tinygltf is to read it.
std::string checked_json(std::string_view text) {
  const Json json = read_json(text);
  const Json::json_pointer version("/asset/version");
  if (!json.is_object() || !json.contains(version) || !json[version].is_string()) throw Error("it is no glTF file");
  if (!json[version].get<std::string>().starts_with("2.")) throw Error("it is not of glTF version 2");
  for (const Json& needed : json.value("extensionsRequired", Json::array())) {
    const std::string name = needed.is_string() ? needed.get<std::string>() : "";
    if (std::ranges::find(known_extensions, name) == known_extensions.end())
      throw Error(fmt::format("it needs the extension '{}', which this program lacks", name.substr(0, 64)));
  }
  for (const auto& reference : references) {
    const auto list = json.find(reference[1]);
    const std::size_t count = list != json.end() && list->is_array() ? list->size() : 0;
    find_outside(json, reference[0], "", count, [&](const std::string& place, const Json& value) {
      throw Error(fmt::format("{} is {}, and it has {} {}", place, shown(value), count, reference[1]));
    });
  }
  for (const std::string_view path : sizes) {
    find_outside(json, path, "", max_model_bytes + 1, [](const std::string& place, const Json& value) {
      throw Error(fmt::format("{} is {}, which is no size within the limit of 256 MiB", place, shown(value)));
    });
  }
  return json.dump();
}

std::size_t word_at(std::string_view bytes, std::size_t at) {
  std::uint32_t value = 0;
  if (at + sizeof value > bytes.size()) throw Error("it is cut short");
  std::memcpy(&value, &bytes[at], sizeof value);
  return value;
}

/// The JSON of a binary file.
std::string_view first_chunk(std::string_view bytes) {
  if (word_at(bytes, 4) != 2) throw Error("it is not of glTF version 2");
  const std::size_t length = word_at(bytes, 8);
  if (length > bytes.size()) throw Error(fmt::format("it is cut short: it has {} of {} bytes", bytes.size(), length));
  const std::size_t size = word_at(bytes, 12);
  const std::size_t end = 20 + size;
  if (end > length || (end < length && end + 8 + word_at(bytes, end) > length))
    throw Error("a chunk runs past its end");
  return bytes.substr(20, size);
}

/// Checks a binary file's JSON, and puts the result in its place.
void check_first_chunk(std::string& bytes) {
  const std::string_view chunk = first_chunk(bytes);
  const std::size_t old_size = chunk.size();
  std::string text = checked_json(chunk);
  text.resize((text.size() + 3) / 4 * 4, ' ');
  bytes.replace(20, old_size, text);
  for (const std::size_t at : {8, 12}) {  // the file's length and the chunk's
    const auto length = static_cast<std::uint32_t>(word_at(bytes, at) - old_size + text.size());
    std::memcpy(&bytes[at], &length, sizeof length);
  }
}

/// As UTF-8, however an editor saved it.
std::string plain_text(const std::string& bytes) {
  std::istringstream stream(bytes);
  TextInput input(stream, "its text", max_model_bytes);
  std::string text;
  for (std::string line; input.read_line(line);) text.append(line).append("\n");
  return text;
}

/// The files that a document names. Nothing is thrown through tinygltf.
struct Sidecars {
  const std::filesystem::path& folder;
  const ReadFile& read_file;
  std::size_t total;
  std::string failure;

  static bool read(std::vector<unsigned char>* out, std::string* /*error*/, const std::string& name, void* own) {
    Sidecars& self = *static_cast<Sidecars*>(own);
    if (!self.failure.empty()) return false;
    try {
      const std::string bytes = self.read_file((self.folder / name).lexically_normal());
      self.total += bytes.size();
      if (self.total > max_model_bytes) throw Error("with its other files, it is past the limit of 256 MiB");
      if (bytes.empty()) throw Error(fmt::format("'{}' is empty", name));
      out->assign(bytes.begin(), bytes.end());
    } catch (const Error& error) {
      self.failure = error.what();
    }
    return self.failure.empty();
  }

  template <class Callbacks = tinygltf::FsCallbacks>
  Callbacks callbacks() {
    Callbacks files{};
    files.FileExists = [](const std::string& /*name*/, void* /*own*/) { return true; };
    files.ExpandFilePath = [](const std::string& name, void* /*own*/) { return name; };
    files.ReadWholeFile = read;
    files.WriteWholeFile = tinygltf::WriteWholeFile;
    files.user_data = this;
    // Later versions of tinygltf ask for it.
    if constexpr (requires { files.GetFileSizeInBytes; }) {
      files.GetFileSizeInBytes = [](std::size_t* size, std::string* /*error*/, const std::string& /*name*/,
                                    void* /*own*/) { return (*size = 1) > 0; };
    }
    return files;
  }
};

/// The bytes of one that is in a buffer view are not yet known to exist.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/, int /*width*/,
                int /*height*/, const unsigned char* bytes, int size, void* /*own*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

tinygltf::Model parse(std::string bytes, const std::filesystem::path& folder, const ReadFile& read_file) {
  if (bytes.empty()) throw Error("it is empty");
  if (bytes.size() > max_model_bytes) throw Error("it is past the limit of 256 MiB");
  if (bytes.starts_with("version https://git-lfs")) throw Error("it is only a Git LFS pointer");
  const bool binary = bytes.starts_with("glTF");
  Sidecars sidecars{folder, read_file, bytes.size(), ""};
  if (binary) {
    check_first_chunk(bytes);
  } else {
    bytes = checked_json(plain_text(bytes));
  }

  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(sidecars.callbacks());
  loader.SetImageLoader(keep_image, nullptr);
  tinygltf::Model document;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes.size());
  bool loaded = false;
  try {
    loaded = binary ? loader.LoadBinaryFromMemory(&document, &error, &warning,
                                                  reinterpret_cast<const unsigned char*>(bytes.data()), size)
                    : loader.LoadASCIIFromString(&document, &error, &warning, bytes.data(), size, "");
  } catch (const std::logic_error&) {
    error = "a buffer is empty";
  }
  if (!sidecars.failure.empty()) throw Error(sidecars.failure);
  if (!loaded) throw Error(error.substr(0, std::min(error.find('\n'), std::size_t{200})));
  for (std::size_t index = 0; index < document.bufferViews.size(); ++index) {
    const tinygltf::BufferView& view = document.bufferViews[index];
    if (view.byteOffset + view.byteLength > document.buffers[view.buffer].data.size())
      throw Error(fmt::format("buffer view {} runs past the end of its buffer", index));
  }
  return document;
}

}  // namespace stillpoint::engine::gltf

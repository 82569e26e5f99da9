// Checks a glTF file's JSON before tinygltf sees it. tinygltf follows some indices without checking them, follows
// nesting to any depth, and silently treats many values of the wrong type as absent.

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/spelling.h"
#include "formats/gltf/gltf_document.h"

namespace stillpoint::engine::gltf {
namespace {

using Json = nlohmann::json;

constexpr int max_nesting = 32;
constexpr auto known_extensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_draco_mesh_compression",
     "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit",
     "KHR_mesh_quantization", "KHR_node_visibility", "KHR_texture_transform"});

/// Each entry is the path of an index in a document, and the list that the index refers to. A star matches every
/// member.
constexpr std::array<std::array<std::string_view, 2>, 29> references{{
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
    {"nodes/*/skin", "skins"},
    {"skins/*/joints/*", "nodes"},
    {"skins/*/inverseBindMatrices", "accessors"},
    {"nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*", "accessors"},
    {"bufferViews/*/extensions/EXT_meshopt_compression/buffer", "buffers"},
    {"textures/*/extensions/EXT_texture_webp/source", "images"},
    {"meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView", "bufferViews"},
    {"materials/*/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture/index", "textures"},
    {"materials/*/extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture/index", "textures"},
}};

/// The paths of sizes. tinygltf would silently treat a size of the wrong type as absent.
constexpr auto sizes = std::to_array<std::string_view>(
    {"buffers/*/byteLength", "bufferViews/*/byteOffset", "bufferViews/*/byteLength", "bufferViews/*/byteStride",
     "bufferViews/*/extensions/EXT_meshopt_compression/byteOffset",
     "bufferViews/*/extensions/EXT_meshopt_compression/byteLength",
     "bufferViews/*/extensions/EXT_meshopt_compression/byteStride",
     "bufferViews/*/extensions/EXT_meshopt_compression/count", "accessors/*/byteOffset", "accessors/*/count",
     "accessors/*/sparse/count", "accessors/*/sparse/indices/byteOffset", "accessors/*/sparse/values/byteOffset"});

/// The paths of the numbers in lists. tinygltf would silently treat a list that holds anything else as absent.
constexpr auto number_lists = std::to_array<std::string_view>(
    {"nodes/*/matrix/*", "nodes/*/translation/*", "nodes/*/rotation/*", "nodes/*/scale/*", "nodes/*/weights/*",
     "meshes/*/weights/*", "materials/*/pbrMetallicRoughness/baseColorFactor/*", "materials/*/emissiveFactor/*"});

/// Calls `visit(place, value)` for each value that `path` matches. `place` is the value's own path, for messages.
template <class Visit>
void visit_path(const Json& value, std::string_view path, const std::string& place, const Visit& visit) {
  if (path.empty()) return visit(place.substr(1), value);
  const std::string_view step = path.substr(0, path.find('/'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (!value.is_structured()) throw_error("{} is no list or object", place.substr(1));
  for (const auto& member : value.items()) {
    if (step == "*" || step == member.key()) visit_path(member.value(), rest, place + "/" + member.key(), visit);
  }
}

bool is_whole_below(const Json& value, std::size_t limit) {
  return value.is_number_unsigned() && value.get<std::size_t>() < limit;
}

std::string describe_value(const Json& value) {
  return value.is_number() ? value.dump() : std::string("a ") + value.type_name();
}

/// Turns whole numbers written as 5.0 or 5e0 into integers. glTF allows those spellings, but tinygltf treats them as
/// absent.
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
    // The first pass only checks the depth, and discards all values. Keeping them would take quadratic time, because
    // with a callback the parser searches a list each time that it adds an object to it.
    std::ignore = Json::parse(text, [](int depth, Json::parse_event_t event, Json& /*value*/) {
      if (depth > max_nesting) throw_error("its nesting is past the limit of {}", max_nesting);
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

bool is_known_extension(std::string_view name) { return std::ranges::count(known_extensions, name) > 0; }

/// Collects the extensions that are used at or under a value, since not every exporter declares them.
void collect_extensions(const Json& value, std::set<std::string>& names) {
  if (!value.is_structured()) return;
  for (const auto& member : value.items()) {
    if (member.key() == "extensions" && member.value().is_object()) {
      for (const auto& extension : member.value().items()) names.insert(extension.key());
    }
    if (member.key() != "extras") collect_extensions(member.value(), names);
  }
}

}  // namespace

Json validate_json(std::string_view text) {
  Json json = read_json(text);
  const Json::json_pointer version("/asset/version");
  if (!json.is_object() || !json.contains(version) || !json[version].is_string()) throw Error("it is no glTF file");
  if (!json[version].get<std::string>().starts_with("2.")) throw Error("it is not of glTF version 2");
  for (const Json& needed : json.value("extensionsRequired", Json::array())) {
    const std::string name = needed.is_string() ? needed.get<std::string>() : "";
    if (!is_known_extension(name))
      throw_error("it needs the extension '{}', which this program lacks", shortened(name));
  }
  for (const auto& reference : references) {
    const auto list = json.find(reference[1]);
    const std::size_t count = list != json.end() && list->is_array() ? list->size() : 0;
    visit_path(json, reference[0], "", [&](const std::string& place, const Json& value) {
      if (!is_whole_below(value, count))
        throw_error("{} is {}, and it has {} {}", place, describe_value(value), count, reference[1]);
    });
  }
  for (const std::string_view path : sizes) {
    visit_path(json, path, "", [](const std::string& place, const Json& value) {
      if (!is_whole_below(value, max_model_bytes + 1))
        throw_error("{} is {}, which is no size within the limit of 256 MiB", place, describe_value(value));
    });
  }
  for (const std::string_view path : number_lists) {
    visit_path(json, path, "", [](const std::string& place, const Json& value) {
      if (!value.is_number()) throw_error("{} is {}, and must be a number", place, describe_value(value));
    });
  }
  return json;
}

std::vector<std::string> unknown_extensions(const Json& json) {
  std::set<std::string> names;
  for (const Json& name : json.value("extensionsUsed", Json::array())) {
    if (name.is_string()) names.insert(name.get<std::string>());
  }
  collect_extensions(json, names);
  std::erase_if(names, is_known_extension);
  return {names.begin(), names.end()};
}

}  // namespace stillpoint::engine::gltf

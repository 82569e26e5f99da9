#include "net/server/assets/client_world_file.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "ground/file/ground_file.h"
#include "net/storage/toml_tables.h"

namespace stillpoint::engine::server {
namespace {

std::string toml_text(const toml::node& node);

std::string toml_pair(std::string_view key, const toml::node& value) {
  const bool bare = !key.empty() && key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string_view::npos;
  return (bare ? std::string(key) : toml_text(toml::value<std::string>(std::string(key)))) + " = " + toml_text(value);
}

/// Formats a value on one line, with the fewest digits that read back as the same number. The library's formatter
/// writes 17 digits, which could take a file with many pads past the size limit.
std::string toml_text(const toml::node& node) {
  std::string text;
  if (const toml::table* const table = node.as_table()) {
    for (const auto& [key, value] : *table)
      text += fmt::format("{}{}", text.empty() ? "" : ", ", toml_pair(key.str(), value));
    return fmt::format("{{{}}}", text);
  }
  if (const toml::array* const list = node.as_array()) {
    for (const toml::node& element : *list) text += fmt::format("{}{}", text.empty() ? "" : ",", toml_text(element));
    return fmt::format("[{}]", text);
  }
  if (const auto* const number = node.as_floating_point()) {
    text = fmt::format("{}", number->get());
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
  }
  std::ostringstream stream;
  stream << toml::toml_formatter(node, toml::format_flags::none);
  return std::move(stream).str();
}

std::string toml_section(std::string_view header, const toml::table& table,
                         std::initializer_list<std::string_view> left_out = {}) {
  std::string text = fmt::format("{}\n", header);
  for (const auto& [key, value] : table) {
    if (std::ranges::find(left_out, key.str()) == left_out.end()) text += toml_pair(key.str(), value) + '\n';
  }
  return text;
}

/// Replaces the paths under some keys of an entry with hashes.
void name_by_hashes(toml::table& entry, std::initializer_list<std::string_view> keys, const FileHash& hash_of) {
  for (const std::string_view key : keys) {
    const auto replace = [&](toml::node& node) {
      if (auto* const path = node.as_string()) *path = hash_of(key, path->get());
    };
    toml::node* const node = entry.get(key);
    if (node != nullptr && node->is_array()) std::for_each(node->as_array()->begin(), node->as_array()->end(), replace);
    if (node != nullptr) replace(*node);
  }
}

std::string layer_section(toml::table layer, const FileHash& hash_of) {
  // The name of an edit is only a label. That of any other layer is the default of its seed.
  const std::optional<std::string> seed = layer["seed"].value_exact<std::string>();
  if (seed && seed == layer["name"].value<std::string>()) layer.erase("seed");
  if (world_file::is_edit({layer, "layer"})) layer.erase("name");
  name_by_hashes(layer, {"file", "heightmap"}, hash_of);
  return toml_section("[[body.layer]]", layer);
}

}  // namespace

std::string client_world_file(world_file::Document& document, const FileHash& hash_of) {
  // Each part is asked for by name, so one that a later format adds stays on the server until it is listed here.
  const toml::table& root = document.root();
  std::string text = fmt::format("format = {}\n", root["format"].value_or(world_format));
  store::for_each_table(document, root, "sun", [&](const toml::table& sun) { text += toml_section("[sun]", sun); });
  // The viewer keeps its flight within the speed limit.
  if (const toml::node* const limit = root["server"]["speed_limit"].node())
    text += "[server]\n" + toml_pair("speed_limit", *limit) + '\n';
  const auto add_entries = [&](const toml::table& parent, std::string_view key, std::string_view header) {
    store::for_each_table(document, parent, key, [&](toml::table entry) {
      name_by_hashes(entry, {"texture", "normal_map", "image", "model"}, hash_of);
      text += toml_section(header, entry);
    });
  };
  add_entries(root, "material", "[[material]]");
  store::for_each_table(document, root, "body", [&](toml::table body) {
    world_file::fill_from_preset(body);
    text += toml_section("[[body]]", body, {"preset", "extend", "layer", "surface", "scatter"});
    add_entries(body, "surface", "[[body.surface]]");
    add_entries(body, "scatter", "[[body.scatter]]");
    store::for_each_table(document, body, "layer",
                          [&](const toml::table& layer) { text += layer_section(layer, hash_of); });
  });
  store::for_each_table(document, root, "viewpoint",
                        [&](const toml::table& viewpoint) { text += toml_section("[[viewpoint]]", viewpoint); });
  return text;
}

}  // namespace stillpoint::engine::server

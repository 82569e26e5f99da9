// Merges a preset's body into a body that names it. Each value from the preset is attributed to a line of the user's
// own file, because that is where any mistake has to be fixed.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "ground/file/keys.h"
#include "ground/file/presets.h"
#include "ground/layers/kind.h"

namespace stillpoint::engine::world_file {
namespace {

std::string_view text_at(const toml::node& table, std::string_view key) {
  return table.at_path(key).value<std::string_view>().value_or("");
}

/// Makes messages about `given` begin with the place of `cause`, and say which part of the preset they are about.
void attribute_to(toml::node& given, const Value& cause, std::string_view part, std::string_view preset) {
  const auto place =
      std::make_shared<const std::string>(fmt::format("{}: in {} the preset {}", cause.place(), part, preset));
  for_each_source(given, [&](toml::source_region& source) { source = {.path = place}; });
}

/// Gives `own` the keys that only `given` has. The nodes are moved, because a copy loses its line number.
void add_missing_keys(toml::table& own, toml::table& given) {
  for (auto&& entry : given) entry.second.visit([&](auto& value) { own.insert(entry.first, std::move(value)); });
}

/// Removes the preset's keys that conflict with the body's own keys.
void drop_conflicts(const toml::table& own, toml::table& given) {
  std::string_view shape = text_at(own, "shape");
  if (shape.empty() && own.contains("radius") != own.contains("size")) {
    shape = own.contains("size") ? "plane" : "sphere";
    given.erase("shape");
  }
  if (!shape.empty() && shape != "sphere") given.erase("radius");
  if (!shape.empty() && shape != "plane") given.erase("size");
  if (shape == "wgs84") given.erase("gravity");
  if (own["atmosphere"].value_exact<bool>() == false) given.erase("clouds");
}

/// Gives an entry of the body the keys that it lacks from the preset's entry of the same name.
void change_layer(toml::table& own, toml::table& given, std::string_view preset) {
  attribute_to(given, Value(own, "layer"), fmt::format("the layer '{}' of", text_at(own, "name")), preset);
  if (own.contains("kind")) {
    const auto kind = read_layer_kind(Value(own, "layer"));
    for (auto key = given.begin(); key != given.end();)
      key = layer_has_key(*kind, key->first.str()) ? std::next(key) : given.erase(key);
  }
  for (const terrain::KindKey& key : read_layer_kind(Value(own.contains("kind") ? own : given, "layer"))->keys()) {
    if (!own.contains(key.name)) continue;
    given.erase(key.replaces);
    // The preset's amplitude suits only its own wavelength.
    if (key.replaces == "wavelength") given.erase("amplitude");
  }
  add_missing_keys(own, given);
  given = std::move(own);
}

bool is_landform(const Value& layer) {
  const auto kind = terrain::make_layer_kind(text_at(layer.node(), "kind"));
  return kind && kind->traits().is_placed;
}

/// Returns the width of a stamp, or that of a landform's profile. The layer's own reader reports bad values.
double landform_width(const toml::table& entry) {
  const toml::array* const profile = entry["profile"].as_array();
  if (profile == nullptr || profile->empty()) return entry["extent"].value_or(0.0);
  return 2.0 * entry["profile"][profile->size() - 1][0].value_or(0.0);
}

bool reshapes_relief(const toml::node& layer) {
  return text_at(layer, "kind") == "erosion" || text_at(layer, "kind") == "drainage";
}

/// Returns where an entry that the body adds goes in the preset's list, and takes its key `before` away. A large
/// landform goes before the first erosion or drainage, so that those shape it. They would wipe out a small one, so that
/// goes after the last of them. Anything else goes at the end.
toml::array::iterator place_for(toml::table& entry, toml::array& list) {
  constexpr double least_eroded_width = 4000.0;
  const toml::node* const before = entry.get("before");
  if (before == nullptr) {
    const auto first = std::find_if(list.begin(), list.end(), reshapes_relief);
    if (first == list.end() || !is_landform(Value(entry, "layer"))) return list.end();
    if (landform_width(entry) >= least_eroded_width) return first;
    auto place = list.end();
    while (!reshapes_relief(*(place - 1))) --place;
    return place;
  }
  std::vector<std::string_view> names;
  for (const toml::node& other : list) {
    if (!text_at(other, "name").empty()) names.push_back(text_at(other, "name"));
  }
  const std::string_view name = names.at(Value(*before, "layer").choice(names, "the preset"));
  const auto place =
      std::find_if(list.begin(), list.end(), [&](const toml::node& other) { return text_at(other, "name") == name; });
  entry.erase("before");
  return place;
}

/// Replaces the body's list with the preset's list, followed by the body's own entries. With `by_name`, an entry that
/// has the name of a preset's entry changes that entry in place.
void extend_list(toml::table& own, toml::table& given, std::string_view key, bool by_name, std::string_view preset) {
  toml::array* const list = given[key].as_array();
  if (list == nullptr || !own.contains(key)) return;
  std::vector<const toml::node*> own_entries;
  std::set<std::string, std::less<>> changed;
  const auto add = [&](toml::node& entry) {
    const Value value(entry, key);
    if (!entry.is_table()) value.wrong_type("a table");
    const std::string_view name = by_name && !is_edit(value) ? text_at(entry, "name") : "";
    const auto same =
        name.empty() ? list->end() : std::find_if(list->begin(), list->end(), [&](const toml::node& other) {
          return text_at(other, "name") == name && std::ranges::find(own_entries, &other) == own_entries.end();
        });
    if (same == list->end()) {
      const auto place = key == "layer" && !is_edit(value) ? place_for(*entry.as_table(), *list) : list->end();
      const toml::node& added = *list->insert(place, std::move(*entry.as_table()));
      if (!name.empty()) own_entries.push_back(&added);
      return;
    }
    if (!changed.emplace(name).second) value.fail("two entries change the preset's '{}': join them", name);
    change_layer(*entry.as_table(), *same->as_table(), preset);
  };
  toml::node& entries = *own.get(key);
  if (toml::array* const several = entries.as_array()) {
    std::for_each(several->begin(), several->end(), add);
  } else {
    add(entries);
  }
  own.erase(key);
}

std::vector<Value> entries_of(const toml::table& body, std::string_view key) {
  const toml::node* const node = body.get(key);
  if (node == nullptr) return {};
  return node->is_array() ? Value(*node, key).list(0, SIZE_MAX, "") : std::vector{Value(*node, key)};
}

/// Adapts the preset's surface, which reads the preset's layers, to the body's `layers` that replace them. With an
/// overlay such as real elevation, the missing layers count as zero. Without one, the body's layers were most likely
/// meant as additions, so a missing layer is an error.
void fit_surface(toml::table& given, const std::vector<Value>& layers, const Value& cause) {
  std::set<std::string_view> names;
  for (const Value& layer : layers) names.insert(text_at(layer.node(), "name"));
  const bool has_overlay = std::ranges::any_of(layers, [](const Value& layer) {
    return is_overlay(terrain::make_layer_kind(text_at(layer.node(), "kind")).get()) && !is_landform(layer);
  });
  const auto is_missing = [&](std::string_view signal) {
    signal = signal.substr(0, signal.find('.'));
    const bool missing = !is_signal_name(signal) && !names.contains(signal);
    if (missing && !has_overlay) {
      cause.fail(
          "these layers replace the preset's, whose surface needs its layer '{}': put extend = true "
          "beside 'preset' to add them instead, or give the body a surface of its own",
          signal);
    }
    return missing;
  };
  const auto fit_sum = [&](toml::table& table, std::string_view key) {
    toml::table* const sum = table[key].as_table();
    if (sum != nullptr) {
      for (auto term = sum->begin(); term != sum->end();)
        term = is_missing(term->first.str()) ? sum->erase(term) : std::next(term);
    }
    if (sum != nullptr ? sum->empty() : table.contains(key) && is_missing(text_at(table, key)))
      table.insert_or_assign(key, toml::table{{"height", 0}});
  };
  for (toml::node& node : *given["surface"].as_array()) {
    toml::table& material = *node.as_table();
    fit_sum(material, "over");
    if (toml::table* const mask = material["mask"].as_table()) fit_sum(*mask, "of");
    if (toml::array* const masks = material["mask"].as_array()) {
      for (toml::node& mask : *masks) fit_sum(*mask.as_table(), "of");
    }
  }
}

}  // namespace

void fill_from_preset(toml::node& body) {
  if (!body.is_table()) return;
  toml::table& own = *body.as_table();
  const bool extend = own.contains("extend") && Value(*own.get("extend"), "extend").boolean();
  if (!own.contains("preset")) {
    if (extend)
      Value(*own.get("extend"), "extend").fail(R"('extend' adds to a preset: name one, as in preset = "moon")");
    return;
  }
  const Value named(*own.get("preset"), "preset");
  const std::string_view preset = preset_names.at(named.choice(std::span(preset_names).first(body_presets)));
  toml::table document = toml::parse(preset_text(preset));
  toml::table& given = *document["body"][0].as_table();
  attribute_to(given, named, "a key from", preset);
  for (toml::node& layer : *given["layer"].as_array())
    attribute_to(layer, named, fmt::format("the layer '{}' of", text_at(layer, "name")), preset);
  drop_conflicts(own, given);

  if (extend) {
    for (const std::string_view key : {"layer", "surface", "scatter", "water"})
      extend_list(own, given, key, key == "layer", preset);
    for (auto&& [key, value] : own) {
      if (value.is_table() && given[key].is_table()) add_missing_keys(*value.as_table(), *given[key].as_table());
    }
  } else if (const toml::node* const list = own.get("layer")) {
    const std::vector<Value> layers = entries_of(own, "layer");
    if (list->is_array() && !layers.empty() &&
        std::ranges::all_of(layers, [](const Value& layer) { return is_edit(layer) || is_landform(layer); })) {
      extend_list(own, given, "layer", false, preset);
    } else if (!own.contains("surface")) {
      fit_surface(given, layers, layers.empty() ? Value(*list, "layer") : layers.front());
    }
  }
  add_missing_keys(own, given);
}

}  // namespace stillpoint::engine::world_file

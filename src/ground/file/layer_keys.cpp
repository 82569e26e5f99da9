#include <algorithm>

#include <fmt/format.h>

#include "base/spelling.h"
#include "ground/file/keys.h"
#include "ground/layers/overlay_kind.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr Limits wavelength_limits{min_wavelength, 1e9};

using terrain::KindKey;
using terrain::LayerKind;
using terrain::OverlayKind;

/// The keys that kinds share. An overlay has only the first three.
constexpr std::array<std::string_view, 16> shared_keys{
    "kind", "name",  "seed",   "wavelength", "amplitude", "octaves", "gain",  "bands",
    "warp", "input", "offset", "curve",      "terrace",   "mask",    "field", "below"};

std::vector<std::string_view> keys_of(const LayerKind& kind) {
  std::vector<std::string_view> names(shared_keys.begin(),
                                      is_overlay(&kind) ? shared_keys.begin() + 3 : shared_keys.end());
  for (const KindKey& key : kind.keys()) names.push_back(key.name);
  if (const auto* overlay = dynamic_cast<const OverlayKind*>(&kind))
    std::ranges::copy(overlay->prepared_keys(), std::back_inserter(names));
  return names;
}

/// Returns the keys of all kinds that are not overlays. Such a layer's table accepts them all, so that the key of
/// another kind gets a better message than a misspelled key does.
std::vector<std::string_view> keys_of_octave_kinds() {
  std::vector<std::string_view> names(shared_keys.begin(), shared_keys.end());
  names.push_back(terrain::format_1_signal_key);
  for (const auto& key : terrain::format_1_number_keys) names.push_back(key.first);
  for (const auto& kind : terrain::make_layer_kinds()) {
    for (const KindKey& key : kind->keys()) {
      if (!is_overlay(kind.get()) && std::ranges::count(names, key.name) == 0) names.push_back(key.name);
    }
  }
  return names;
}

/// Reads the key `octaves`, which may be up to `limit`.
int read_octaves(const Table& table, double wavelength, const terrain::LayerDefaults& defaults, int limit) {
  const auto down_to = [&](double finest) { return 1 + std::ilogb(std::max(wavelength / finest, 1.0)); };
  const std::optional<Value> value = table.find("octaves");
  if (!value) return std::min(defaults.octaves, down_to(defaults.finest));
  const auto octaves = static_cast<int>(value->integer(1, limit));
  if (octaves > down_to(min_wavelength)) {
    value->fail("{} octaves from {} m go below the limit of 4 mm on the finest wavelength: give {} at most", octaves,
                wavelength, down_to(min_wavelength));
  }
  return octaves;
}

/// Returns the index of the elevation layer that the key `below` names, if the table has that key.
std::optional<int> read_below(const Table& table, const std::vector<Layer>& earlier) {
  const std::optional<Value> value = table.find("below");
  if (!value) return std::nullopt;
  const std::string name = value->text();
  const auto found = std::ranges::find(earlier, name, &Layer::name);
  if (found == earlier.end() || !found->data)
    value->fail(R"(no earlier elevation layer is named '{}': put one before this layer, with name = "{}")",
                shortened(name), shortened(name));
  return static_cast<int>(found - earlier.begin());
}

/// Drops a layer's octaves that are longer than `longest`.
void drop_long_octaves(const Table& table, double longest, Layer& layer) {
  for (; layer.wavelength > longest; layer.wavelength /= 2) {
    layer.amplitude *= layer.gain;
    if (--layer.octaves == 0) {
      table.require("below", "")
          .fail(
              "the elevation data is fine enough to show all of this layer: remove the layer, or let it go on to "
              "smaller sizes");
    }
  }
}

/// `pixel` is the pixel size of the elevation data that the layer is below, or infinity.
void read_octave_keys(const Table& table, const Shape& shape, double pixel, Layer& layer) {
  const terrain::LayerDefaults defaults = layer.kind->defaults(shape);
  const double longest = defaults.pixels * pixel;
  layer.wavelength = std::clamp(longest, std::min(min_wavelength, defaults.wavelength), defaults.wavelength);
  table.read("wavelength", layer.wavelength, wavelength_limits);
  layer.amplitude = layer.field ? 1.0 : std::min(layer.wavelength * defaults.amplitude_ratio, 3000.0);
  table.read("amplitude", layer.amplitude, height_limits);
  layer.octaves = read_octaves(table, layer.wavelength, defaults, max_octaves);
  table.read("gain", layer.gain, share_limits);
  if (const auto bands = table.find("bands"))
    layer.bands = read_knots(*bands, 1, {0.0, 100.0}, "[[100, 1], [5000, 0.5]]");
  if (const auto value = table.find("warp")) {
    const Table keys(*value, {"wavelength", "amplitude", "octaves"});
    Warp warp{.wavelength = layer.wavelength};
    keys.read("wavelength", warp.wavelength, wavelength_limits);
    warp.amplitude = 0.2 * warp.wavelength;
    keys.read("amplitude", warp.amplitude, {0.0, 2.0 * warp.wavelength});
    warp.octaves = read_octaves(keys, warp.wavelength, {.octaves = 2}, 8);
    layer.warp = warp;
  }
  drop_long_octaves(table, longest, layer);
}

void read_shaping_keys(const Table& table, const GroundDefinition& so_far, Layer& layer) {
  if (const auto input = table.find("input")) layer.input = read_sum(*input, so_far.layers);
  table.read("offset", layer.offset, height_limits);
  if (const auto curve = table.find("curve")) layer.curve = read_knots(*curve, 2, height_limits, "[[0, 0], [1, 500]]");
  if (const auto value = table.find("terrace")) {
    const Table keys(*value, {"step", "cliff", "strength"});
    Terrace terrace{.step = keys.require("step", "50").number({0.001, max_height})};
    keys.read("cliff", terrace.cliff, {0.05, 1.0});
    keys.read("strength", terrace.strength, share_limits);
    layer.terrace = terrace;
  }
  layer.masks = read_masks(table, so_far);
}

/// Reads a kind's own keys into it. `known` has all keys that the table may have.
void read_kind_keys(const Table& table, const std::vector<std::string_view>& known, const std::vector<Layer>& earlier,
                    LayerKind& kind) {
  for (const std::string_view key : known) {
    if (const auto value = table.find(key); value && !layer_has_key(kind, key))
      value->fail("'{}' does nothing in a layer of kind {}: remove it, or change the kind", key, kind.name());
  }
  for (const KindKey& key : kind.keys()) {
    if (auto* text = key.value_in<std::string>(kind)) *text = table.require(key.name, key.example).text();
    if (auto* number = key.value_in<double>(kind)) table.read(key.name, *number, {key.limits.low, key.limits.high});
    const std::optional<Value> value = table.find(key.name);
    if (value && !key.replaces.empty() && table.find(key.replaces))
      value->fail("'{}' replaces '{}': keep one or the other", key.name, key.replaces);
    if (key.constant != nullptr && value && value->node().is_number()) {
      kind.*key.constant = value->number({key.limits.low, key.limits.high});
    } else if (auto* sum = key.value_in<Sum>(kind); sum != nullptr && value) {
      *sum = read_sum(*value, earlier);
    }
  }
}

/// A kind that replaces the ground must be a body's only overlay, and would wipe out an earlier pad or road.
void check_overlay(const Value& value, const LayerKind& kind, const GroundDefinition& so_far) {
  if (kind.traits().is_placed) return;
  const bool replaces = kind.traits().replaces_ground;
  for (const Layer& earlier : so_far.layers) {
    if (!is_overlay(earlier.kind.get()) || earlier.landform || !(replaces || earlier.kind->traits().replaces_ground))
      continue;
    if (earlier.kind->name() == kind.name())
      value.fail("this body already has a {} layer{}: change that one's keys instead", kind.name(),
                 earlier.name.empty() ? "" : ", with name = \"" + earlier.name + "\"");
    value.fail("a body cannot have both {} and {} layers, because the rivers would not fit the data: remove one",
               earlier.kind->name(), kind.name());
  }
  if (replaces && !so_far.edits.empty())
    value.fail("a {} layer replaces the ground before it: move the flatten layers and brushes after it", kind.name());
}

}  // namespace

void read_seed(const Table& table, std::optional<std::int64_t>& number, std::string& text) {
  const std::optional<Value> seed = table.find("seed");
  if (!seed) return;
  if (seed->node().is_string()) {
    text = seed->text();
  } else {
    number = seed->integer();
  }
}

std::shared_ptr<LayerKind> read_layer_kind(const Value& layer) {
  const std::vector<std::shared_ptr<LayerKind>> kinds = terrain::make_layer_kinds();
  const toml::node* const named = layer.node().at_path("kind").node();
  std::vector<std::string_view> names;
  for (const auto& kind : kinds) {
    names.push_back(kind->name());
    for (const KindKey& key : kind->keys()) {
      if (named == nullptr && key.value_in<std::string>(*kind) != nullptr && layer.node().at_path(key.name))
        layer.fail(fmt::format(R"(a layer with a '{}' needs its kind: add kind = "{}")", key.name, kind->name()));
    }
  }
  if (named == nullptr) return terrain::make_layer_kind("fbm");
  // Edits are not kinds of layer, but a misspelled name may be nearest to one.
  names.insert(names.end(), edit_kind_names.begin(), edit_kind_names.end());
  return kinds.at(Value(*named, "kind").choice(names));
}

bool is_overlay(const LayerKind* kind) { return dynamic_cast<const OverlayKind*>(kind) != nullptr; }

bool layer_has_key(const LayerKind& kind, std::string_view key) { return std::ranges::count(keys_of(kind), key) > 0; }

Layer read_layer(const Value& value, const GroundDefinition& so_far, const GroundFiles& files) {
  // The kind is read first, because the keys of a kind that this version lacks would be reported as unknown.
  const std::shared_ptr<LayerKind> kind = read_layer_kind(value);
  const auto* overlay = dynamic_cast<const OverlayKind*>(kind.get());
  const std::vector<std::string_view> known = overlay != nullptr ? keys_of(*kind) : keys_of_octave_kinds();
  const Table table(value, known, keys_of(*kind));
  Layer layer{.kind = kind};

  if (const auto name = table.find("name")) {
    layer.name = name->text();
    if (is_signal_name(layer.name) || std::ranges::count(so_far.layers, layer.name, &Layer::name) > 0)
      name->fail("the name '{}' is taken: choose another", layer.name);
  }
  read_seed(table, layer.seed, layer.seed_text);
  read_kind_keys(table, known, so_far.layers, *kind);
  if (overlay != nullptr) {
    check_overlay(value, *kind, so_far);
    overlay->prepare(table, so_far, files, layer);
    return layer;
  }
  table.read("field", layer.field);
  // An elevation layer's wavelength is the size of its data's pixels.
  const std::optional<int> below = read_below(table, so_far.layers);
  read_octave_keys(table, so_far.shape, below ? so_far.layers[*below].wavelength : HUGE_VAL, layer);
  read_shaping_keys(table, so_far, layer);
  if (below) layer.masks.push_back({.of = {{{Signal::Source::mark, *below}}}});
  kind->complete(table, layer);
  for (int index = 0; index < std::ssize(so_far.layers) && !layer.field; ++index) {
    const Layer& earlier = so_far.layers[index];
    const auto* other = dynamic_cast<const OverlayKind*>(earlier.kind.get());
    if (const auto mask = other != nullptr ? other->mask_for_later(earlier, index, layer) : std::nullopt)
      layer.masks.push_back(*mask);
  }
  return layer;
}

}  // namespace stillpoint::engine::world_file

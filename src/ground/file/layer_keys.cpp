#include <algorithm>

#include <fmt/format.h>

#include "ground/file/keys.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr Limits wavelength_limits{min_wavelength, 1e9};
/// With no `octaves`, a layer goes down to about this wavelength.
constexpr double default_finest = 0.04;
constexpr std::size_t max_knots = 32;
constexpr std::array<std::string_view, 7> elevation_layer_keys{"kind",   "name",  "seed",  "file",
                                                               "detail", "scale", "offset"};

constexpr unsigned bit(LayerKind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr unsigned biased = bit(LayerKind::hybrid) | bit(LayerKind::heterogeneous);
constexpr unsigned weighted = biased | bit(LayerKind::ridged);
constexpr unsigned fractal = weighted | bit(LayerKind::fbm);

/// A number that only some kinds have.
struct KindKey {
  std::string_view name;
  unsigned kinds;
  double Layer::* member;
  Limits limits;
};

constexpr std::array<KindKey, 11> kind_keys{{
    {"bias", biased, &Layer::bias, {-2.0, 2.0}},
    {"feedback", weighted, &Layer::feedback, {0.0, 10.0}},
    {"rounding", bit(LayerKind::ridged), &Layer::rounding, {0.01, 1.0}},
    {"damping", fractal, &Layer::damping, {0.0, 10.0}},
    {"drag", fractal, &Layer::drag, {-0.5, 0.5}},
    {"onset", bit(LayerKind::erosion), &Layer::onset, {0.001, 10.0}},
    {"branching", bit(LayerKind::erosion), &Layer::branching, {0.0, 3.0}},
    {"density", bit(LayerKind::craters) | bit(LayerKind::stones), &Layer::density, {0.0, 4.0}},
    {"age", bit(LayerKind::craters), &Layer::age, share_limits},
    {"complex_diameter", bit(LayerKind::craters), &Layer::complex_diameter, {1.0, 1e9}},
    {"wind", bit(LayerKind::dunes), &Layer::wind, {-360.0, 360.0}},
}};

/// The wavelength, and the amplitude over it, of a layer that gives neither.
std::array<double, 2> default_size(LayerKind kind, const Shape& shape) {
  switch (kind) {
    case LayerKind::erosion:
      return {std::min(4000.0, shape.radius() / 16), 0.03};
    case LayerKind::craters:
      return {std::min(40000.0, shape.radius() / 2), 0.06};
    case LayerKind::dunes:
      return {std::min(600.0, shape.radius() / 4), 0.05};
    case LayerKind::stones:
      return {2.0, 0.3};
    default:
      return {shape.radius() / 16, 0.02};
  }
}

int read_octaves(const Table& table, double wavelength, int fallback, int limit) {
  const auto down_to = [&](double finest) { return 1 + std::ilogb(std::max(wavelength / finest, 1.0)); };
  const std::optional<Value> value = table.find("octaves");
  if (!value) return std::min(fallback, down_to(default_finest));
  const auto octaves = static_cast<int>(value->integer(1, limit));
  if (octaves > down_to(min_wavelength)) {
    value->fail(fmt::format("{} octaves from {} m go below the limit of 4 mm on the finest wavelength: give {} at most",
                            octaves, wavelength, down_to(min_wavelength)));
  }
  return octaves;
}

std::vector<Knot> read_knots(const Value& value, std::size_t min_size, Limits y_limits, std::string_view example) {
  std::vector<Knot> knots;
  for (const Value& entry : value.list(min_size, max_knots, example)) {
    const std::vector<Value> pair = entry.list(2, 2, example);
    knots.push_back({pair[0].number(), pair[1].number(y_limits)});
    if (knots.size() > 1 && knots.back().x < knots[knots.size() - 2].x + 1e-6) {
      entry.fail(fmt::format("the first numbers of '{}' must rise, as in {}", value.key(), example));
    }
  }
  return knots;
}

void read_octave_keys(const Table& table, const Shape& shape, Layer& layer) {
  const auto [wavelength, steepness] = default_size(layer.kind, shape);
  layer.wavelength = wavelength;
  table.read("wavelength", layer.wavelength, wavelength_limits);
  layer.amplitude = layer.field ? 1.0 : std::min(layer.wavelength * steepness, 3000.0);
  table.read("amplitude", layer.amplitude, height_limits);
  const int fallback = layer.kind == LayerKind::dunes ? 2 : layer.kind == LayerKind::erosion ? 7 : max_octaves;
  layer.octaves = read_octaves(table, layer.wavelength, fallback, max_octaves);
  table.read("gain", layer.gain, share_limits);
  if (const auto bands = table.find("bands"))
    layer.bands = read_knots(*bands, 1, {0.0, 100.0}, "[[100, 1], [5000, 0.5]]");
  if (const auto value = table.find("warp")) {
    const Table keys(*value, {"wavelength", "amplitude", "octaves"});
    Warp warp{.wavelength = layer.wavelength};
    keys.read("wavelength", warp.wavelength, wavelength_limits);
    warp.amplitude = 0.2 * warp.wavelength;
    keys.read("amplitude", warp.amplitude, {0.0, 2.0 * warp.wavelength});
    warp.octaves = read_octaves(keys, warp.wavelength, 2, 8);
    layer.warp = warp;
  }
}

void read_shaping_keys(const Table& table, const std::vector<Layer>& earlier, Layer& layer) {
  if (const auto input = table.find("input")) layer.input = read_sum(*input, earlier);
  table.read("offset", layer.offset, height_limits);
  if (const auto curve = table.find("curve")) layer.curve = read_knots(*curve, 2, height_limits, "[[0, 0], [1, 500]]");
  if (const auto value = table.find("terrace")) {
    const Table keys(*value, {"step", "cliff", "strength"});
    Terrace terrace{.step = keys.require("step", "50").number({0.001, max_height})};
    keys.read("cliff", terrace.cliff, {0.05, 1.0});
    keys.read("strength", terrace.strength, share_limits);
    layer.terrace = terrace;
  }
  layer.masks = read_masks(table, earlier);
}

void read_kind_keys(const Table& table, const std::vector<Layer>& earlier, Layer& layer) {
  const auto find = [&](std::string_view key, unsigned kinds) {
    const std::optional<Value> value = table.find(key);
    if (value && (kinds & bit(layer.kind)) == 0) {
      value->fail(fmt::format("'{}' does nothing in a layer of kind {}: remove it, or change the kind", key,
                              layer_kind_names.at(static_cast<int>(layer.kind))));
    }
    return value;
  };
  for (const KindKey& key : kind_keys) {
    if (const auto value = find(key.name, key.kinds)) layer.*key.member = value->number(key.limits);
  }
  if (const auto relief = find("relief", bit(LayerKind::erosion))) layer.relief = read_sum(*relief, earlier);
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

LayerKind read_layer_kind(const Value& layer) {
  const toml::node* const kind = layer.node().at_path("kind").node();
  if (kind == nullptr) {
    if (layer.node().at_path("file")) layer.fail("a layer with a 'file' needs its kind: add kind = \"elevation\"");
    return LayerKind::fbm;
  }
  std::vector<std::string_view> names(layer_kind_names.begin(), layer_kind_names.end());
  names.emplace_back("flatten");  // Never this one's, but what a misspelling may be nearest to.
  return static_cast<LayerKind>(Value(*kind, "kind").choice(names));
}

bool layer_has_key(LayerKind kind, std::string_view key) {
  if (kind == LayerKind::elevation) return std::ranges::count(elevation_layer_keys, key) > 0;
  if (key == "relief") return kind == LayerKind::erosion;
  return std::ranges::none_of(kind_keys,
                              [&](const KindKey& own) { return own.name == key && (own.kinds & bit(kind)) == 0; });
}

Layer read_layer(const Value& value, const GroundDefinition& so_far, const OpenElevation& open) {
  // The kind comes first: of a kind that this version lacks, the keys are unknown too.
  Layer layer{.kind = read_layer_kind(value)};
  std::vector<std::string_view> known{"kind",    "name",  "seed",  "wavelength", "amplitude", "octaves",
                                      "gain",    "bands", "warp",  "input",      "offset",    "curve",
                                      "terrace", "mask",  "field", "relief"};
  for (const KindKey& key : kind_keys) known.push_back(key.name);
  const bool real = layer.kind == LayerKind::elevation;
  if (real) known.assign(elevation_layer_keys.begin(), elevation_layer_keys.end());
  const Table table(value, known);

  if (const auto name = table.find("name")) {
    layer.name = name->text();
    const auto same = [&](const Layer& other) { return other.name == layer.name; };
    if (is_signal_name(layer.name) || std::any_of(so_far.layers.begin(), so_far.layers.end(), same)) {
      name->fail(fmt::format("the name '{}' is taken: choose another", layer.name));
    }
  }
  read_seed(table, layer.seed, layer.seed_text);
  if (real) {
    read_elevation_keys(table, so_far.shape, open, layer);
    return layer;
  }
  table.read("field", layer.field);
  read_octave_keys(table, so_far.shape, layer);
  read_shaping_keys(table, so_far.layers, layer);
  read_kind_keys(table, so_far.layers, layer);
  return layer;
}

}  // namespace stillpoint::engine::world_file

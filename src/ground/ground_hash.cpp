// The ground hash. Saved worlds and clients compare it, so the order of what it takes is part of format 1.
// tests/ground/ground_hash_test.cpp changes every key that the reader accepts, and fails if the hash misses one.

#include <algorithm>

#include "base/random.h"
#include "ground/elevation/pyramid.h"
#include "ground/ground.h"
#include "ground/landforms/landform.h"
#include "ground/landforms/path_distance.h"
#include "ground/layers/kind.h"
#include "ground/materials/imagery.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {
namespace {

using terrain::KindKey;
using terrain::LayerKind;

void add(Hasher& hasher, std::initializer_list<double> numbers) {
  for (const double number : numbers) hasher.add_number(number);
}

void add(Hasher& hasher, const Sum& sum) {
  hasher.add_bits(sum.size());
  for (const Term& term : sum) {
    hasher.add_bits(static_cast<std::uint64_t>(term.signal.source)).add_bits(term.signal.layer).add_number(term.weight);
    if (!term.signal.path) continue;
    for (const Site& point : term.signal.path->points()) add(hasher, {point.at.x, point.at.y, point.at.z});
  }
}

void add(Hasher& hasher, const std::vector<Knot>& knots) {
  hasher.add_bits(knots.size());
  for (const Knot& knot : knots) add(hasher, {knot.x, knot.y});
}

void add(Hasher& hasher, const std::vector<Mask>& masks) {
  for (const Mask& mask : masks) {
    add(hasher, mask.of);
    add(hasher, {mask.from, mask.to, mask.floor});
  }
}

/// Removes the key `name` from `keys` and returns its value, or returns `fallback` if the kind has no such key.
template <class T>
T take(std::vector<KindKey>& keys, std::string_view name, const LayerKind& kind, T fallback) {
  const auto key = std::ranges::find(keys, name, &KindKey::name);
  const T* value = key != keys.end() ? key->template value_in<T>(kind) : nullptr;
  if (value == nullptr) return fallback;
  keys.erase(key);
  return *value;
}

/// Adds keys that format 1 has no slot for. A key at its default adds nothing, so a released kind can gain a key
/// without changing the hash of any world that does not use the key.
void add_by_name(Hasher& hasher, const std::vector<KindKey>& keys, const LayerKind& kind) {
  const std::shared_ptr<const LayerKind> defaults = terrain::make_layer_kind(kind.name());
  for (const KindKey& key : keys) {
    if (!key.hashed) continue;
    const auto* number = key.value_in<double>(kind);
    if (number != nullptr && (!defaults || *number != *key.value_in<double>(*defaults)))
      hasher.add_text(key.name).add_number(*number);
    if (const auto* sum = key.value_in<Sum>(kind); sum != nullptr && !sum->empty())
      add(hasher.add_text(key.name), *sum);
    if (key.constant != nullptr && kind.*key.constant >= 0.0) hasher.add_text(key.name).add_number(kind.*key.constant);
    if (const auto* text = key.value_in<std::string>(kind)) hasher.add_text(key.name).add_text(*text);
  }
}

void add(Hasher& hasher, const Layer& layer) {
  const LayerKind& kind = *layer.kind;
  std::vector<KindKey> keys = kind.keys();
  hasher.add_text(kind.name());
  if (layer.seed) {
    hasher.add_bits(*layer.seed);
  } else {
    hasher.add_text(layer.seed_text.empty() ? layer.name : layer.seed_text);
  }
  hasher.add_bits(layer.octaves).add_bits(static_cast<std::uint64_t>(layer.field));
  add(hasher, {layer.wavelength, layer.amplitude, layer.gain, layer.offset});
  for (const auto& [name, fallback] : terrain::format_1_number_keys)
    hasher.add_number(take(keys, name, kind, fallback));
  add(hasher, layer.bands);
  add(hasher, layer.curve);
  add(hasher, layer.input);
  add(hasher, take(keys, terrain::format_1_signal_key, kind, Sum()));
  const Warp warp = layer.warp.value_or(Warp{});
  const Terrace terrace = layer.terrace.value_or(Terrace{});
  add(hasher, {warp.wavelength, warp.amplitude, 1.0 * warp.octaves, terrace.step, terrace.cliff, terrace.strength});
  add(hasher, layer.masks);
  if (layer.data) hasher.add_bits(layer.data->digest()).add_number(layer.scale);
  if (layer.landform) hasher.add_bits(layer.landform->digest);
  add_by_name(hasher, keys, kind);
}

/// Adds the scatter rules, and the parts of the surface that they depend on: its types, but not its colors.
void add_scatter(Hasher& hasher, const GroundDefinition& definition) {
  for (const ScatterRule& rule : definition.scatter) {
    hasher.add_bits(scatter_seed(definition, rule)).add_bits(static_cast<std::uint64_t>(rule.kind));
    // The ground library reads no model, so nothing that comes from a model's file counts.
    const Range& size = rule.models ? rule.models->factors : rule.size;
    add(hasher, {rule.spacing, size.low, size.high, rule.max_slope, rule.clumping});
    for (const double share : std::span(rule.on).first(definition.materials->size())) hasher.add_number(share);
    if (rule.align != 0.0 || rule.sink != 0.0) add(hasher, {rule.align, rule.sink});
    if (rule.models)
      hasher.add_bits(rule.models->variants.size())
          .add_bits(rule.models->collider)
          .add_bits(rule.models->unit_height ? 1 : 0);
    add(hasher, rule.masks);
    if (!rule.sizes.empty()) add(hasher, rule.sizes);
  }
  for (const MaterialLayer& material : definition.surface) {
    if (!material.type || definition.scatter.empty()) continue;
    hasher.add_bits(static_cast<std::uint64_t>(*material.type)).add_number(material.opacity);
    add(hasher, material.masks);
    if (material.imagery) hasher.add_bits(material.imagery->coverage_digest());
  }
}

}  // namespace

std::uint64_t Ground::hash() const {
  Hasher hasher;
  hasher.add_bits(static_cast<std::uint64_t>(shape().kind())).add_bits(definition_->seed);
  add(hasher, {shape().radius(), definition_->sea_level.value_or(2 * max_height)});
  for (const Layer& layer : definition_->layers) add(hasher, layer);
  add_scatter(hasher, *definition_);
  for (const WaterArea& area : definition_->water) {
    add(hasher,
        {area.level.value_or(2 * max_height), area.center.at.x, area.center.at.y, area.center.at.z, area.reach});
    for (const glm::dvec2& corner : area.corners) add(hasher, {corner.x, corner.y});
  }
  for (const auto& edit : all_edits()) {
    if (edit->kind != EditKind::flatten) {
      const double surface = edit->grading.surface ? static_cast<int>(*edit->grading.surface) : -1.0;
      add(hasher.add_bits(static_cast<std::uint64_t>(edit->kind)).add_bits(edit->instance), {edit->amount, surface});
      for (const std::int32_t offset : edit->smoothing) hasher.add_bits(offset);
    }
    add(hasher, {edit->grading.radius, edit->grading.falloff, 1.0 * edit->grading.after});
    for (const auto& [center, height] : edit->nodes) {
      hasher.add_bits(center.x).add_bits(center.y).add_bits(center.z).add_number(height);
    }
  }

  // Some heights are hashed too, which exposes a build that computes other bits. They use only the root tiles of
  // elevation data, because a client starts with no others.
  Pyramids roots;
  for (const auto& [index, pyramid] : pyramids()) roots[index] = pyramid->roots_only();
  Ground coarse = with(std::move(roots));
  coarse.requires_tiles_ = false;
  for (const double height : coarse.heights(spread_sites(shape(), 6))) hasher.add_number(height);
  return hasher.value();
}

}  // namespace stillpoint::engine

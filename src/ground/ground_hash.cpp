#include "base/random.h"
#include "ground/elevation/pyramid.h"
#include "ground/ground.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {
namespace {

void add(Hasher& digest, std::initializer_list<double> numbers) {
  for (const double number : numbers) digest.add_number(number);
}

void add(Hasher& digest, const Sum& sum) {
  digest.add_bits(sum.size());
  for (const Term& term : sum) {
    digest.add_bits(static_cast<std::uint64_t>(term.signal.source)).add_bits(term.signal.layer).add_number(term.weight);
  }
}

void add(Hasher& digest, const std::vector<Knot>& knots) {
  digest.add_bits(knots.size());
  for (const Knot& knot : knots) add(digest, {knot.x, knot.y});
}

void add(Hasher& digest, const std::vector<Mask>& masks) {
  for (const Mask& mask : masks) {
    add(digest, mask.of);
    add(digest, {mask.from, mask.to, mask.floor});
  }
}

void add(Hasher& digest, const Layer& layer) {
  digest.add_text(layer_kind_names.at(static_cast<int>(layer.kind)));
  if (layer.seed) {
    digest.add_bits(*layer.seed);
  } else {
    digest.add_text(layer.seed_text.empty() ? layer.name : layer.seed_text);
  }
  digest.add_bits(layer.octaves).add_bits(static_cast<std::uint64_t>(layer.field));
  add(digest, {layer.wavelength, layer.amplitude, layer.gain, layer.offset, layer.bias, layer.feedback, layer.rounding,
               layer.damping, layer.drag, layer.onset, layer.branching, layer.density, layer.age,
               layer.complex_diameter, layer.wind});
  add(digest, layer.bands);
  add(digest, layer.curve);
  add(digest, layer.input);
  add(digest, layer.relief);
  const Warp warp = layer.warp.value_or(Warp{});
  const Terrace terrace = layer.terrace.value_or(Terrace{});
  add(digest, {warp.wavelength, warp.amplitude, 1.0 * warp.octaves, terrace.step, terrace.cliff, terrace.strength});
  add(digest, layer.masks);
  if (layer.data) digest.add_bits(layer.data->digest()).add_number(layer.scale);
}

/// Scatter goes by the types of the surface, and not by its colors.
void add_scatter(Hasher& digest, const GroundDefinition& definition) {
  for (const ScatterRule& rule : definition.scatter) {
    digest.add_bits(scatter_seed(definition, rule)).add_bits(static_cast<std::uint64_t>(rule.kind));
    add(digest, {rule.spacing, rule.size.low, rule.size.high, rule.max_slope, rule.clumping});
    for (const double share : rule.on) digest.add_number(share);
    add(digest, rule.masks);
  }
  for (const MaterialLayer& coat : definition.surface) {
    if (!coat.type || definition.scatter.empty()) continue;
    digest.add_bits(static_cast<std::uint64_t>(*coat.type)).add_number(coat.opacity);
    add(digest, coat.masks);
  }
}

}  // namespace

std::uint64_t Ground::hash() const {
  Hasher digest;
  digest.add_bits(static_cast<std::uint64_t>(shape().kind())).add_bits(definition_->seed);
  add(digest, {shape().radius(), definition_->sea_level.value_or(2 * max_height)});
  for (const Layer& layer : definition_->layers) add(digest, layer);
  add_scatter(digest, *definition_);
  for (const auto& edit : edits_.edits()) {
    add(digest, {edit->grading.radius, edit->grading.falloff, 1.0 * edit->grading.after});
    for (const auto& [center, height] : edit->nodes) {
      digest.add_bits(center.x).add_bits(center.y).add_bits(center.z).add_number(height);
    }
  }

  const std::vector<Site> probes = spread_sites(shape(), 6);
  std::vector<double> heights(probes.size());
  // A client has no other tiles to begin with.
  Pyramids roots;
  for (const auto& [stage, pyramid] : pyramids()) roots[stage] = pyramid->roots_only();
  Ground coarse = with(std::move(roots));
  coarse.insists_ = false;
  coarse.heights(probes, heights);
  for (const double height : heights) digest.add_number(height);
  return digest.value();
}

}  // namespace stillpoint::engine

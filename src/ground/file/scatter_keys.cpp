#include <algorithm>

#include "ground/file/keys.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine::world_file {
namespace {

/// An instance may be at most this many times as large as the spacing. Otherwise a ray would have to test thousands of
/// instances at each place.
constexpr double max_crowding = 8.0;

ScatterRule default_rule(ScatterKind kind) {
  const auto rgb = [](int red, int green, int blue) { return glm::vec3(red, green, blue) / 255.0F; };
  // The shares are of sand, grass, forest, snow, soil and rock.
  ScatterRule rule{.kind = kind, .spacing = 8.0, .on = {0, 0, 1, 0, 0, 0}};
  if (kind == ScatterKind::rock) return {.on = {0, 0, 0, 0, 1, 1}};
  if (kind == ScatterKind::bush) return {.kind = kind, .size = {0.6, 2.0}, .on = {0, 1, 1}, .color = rgb(70, 88, 44)};
  rule.size = kind == ScatterKind::conifer ? Range{9.0, 22.0} : Range{8.0, 17.0};
  rule.color = kind == ScatterKind::conifer ? rgb(48, 68, 40) : rgb(64, 88, 40);
  return rule;
}

/// Reads the key `on`, which is a surface type, a list of types, or a table of types and shares.
void read_surfaces(const Value& value, ScatterRule& rule) {
  rule.on = {};
  if (value.node().is_table()) {
    const Table shares(value, {surface_type_names.begin(), surface_type_names.end()});
    for (std::size_t type = 0; type < rule.on.size(); ++type)
      shares.read(surface_type_names[type], rule.on[type], share_limits);
    return;
  }
  for (const Value& type : value.node().is_array() ? value.list(1, 6, R"(["grass", "soil"])") : std::vector{value})
    rule.on.at(type.choice(surface_type_names)) = 1.0;
}

}  // namespace

ScatterRule read_scatter(const Value& value, const GroundDefinition& so_far) {
  const Table table(value, {"kind", "name", "seed", "spacing", "size", "on", "mask", "max_slope", "clumping", "color"});
  ScatterRule rule =
      default_rule(static_cast<ScatterKind>(table.require("kind", "\"conifer\"").choice(scatter_kind_names)));
  if (const auto name = table.find("name")) rule.name = name->text();
  read_seed(table, rule.seed, rule.seed_text);
  table.read("spacing", rule.spacing, {0.25, 1e5});
  if (const auto size = table.find("size")) {
    const std::vector<Value> ends = size->node().is_array() ? size->list(2, 2, "[0.3, 2]") : std::vector{*size, *size};
    rule.size.low = ends[0].number({0.02, 200.0});
    rule.size.high = ends[1].number({rule.size.low, 200.0});
  }
  if (rule.size.high > max_crowding * rule.spacing)
    table.value().fail("instances of {} m need a 'spacing' of at least {}", rule.size.high,
                       rule.size.high / max_crowding);
  if (const auto on = table.find("on")) read_surfaces(*on, rule);
  rule.masks = read_masks(table, so_far.layers);
  for (const Mask& mask : rule.masks) {
    if (std::ranges::any_of(mask.of, [](const Term& term) { return term.signal.source > Signal::Source::latitude; }))
      table.value().fail(
          "a scatter's mask reads only 'height' and 'latitude': put other signals in a surface, and name its type in "
          "'on'");
  }
  table.read("max_slope", rule.max_slope, {0.0, 90.0});
  table.read("clumping", rule.clumping, share_limits);
  if (const auto color = table.find("color")) rule.color = read_color(*color);
  for (const ScatterRule& other : so_far.scatter) {
    if (scatter_seed(so_far, other) == scatter_seed(so_far, rule))
      table.value().fail(
          "this scatter would stand on the same spots as an earlier one: give it a 'name' or a 'seed' of its own");
  }
  return rule;
}

}  // namespace stillpoint::engine::world_file

#include <algorithm>

#include "ground/file/keys.h"
#include "ground/scatter/scatter.h"
#include "ground/scatter/scatter_kinds.h"
#include "ground/scatter/size_classes.h"

namespace stillpoint::engine::world_file {
namespace {

/// An instance may be at most this many times as large as the spacing of its rule. Otherwise a ray would have to test
/// thousands of instances at each place.
constexpr double max_crowding = 8.0;
/// The diameters of the rocks of an entry that has a `coverage` and no `size`.
constexpr Range covering_sizes{0.1, 3.0};

ScatterRule default_rule(ScatterKind kind) {
  const ScatterKindTraits& traits = traits_of(kind);
  ScatterRule rule{.kind = kind, .spacing = traits.spacing, .size = traits.size};
  for (const SurfaceType type : traits.on) rule.on.at(static_cast<int>(type)) = 1.0;
  if (traits.color) rule.color = glm::vec3(*traits.color) / 255.0F;
  if (kind != ScatterKind::model) return rule;
  rule.on.fill(1.0);
  rule.color = glm::vec3(1.0F);
  return rule;
}

ScatterKind read_scatter_kind(const Table& table) {
  if (!table.find("model")) {
    for (const std::string_view key : {"scale", "collider"}) {
      if (const auto stray = table.find(key)) stray->fail("'{}' is for scatter with a 'model': remove it", key);
    }
    return static_cast<ScatterKind>(
        table.require("kind", "\"conifer\"").choice(std::span(scatter_kind_names).first(built_in_scatter_kinds)));
  }
  if (const auto kind = table.find("kind")) kind->fail("'model' replaces 'kind': keep one or the other");
  return ScatterKind::model;
}

/// Reads the key `on`, which is a material, a list of materials, or a table of materials and shares.
void read_surfaces(const Value& value, const Materials& materials, ScatterRule& rule) {
  rule.on = {};
  if (value.node().is_table()) {
    std::vector<std::string_view> names;
    for (const SurfaceMaterial& material : materials) names.emplace_back(material.name);
    const Table shares(value, names);
    for (std::size_t type = 0; type < names.size(); ++type) shares.read(names[type], rule.on.at(type), share_limits);
    return;
  }
  for (const Value& type :
       value.node().is_array() ? value.list(1, materials.size(), R"(["grass", "soil"])") : std::vector{value})
    rule.on.at(static_cast<int>(read_surface_type(type, materials))) = 1.0;
}

/// Checks that the keys for the abundance of rocks go together.
void check_law_keys(const Table& table, ScatterKind kind) {
  for (const std::string_view key : {"coverage", "decay", "exponent"}) {
    if (const auto value = table.find(key); value && kind != ScatterKind::rock)
      value->fail("'{}' is only for rocks: remove it, or change the kind", key);
  }
  const bool by_area = table.find("coverage").has_value();
  for (const std::string_view key : {"spacing", "exponent"}) {
    if (const auto value = table.find(key); value && by_area)
      value->fail("'coverage' replaces '{}': keep one or the other", key);
  }
  if (const auto decay = table.find("decay"); decay && !by_area)
    decay->fail("'decay' is the q of the law k * exp(-q * D): give the k too, as in coverage = 0.05");
}

/// Reads the law of an entry's sizes, and returns the rules that follow it.
std::vector<ScatterRule> read_size_classes(const Table& table, const ScatterRule& rule) {
  for (const std::string_view key : {"coverage", "exponent"}) {
    if (const auto value = table.find(key); value && rule.size.span() == 0.0)
      value->fail("with '{}', 'size' is a range: give two numbers, as in [0.1, 3]", key);
  }
  if (const auto value = table.find("coverage")) {
    const double coverage = value->number({0.001, 0.5});
    double decay = standard_decay(coverage);
    table.read("decay", decay, {0.01, 200.0});
    return classes_by_area(rule, coverage, decay);
  }
  double exponent = 2.0;
  table.read("exponent", exponent, {0.5, 8.0});
  const bool splits = rule.kind == ScatterKind::rock && rule.size.span() > 0.0 &&
                      (exponent != 2.0 || rule.size.high > max_crowding * rule.spacing);
  std::vector<ScatterRule> rules = splits ? classes_by_power(rule, exponent) : std::vector{rule};
  double crowding = 0.0;
  for (const ScatterRule& part : rules) crowding = std::max(crowding, part.size.high / part.spacing);
  if (crowding > max_crowding) {
    table.value().fail("instances of {} m need a 'spacing' of at least {:.4g}", rule.size.high,
                       rule.spacing * crowding / max_crowding);
  }
  return rules;
}

}  // namespace

Range read_range(const Value& value, Limits limits, std::string_view example) {
  const std::vector<Value> ends = value.node().is_array() ? value.list(2, 2, example) : std::vector{value, value};
  const double low = ends[0].number(limits);
  return {low, ends[1].number({low, limits.high})};
}

std::vector<ScatterRule> read_scatter(const Value& value, const GroundDefinition& so_far, const GroundFiles& files) {
  const Table table(value, {"kind", "name", "seed", "spacing", "size", "on", "mask", "max_slope", "clumping", "color",
                            "coverage", "decay", "exponent", "model", "scale", "collider", "align", "sink"});
  ScatterRule rule = default_rule(read_scatter_kind(table));
  rule.entry = so_far.scatter.empty() ? 0 : so_far.scatter.back().entry + 1;
  check_law_keys(table, rule.kind);
  if (table.find("coverage")) {
    rule.size = covering_sizes;
    rule.on.fill(1.0);
  }
  if (const auto name = table.find("name")) rule.name = name->text();
  read_seed(table, rule.seed, rule.seed_text);
  table.read("spacing", rule.spacing, {0.25, 1e5});
  if (const auto size = table.find("size")) rule.size = read_range(*size, {0.02, 200.0}, "[0.3, 2]");
  if (rule.kind == ScatterKind::model) read_scatter_models(table, files, rule);
  if (const auto on = table.find("on")) read_surfaces(*on, *so_far.materials, rule);
  rule.masks = read_masks(table, so_far);
  table.read("align", rule.align, share_limits);
  table.read("sink", rule.sink, {0.0, 0.9});
  table.read("max_slope", rule.max_slope, {0.0, 90.0});
  table.read("clumping", rule.clumping, share_limits);
  if (const auto color = table.find("color")) rule.color = read_color(*color);
  std::vector<ScatterRule> rules = read_size_classes(table, rule);
  for (const ScatterRule& other : so_far.scatter) {
    if (scatter_seed(so_far, other) == scatter_seed(so_far, rules.front()))
      table.value().fail(
          "this scatter would stand on the same spots as an earlier one: give it a 'name' or a 'seed' of its own");
  }
  return rules;
}

}  // namespace stillpoint::engine::world_file

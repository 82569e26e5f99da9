#include <algorithm>

#include "ground/file/keys.h"
#include "ground/scatter/scatter.h"
#include "ground/scatter/size_classes.h"

namespace stillpoint::engine::world_file {
namespace {

/// An instance may be at most this many times as large as the spacing of its rule. Otherwise a ray would have to test
/// thousands of instances at each place.
constexpr double max_crowding = 8.0;
/// The diameters of the rocks of an entry that has a `coverage` and no `size`.
constexpr Range covering_sizes{0.1, 3.0};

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

std::vector<ScatterRule> read_scatter(const Value& value, const GroundDefinition& so_far) {
  const Table table(value, {"kind", "name", "seed", "spacing", "size", "on", "mask", "max_slope", "clumping", "color",
                            "coverage", "decay", "exponent"});
  ScatterRule rule =
      default_rule(static_cast<ScatterKind>(table.require("kind", "\"conifer\"").choice(scatter_kind_names)));
  rule.entry = so_far.scatter.empty() ? 0 : so_far.scatter.back().entry + 1;
  check_law_keys(table, rule.kind);
  if (table.find("coverage")) {
    rule.size = covering_sizes;
    rule.on.fill(1.0);
  }
  if (const auto name = table.find("name")) rule.name = name->text();
  read_seed(table, rule.seed, rule.seed_text);
  table.read("spacing", rule.spacing, {0.25, 1e5});
  if (const auto size = table.find("size")) {
    const std::vector<Value> ends = size->node().is_array() ? size->list(2, 2, "[0.3, 2]") : std::vector{*size, *size};
    rule.size.low = ends[0].number({0.02, 200.0});
    rule.size.high = ends[1].number({rule.size.low, 200.0});
  }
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
  std::vector<ScatterRule> rules = read_size_classes(table, rule);
  for (const ScatterRule& other : so_far.scatter) {
    if (scatter_seed(so_far, other) == scatter_seed(so_far, rules.front()))
      table.value().fail(
          "this scatter would stand on the same spots as an earlier one: give it a 'name' or a 'seed' of its own");
  }
  return rules;
}

}  // namespace stillpoint::engine::world_file

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/spelling.h"
#include "ground/file/keys.h"
#include "ground/landforms/path_distance.h"
#include "ground/layers/kind.h"
#include "ground/query/signals.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr std::size_t max_masks = 8;
constexpr std::size_t max_terms = 16;
constexpr std::size_t max_mask_points = 1024;

/// Lists the kinds that have a mark, as in "erosion, dunes and stones".
std::string kinds_with_marks() {
  std::vector<std::string_view> names;
  for (const auto& kind : terrain::make_layer_kinds()) {
    if (kind->traits().has_mark()) names.push_back(kind->name());
  }
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

Signal find_signal(std::string_view name, const Value& place, const std::vector<Layer>& earlier) {
  const auto found = std::find(built_in_signals.begin(), built_in_signals.end(), name);
  if (found != built_in_signals.end()) return {static_cast<Signal::Source>(found - built_in_signals.begin())};

  const bool mark = name.ends_with(mark_suffix);
  if (mark) name.remove_suffix(mark_suffix.size());
  std::vector<std::string_view> known(built_in_signals.begin(), built_in_signals.end());
  for (int index = 0; index < std::ssize(earlier); ++index) {
    const Layer& layer = earlier[index];
    if (layer.name.empty()) continue;
    known.push_back(layer.name);
    if (layer.name != name) continue;
    if (mark && !layer.kind->traits().has_mark()) place.fail("'{}' has no mark: only {} do", name, kinds_with_marks());
    return {mark ? Signal::Source::mark : Signal::Source::layer, index};
  }
  place.fail("no earlier layer is named '{}': did you mean '{}'? The other signals are {}", shortened(name),
             nearest_word(name, known), fmt::join(built_in_signals, ", "));
}

}  // namespace

bool is_signal_name(std::string_view name) {
  return std::ranges::count(built_in_signals, name) > 0 || name.ends_with(mark_suffix);
}

Sum read_sum(const Value& value, const std::vector<Layer>& earlier) {
  if (value.node().is_string()) return {{find_signal(value.text(), value, earlier)}};
  const toml::table* table = value.node().as_table();
  if (table == nullptr)
    value.wrong_type("a name in quotes, or names and weights such as { height = 1, latitude = 50 }");
  if (table->empty() || table->size() > max_terms)
    value.fail("'{}' has {} names: give 1 to {}", value.key(), table->size(), max_terms);
  Sum sum;
  for (const auto& [name, node] : *table) {
    const Value weight(node, name.str());
    if (node.is_table()) weight.fail("put a name with a dot in quotes, as in \"{}.mark\" = 1", name.str());
    sum.push_back({find_signal(name.str(), weight, earlier), weight.number({-1e6, 1e6})});
  }
  // The order of a sum decides its last bits, so the terms are sorted. The order depends neither on the file's order
  // nor on the name of a layer that has a text for its seed, because such a layer may be renamed.
  const auto sort_key = [&](const Term& term) {
    const auto source = static_cast<std::size_t>(term.signal.source);
    if (source < built_in_signals.size()) return std::string(built_in_signals.at(source));
    const Layer& layer = earlier[term.signal.layer];
    return (layer.seed_text.empty() ? layer.name : layer.seed_text) +
           std::string(term.signal.source == Signal::Source::mark ? mark_suffix : "");
  };
  std::ranges::stable_sort(sum, {}, sort_key);
  return sum;
}

std::vector<Mask> read_masks(const Table& table, const GroundDefinition& so_far) {
  std::vector<Mask> masks;
  for (const Value& value : table.tables("mask", max_masks)) {
    const Table keys(value, {"of", "from", "to", "floor", "at", "path"});
    const bool is_placed = keys.find("at") || keys.find("path");
    Mask mask;
    if (!is_placed || keys.find("of")) mask.of = read_sum(keys.require("of", "\"height\""), so_far.layers);
    if (is_placed) std::ignore = std::pair(keys.require("from", "20000"), keys.require("to", "5000"));
    keys.read("from", mask.from);
    keys.read("to", mask.to);
    keys.read("floor", mask.floor, share_limits);
    if (std::abs(mask.to - mask.from) < 1e-6) keys.value().fail("a mask's 'from' and 'to' are equal: set them apart");
    if (is_placed) {
      // Without other signals, a distance past both ends of the step makes no difference.
      const double limit = mask.of.empty() ? 2.0 * std::max({mask.from, mask.to, 1.0}) : 3.0 * so_far.shape.radius();
      const std::vector<Site> points = read_place_or_path(keys, so_far.shape, max_mask_points);
      const auto path =
          value.with_location([&] { return std::make_shared<PathDistance>(so_far.shape, points, limit); });
      mask.of.push_back({{.source = Signal::Source::path, .path = path}});
    }
    masks.push_back(std::move(mask));
  }
  return masks;
}

}  // namespace stillpoint::engine::world_file

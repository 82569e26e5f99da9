#include "base/toml_table.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/spelling.h"

namespace stillpoint::engine::world_file {
namespace {

std::string_view type_name(const toml::node& node) {
  if (node.is_string()) return "text in quotes";
  if (node.is_number()) return "a number";
  if (node.is_boolean()) return "true or false";
  if (node.is_array()) return "a list";
  return node.is_table() ? "a table" : "a date or time";
}

/// Returns advice on how to fix an unknown key.
std::string unknown_key_advice(std::string_view word, std::span<const std::string_view> known) {
  if (word == "viewpoint" || word == "object") return fmt::format("write [[{}]], with no dot before it", word);
  const bool has_water = std::ranges::count(known, "water") > 0;
  if (has_water ? word.starts_with("lake") : word == "water") return "write [[body.water]]";
  const std::string_view nearest = nearest_word(word, known);
  if (2 * edit_distance(word, nearest) <= std::max(word.size(), nearest.size()))
    return fmt::format("did you mean '{}'?", nearest);
  return fmt::format("its keys are {}", fmt::join(known, ", "));
}

}  // namespace

void for_each_source(toml::node& node, const std::function<void(toml::source_region&)>& change) {
  // toml++ has no setter for a node's source location.
  change(const_cast<toml::source_region&>(node.source()));
  if (toml::table* const table = node.as_table()) {
    for (auto&& entry : *table) for_each_source(entry.second, change);
  } else if (toml::array* const array = node.as_array()) {
    for (toml::node& element : *array) for_each_source(element, change);
  }
}

std::string Value::place() const {
  const toml::source_region& source = node_->source();
  if (!source.path) return "";
  return source.begin.line == 0 ? *source.path : fmt::format("{}, line {}", *source.path, source.begin.line);
}

void Value::fail(std::string_view message) const {
  const std::string where = place();
  throw Error(where.empty() ? std::string(message) : fmt::format("{}: {}", where, message));
}

void Value::wrong_type(std::string_view wanted) const {
  fail("'{}' must be {}, not {}", key_, wanted, type_name(*node_));
}

double Value::number(Limits limits) const {
  if (!node_->is_number()) wrong_type("a number");
  const double value =
      node_->is_integer() ? static_cast<double>(node_->as_integer()->get()) : node_->as_floating_point()->get();
  if (!(value >= limits.low && value <= limits.high)) {
    fail("'{}' is {}, {}: give a number from {} to {}", key_, value,
         std::isfinite(value) ? "past its limit" : "which is not finite", limits.low, limits.high);
  }
  return value;
}

std::int64_t Value::integer(std::int64_t low, std::int64_t high) const {
  if (!node_->is_number()) wrong_type("a whole number");
  std::int64_t value = 0;
  if (node_->is_integer()) {
    value = node_->as_integer()->get();
  } else {
    const double real = number({-0x1p53, 0x1p53});
    if (real != std::floor(real)) fail("'{}' is {}: give a whole number", key_, real);
    value = static_cast<std::int64_t>(real);
  }
  if (value < low || value > high)
    fail("'{}' is {}, past its limit: give a whole number from {} to {}", key_, value, low, high);
  return value;
}

bool Value::boolean() const {
  if (!node_->is_boolean()) wrong_type("true or false");
  return node_->as_boolean()->get();
}

std::string Value::text() const {
  if (!node_->is_string()) wrong_type("text in quotes");
  const std::string& value = node_->as_string()->get();
  const auto control = [](char letter) { return static_cast<unsigned char>(letter) < 0x20; };
  if (value.empty() || value.size() > 256 || std::any_of(value.begin(), value.end(), control))
    fail("'{}' must be one line of 1 to 256 bytes", key_);
  return value;
}

std::size_t Value::choice(std::span<const std::string_view> names, std::string_view owner) const {
  const std::string name = text();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    const std::string_view nearest = nearest_word(name, names);
    const bool close = edit_distance(name, nearest) <= 2;
    fail("{} has no {} '{}'{} The choices are {}", owner, key_, name,
         close ? fmt::format(": did you mean '{}'?", nearest) : ".", fmt::join(names, ", "));
  }
  return found - names.begin();
}

std::vector<Value> Value::list(std::size_t min_size, std::size_t max_size, std::string_view example) const {
  const toml::array* array = node_->as_array();
  if (array == nullptr) wrong_type(fmt::format("a list such as {}", example));
  if (array->size() < min_size || array->size() > max_size) {
    const std::string sizes =
        min_size == max_size ? fmt::to_string(min_size) : fmt::format("{} to {}", min_size, max_size);
    fail("'{}' has {} entries: give {}, as in {}", key_, array->size(), sizes, example);
  }
  std::vector<Value> values;
  for (const toml::node& element : *array) values.emplace_back(element, key_);
  return values;
}

Table::Table(const Value& value, const std::vector<std::string_view>& known,
             const std::vector<std::string_view>& suggested)
    : value_(value) {
  if (!value.node().is_table()) value.wrong_type(fmt::format("a table with keys such as '{}'", known.front()));
  for (const auto& [key, node] : *value.node().as_table()) {
    if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
    const std::string_view word = shortened(key.str());
    Value(node, key.str())
        .fail("unknown key '{}' in {}: {}", word, value.key(),
              unknown_key_advice(word, suggested.empty() ? known : suggested));
  }
}

std::optional<Value> Table::find(std::string_view key) const {
  const toml::table& table = *value_.node().as_table();
  const auto found = table.find(key);
  if (found == table.end()) return std::nullopt;
  return Value(found->second, found->first.str());
}

Value Table::require(std::string_view key, std::string_view example) const {
  const std::optional<Value> value = find(key);
  if (!value) value_.fail("{} lacks '{}': add it, as in {} = {}", value_.key(), key, key, example);
  return *value;
}

void Table::read(std::string_view key, double& target, Limits limits) const {
  if (const auto value = find(key)) target = value->number(limits);
}

void Table::read(std::string_view key, bool& target) const {
  if (const auto value = find(key)) target = value->boolean();
}

std::vector<Value> Table::tables(std::string_view key, std::size_t limit) const {
  const std::optional<Value> value = find(key);
  if (!value) return {};
  if (!value->node().is_array()) return {*value};
  std::vector<Value> values = value->list(0, SIZE_MAX, "");
  if (values.size() > limit) values[limit].fail("one '{}' too many: the limit is {}", key, limit);
  return values;
}

}  // namespace stillpoint::engine::world_file

#include "net/server/commands/json_values.h"

#include "base/errors.h"
#include "net/server/commands/command.h"

namespace stillpoint::engine::server {
namespace {

constexpr int max_nesting = 32;
constexpr std::size_t max_keys = 1024;

}  // namespace

Json parse_json(std::string_view text, bool is_batch) {
  Json json;
  std::size_t keys = 0;
  std::size_t changes = 0;
  try {
    json = Json::parse(text, [&](int depth, Json::parse_event_t event, Json& /*value*/) {
      if (depth > max_nesting) throw_error("nesting is past the limit of {}", max_nesting);
      // In a batch, the limit on keys is for each change.
      if (is_batch && depth == 2 && event == Json::parse_event_t::object_start) {
        keys = 0;
        if (++changes > max_batch_changes) throw_error("a batch has at most {} changes", max_batch_changes);
      }
      // The parser searches the earlier keys for each key, and the enclosing list for each object, so its time grows
      // with the square of their number.
      if ((event == Json::parse_event_t::key || event == Json::parse_event_t::object_start) && ++keys > max_keys)
        throw_error("the body is past the limit of {} keys", max_keys);
      return true;
    });
  } catch (const Json::parse_error& error) {
    throw_error("the body is not valid JSON, at byte {}", error.byte);
  } catch (const Json::exception&) {
    throw Error("the body has a number that is too large");
  }
  if (!json.is_object()) throw Error("the body must be a JSON object, such as {\"at\": [46.5, 8.0, 10]}");
  return json;
}

std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

std::unique_ptr<toml::node> tree_of(const Json& json) {
  if (json.is_null()) throw Error("a list has null in it: give a value");
  if (json.is_string()) return std::make_unique<toml::value<std::string>>(json.get<std::string>());
  if (json.is_boolean()) return std::make_unique<toml::value<bool>>(json.get<bool>());
  // A double cannot hold every tag.
  if (json.is_number_unsigned() && json.get<std::uint64_t>() <= INT64_MAX)
    return std::make_unique<toml::value<std::int64_t>>(json.get<std::int64_t>());
  if (json.is_number()) return std::make_unique<toml::value<double>>(json.get<double>());
  if (json.is_array()) {
    auto list = std::make_unique<toml::array>();
    for (const Json& element : json) list->push_back(std::move(*tree_of(element)));
    return list;
  }
  auto table = std::make_unique<toml::table>();
  for (const auto& [key, value] : json.items()) {
    if (!value.is_null()) table->insert(key, std::move(*tree_of(value)));
  }
  return table;
}

}  // namespace stillpoint::engine::server

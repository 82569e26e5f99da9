#include "cli/options/values.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.h"
#include "formats/text/numbers.h"
#include "ground/lod/terrain_lod.h"

namespace stillpoint::engine::app {
namespace {

/// Like `parse_plain_number`, but allows surrounding spaces and a plus sign.
std::optional<double> typed_number(std::string_view text) {
  text = trimmed(text);
  return parse_plain_number(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0));
}

/// `name` is what the error message calls the number.
std::int64_t parse_integer(std::string_view name, std::string_view text, std::int64_t low, std::int64_t high) {
  std::int64_t value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(end - text.size(), end, value);
  if (error != std::errc() || stop != end || value < low || value > high)
    throw_error("{} is '{}': give a whole number from {} to the limit of {}", name, text, low, high);
  return value;
}

/// Parses comma-separated numbers. The result is empty if any of them is invalid.
std::vector<double> parse_numbers(std::string_view text) {
  std::vector<double> values;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    const std::optional<double> value = typed_number(text.substr(start, end - start));
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

}  // namespace

ValueParser<double> number(double example, double low, double high) {
  example = std::clamp(example, low, high);
  return [=](const OptionBase& option) {
    const std::optional<double> value = typed_number(option.text);
    if (!value) throw_error("{} is '{}': give a finite number, such as {}", option.name, option.text, example);
    if (*value < low || *value > high)
      throw_error("{} is {}, past its limit: give a number from {} to {}", option.name, option.text, low, high);
    return *value;
  };
}

ValueParser<std::int64_t> integer(std::int64_t low, std::int64_t high) {
  return [=](const OptionBase& option) { return parse_integer(option.name, option.text, low, high); };
}

std::size_t parse_choice(const OptionBase& option, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, option.text);
  if (found == names.end()) throw_error("{} is '{}': choose from {}", option.name, option.text, fmt::join(names, ", "));
  return found - names.begin();
}

glm::dvec4 numbers(const OptionBase& option) {
  const auto count = 1 + std::ranges::count(std::string_view(option.placeholder), ',');
  const std::vector<double> list = parse_numbers(option.text);
  if (std::ssize(list) != count)
    throw_error("{} is '{}': give {}, as {} finite numbers parted by commas", option.name, option.text,
                option.placeholder, count);
  glm::dvec4 values(0.0);
  for (int k = 0; k < count; ++k) values[k] = list[k];
  return values;
}

std::vector<double> number_list(const OptionBase& option) {
  std::vector<double> list = parse_numbers(option.text);
  if (list.empty())
    throw_error("{} is '{}': give {}, as finite numbers parted by commas", option.name, option.text,
                option.placeholder);
  return list;
}

Coordinates lat_lon(const OptionBase& option) {
  const glm::dvec4 values = numbers(option);
  return {values.x, values.y};
}

ValueParser<glm::ivec2> dimensions(const char* example, int low, int high) {
  return [=](const OptionBase& option) {
    const std::string& text = option.text;
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string::npos) throw_error("{} is '{}': give WxH, such as {}", option.name, text, example);
    return glm::ivec2{parse_integer(fmt::format("the width in {}", option.name), text.substr(0, cross), low, high),
                      parse_integer(fmt::format("the height in {}", option.name), text.substr(cross + 1), low, high)};
  };
}

ValueParser<glm::ivec2> picture_size() { return dimensions("1280x720", 1, Lens::max_side); }

void allow_one(std::initializer_list<const OptionBase*> options) {
  std::vector<std::string_view> given;
  for (const OptionBase* option : options) {
    if (option->given) given.emplace_back(option->name);
  }
  if (given.size() > 1) throw_error("{} exclude each other: give one", fmt::join(given, " and "));
}

Range rising_pair(const OptionBase& option) {
  const glm::dvec2 range = numbers(option);
  if (range.x >= range.y) throw_error("{} is '{}': give the lower first", option.name, option.text);
  return {range.x, range.y};
}

}  // namespace stillpoint::engine::app

#include "assets/column_name.h"

#include <algorithm>

namespace stillpoint::engine {
namespace {

constexpr std::string_view word_breaks = " _-/,.()[]";

bool names_unit(std::string_view word) {
  return unit_size(Quantity::length, word) || unit_size(Quantity::angle, word) || unit_size(Quantity::time, word);
}

/// Where the unit begins: at a bracket, or else at a last word that names one.
std::size_t start_of_unit(std::string_view text) {
  if (const std::size_t bracket = text.find_first_of("(["); bracket != std::string_view::npos) return bracket;
  for (std::size_t at = text.size(); at > 1;) {
    --at;
    const bool hump = text[at] >= 'A' && text[at] <= 'Z' && text[at - 1] >= 'a' && text[at - 1] <= 'z';
    if (!hump && word_breaks.find(text[at - 1]) == std::string_view::npos) continue;
    const bool minimum = letters_of(text.substr(at)) == "min" && letters_of(text) != "timemin";
    return names_unit(text.substr(at)) && !minimum ? at : text.size();
  }
  return text.size();
}

}  // namespace

ColumnName::ColumnName(std::string_view text) : key(letters_of(text.substr(0, start_of_unit(text)))) {
  for (const std::string_view unit : {"degrees", "deg", "dd"}) {
    if (key.ends_with(unit)) key.erase(key.size() - unit.size());
  }
  text.remove_prefix(start_of_unit(text));
  if (text.starts_with('(') || text.starts_with('[')) text.remove_prefix(1);
  words.emplace_back(text);
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(word_breaks), text.size());
    if (end > 0) words.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

std::optional<double> ColumnName::unit(Quantity quantity) const {
  for (const std::string& word : words) {
    if (const std::optional<double> size = unit_size(quantity, word)) return size;
  }
  return words.size() == 2 && names_unit(words.back()) ? std::nullopt : std::optional(1.0);
}

bool ColumnName::counts_south_or_west() const {
  const auto has_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(words, [&](auto& word) { return std::ranges::count(names, letters_of(word)) > 0; });
  };
  return has_any({"s", "w", "south", "west", "degs", "degw"}) && !has_any({"n", "e", "north", "east", "m", "negative"});
}

}  // namespace stillpoint::engine

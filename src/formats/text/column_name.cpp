#include "formats/text/column_name.h"

#include <algorithm>

#include "formats/text/numbers.h"

namespace stillpoint::engine {
namespace {

constexpr std::string_view word_breaks = " _-+/,:()[]{}";

bool is_among(std::string_view word, std::initializer_list<std::string_view> names) {
  const bool ascii = std::ranges::all_of(word, [](unsigned char letter) { return letter < 0x80; });
  return ascii && std::ranges::count(names, alphanumeric_key(word)) > 0;
}

bool names_unit(std::string_view word) {
  // These units are ambiguous or unsupported. They are listed so that "range_nm" is rejected, and is not mistaken for
  // an unrelated column.
  return is_among(word, {"nm", "um", "au", "ly", "fathoms", "mil", "mils", "grad", "grads", "cdeg", "mdeg", "urad",
                         "rev", "turns", "pct", "percent", "weeks", "yr", "years"}) ||
         unit_size(Quantity::length, word) || unit_size(Quantity::angle, word) || unit_size(Quantity::time, word);
}

/// Whether a word gives only the reference or the direction of the numbers, and says nothing about their scale.
bool is_qualifier(std::string_view word, Quantity quantity) {
  return is_among(word,
                  {"agl", "asl", "msl", "amsl", "wgs", "wgs84", "84",    "epsg", "4326", "decimal",  "true",
                   "utc", "x",   "y",   "z",    "n",   "e",     "north", "east", "up",   "positive", "negative"}) ||
         (quantity == Quantity::angle && is_among(word, {"s", "w", "south", "west", "ns", "ew", "cw", "clockwise",
                                                         "vertical", "0", "90", "180", "360"}));
}

/// Returns the offset at which a title's unit begins. That is the last word before any bracket if that word names a
/// unit, and otherwise the bracket or the end of the title.
std::size_t start_of_unit(std::string_view text) {
  text = text.substr(0, text.find_first_of("([{"));
  const std::size_t end = text.find_last_not_of(word_breaks) + 1;
  for (std::size_t at = end; at > 1;) {
    --at;
    const bool camel_case_break = text[at] >= 'A' && text[at] <= 'Z' && text[at - 1] >= 'a' && text[at - 1] <= 'z';
    if (!camel_case_break && text[at - 1] != '.' && word_breaks.find(text[at - 1]) == std::string_view::npos) continue;
    const bool minimum = alphanumeric_key(text.substr(at)) == "min" && alphanumeric_key(text) != "timemin";
    return names_unit(text.substr(at, end - at)) && !minimum ? at : text.size();
  }
  return text.size();
}

}  // namespace

ColumnName::ColumnName(std::string_view header) {
  std::string spelled(header);
  replace_all(spelled, {"（", "［"}, "(");
  replace_all(spelled, {"）", "］"}, ")");
  replace_all(spelled, {"\u00A0"}, " ");
  const std::string_view text = spelled;
  std::string_view name = text.substr(0, start_of_unit(text));
  std::string rest(text.substr(name.size()));
  if (name.ends_with(" in ") || name.ends_with("_in_")) name.remove_suffix(4);
  key = alphanumeric_key(name);
  for (const std::string_view unit : {"degrees", "deg", "dd"}) {
    if (key.ends_with(unit)) key.erase(key.size() - unit.size());
  }
  for (const std::string_view sign : {"°", "º"}) {
    if (const std::size_t at = rest.find(sign); at != std::string::npos) rest.replace(at, sign.size(), " deg ");
  }
  for (std::size_t start = 0, end = 0; start < rest.size(); start = end + 1) {
    end = std::min(rest.find_first_of(word_breaks, start), rest.size());
    std::string word = rest.substr(start, end - start);
    if (word != "degs" && is_among(word, {"degn", "dege", "degs", "degw"})) {
      words.emplace_back("deg");
      word.erase(0, 3);
    }
    if (!word.empty() && (words.empty() || word != words.back())) words.push_back(word);
  }
  if (words.size() > 1 && is_among(words.front(), {"in"})) words.erase(words.begin());
}

std::optional<double> ColumnName::unit(Quantity quantity) const {
  std::string name;
  for (const std::string& word : words) {
    if (is_among(word, {"above", "from", "since", "relative"})) break;
    if (is_qualifier(word, quantity)) continue;
    // `unit_size` ignores symbols and non-Latin words, so such a word would be dropped without notice.
    if (alphanumeric_key(word).empty()) return std::nullopt;
    name += word;
  }
  return name.empty() ? 1.0 : unit_size(quantity, name);
}

bool ColumnName::is_positive_south_or_west() const {
  const auto has_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, names); });
  };
  return has_any({"s", "w", "south", "west"}) && !has_any({"n", "e", "north", "east", "negative"});
}

bool ColumnName::is_above_sea_level() const {
  return std::ranges::any_of(
      words, [](const std::string& word) { return is_among(word, {"asl", "msl", "amsl", "masl", "sea"}); });
}

}  // namespace stillpoint::engine

#include "formats/text/numbers.h"

#include <array>
#include <cmath>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace stillpoint::engine {
namespace {

constexpr std::array<std::string_view, 4> spaces{" ", "\t", "\u00A0", "\u202F"};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Removes the wrapping that spreadsheets add to a number, and replaces typographic dashes and spaces with ASCII ones.
std::string strip_formatting(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with("=\"") && text.ends_with('"') && text.size() > 3) text = text.substr(2, text.size() - 3);
  if (text.starts_with('\'')) text.remove_prefix(1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string result(text);
  replace_all(result, {"\u2212", "\u2013"}, "-");
  replace_all(result, {"\u00A0", "\u202F"}, " ");
  return result;
}

/// Removes each `mark` as a thousands separator. Returns false and changes nothing if any of them is not between a
/// digit and a group of three digits.
bool remove_grouping(std::string& text, char mark) {
  const auto digit = [&](std::size_t at) { return at < text.size() && is_digit(text[at]); };
  for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
    if (at == 0 || !digit(at - 1) || !digit(at + 1) || !digit(at + 2) || !digit(at + 3) || digit(at + 4)) return false;
  }
  std::erase(text, mark);
  return true;
}

/// Parses degrees, minutes and seconds, as in "46 30 15.5". The minutes and seconds are optional.
std::optional<double> parse_sexagesimal(std::string_view text) {
  double degrees = 0.0;
  double unit = 1.0;
  bool fractional = false;
  for (text = trimmed(text); !text.empty(); unit *= 60.0) {
    const std::string_view part = text.substr(0, text.find(' '));
    const std::optional<double> value = parse_plain_number(part);
    if (!value || part.starts_with('-') || fractional || unit > 3600.0 || (unit > 1.0 && *value >= 60.0)) return {};
    fractional = *value != std::floor(*value);
    degrees += *value / unit;
    text = trimmed(text.substr(part.size()));
  }
  return unit > 1.0 ? std::optional(degrees) : std::nullopt;
}

}  // namespace

void replace_all(std::string& text, std::initializer_list<std::string_view> olds, std::string_view replacement) {
  for (const std::string_view old : olds) {
    if (text.find(old) == std::string::npos) continue;
    std::string result;
    std::size_t start = 0;
    for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, start)) {
      result.append(text, start, at - start).append(replacement);
      start = at + old.size();
    }
    text = result.append(text, start);
  }
}

std::string_view trimmed(std::string_view text) {
  if (text.empty() || (is_digit(text.back()) && (is_digit(text.front()) || text.front() == '-'))) return text;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::optional<double> parse_plain_number(std::string_view text) {
  double value = 0.0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(end - text.size(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  // Before version 4, fast_float rounds a number such as 1e-999 to zero without reporting that it is out of range.
  const bool underflow = value == 0.0 && text.find_first_of("123456789") < text.find_first_of("eE");
  return underflow ? std::nullopt : std::optional(value);
}

std::optional<std::string> normalize_number_text(std::string_view text) {
  std::string number = strip_formatting(text);
  if (!remove_grouping(number, ' ') || !remove_grouping(number, '\'')) return std::nullopt;
  const std::size_t last = number.find_last_of(".,");
  if (last != std::string::npos) {
    const char mark = number[last];
    const char other = mark == ',' ? '.' : ',';
    if (!remove_grouping(number, number.find(mark) == last ? other : mark)) return std::nullopt;
    std::replace(number.begin(), number.end(), ',', '.');
  }
  return parse_plain_number(number) ? std::optional(number) : std::nullopt;
}

std::optional<std::string> normalize_angle_text(std::string_view text, std::string_view hemispheres) {
  std::string angle = strip_formatting(text);
  std::replace(angle.begin(), angle.end(), ',', '.');
  if (parse_plain_number(angle)) return angle;
  if (angle.empty()) return std::nullopt;

  const auto hemisphere = [&](char letter) { return hemispheres.find(static_cast<char>(letter & ~0x20)); };
  bool negative = angle.front() == '-';
  if (negative || hemisphere(angle.front()) != std::string_view::npos) {
    negative |= hemisphere(angle.front()) == 1;
    angle.erase(0, 1);
  } else if (hemisphere(angle.back()) != std::string_view::npos) {
    negative = hemisphere(angle.back()) == 1;
    angle.pop_back();
  }
  replace_all(angle, {"°", "º", "'", "\"", "′", "″", "’", "”", ":"}, " ");
  const std::optional<double> degrees = parse_sexagesimal(angle);
  if (!degrees) return std::nullopt;
  return fmt::format("{}", negative ? -*degrees : *degrees);
}

bool could_be_grouped(std::string_view text, char mark) {
  std::string number = strip_formatting(text);
  if (number.starts_with('-')) number.erase(0, 1);
  const std::size_t at = number.find(mark);
  return at <= 3 && number.size() == at + 4 && number.front() != '0' && remove_grouping(number, mark);
}

char proven_mark(std::string_view number) {
  const std::size_t last = number.find_last_of(".,");
  if (last == std::string_view::npos || could_be_grouped(number, number[last])) return 0;
  // A repeated mark is a thousands separator, so the other mark is the decimal one.
  if (number.find(number[last]) == last) return number[last];
  return number[last] == '.' ? ',' : '.';
}

}  // namespace stillpoint::engine

#pragma once

#include <optional>
#include <string>
#include <string_view>

// Parses numbers and angles in the spellings that people and spreadsheets use. Nothing here depends on the locale. Each
// function that returns an optional returns nothing for text that it cannot parse.
namespace stillpoint::engine {

/// Replaces every occurrence of each of `olds`, in linear time.
void replace_all(std::string& text, std::initializer_list<std::string_view> olds, std::string_view replacement);

/// Returns the text without the spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

/// Parses text that is exactly one finite number in the plain spelling, such as -1.5e3.
std::optional<double> parse_plain_number(std::string_view text);

/// Returns the plain spelling of a number that may have a decimal comma, thousands separators, a plus sign, a
/// typographic minus, or the apostrophe or ="..." that keeps it text in a spreadsheet. A single comma or point is taken
/// as the decimal mark.
std::optional<std::string> normalize_number_text(std::string_view text);

/// Returns the plain spelling of an angle in degrees. The text may also have a degree sign, minutes and seconds, and
/// one of the two letters in `hemispheres`, which is "NS" or "EW".
std::optional<std::string> normalize_angle_text(std::string_view text, std::string_view hemispheres);

/// Whether the number's only `mark` could be either a decimal mark or a thousands separator, as in 1,234.
bool could_be_grouped(std::string_view text, char mark);

/// Returns the decimal mark that a number's spelling proves, or zero. 1,234,567 proves a point, and 1,234 proves
/// nothing.
char proven_mark(std::string_view number);

}  // namespace stillpoint::engine

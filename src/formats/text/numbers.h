#pragma once

#include <optional>
#include <string>
#include <string_view>

// Numbers as people type them.
namespace stillpoint::engine {

/// Without spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

/// A finite number as programs write it, and nothing else.
std::optional<double> plain_number(std::string_view text);

/// The plain spelling of a number that may have a decimal comma, grouped thousands, a plus, a typographic minus, or
/// the apostrophe or ="..." that keeps it text in a spreadsheet. One comma or point alone is the decimal mark.
std::optional<std::string> respelled_number(std::string_view text);

/// The same for degrees, which may also have a degree sign, minutes and seconds, and one of the two `hemispheres`:
/// "NS" or "EW".
std::optional<std::string> respelled_angle(std::string_view text, std::string_view hemispheres);

/// Whether its one `mark` could as well group thousands, as in 1,234.
bool could_be_grouped(std::string_view text, char mark);

}  // namespace stillpoint::engine

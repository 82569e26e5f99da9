#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Looks up units of length, angle and time by the names and abbreviations that files use.
namespace stillpoint::engine {

enum class Quantity : std::uint8_t { length, angle, time };

/// Returns only the ASCII letters and digits of the text, in lower case, so that names can be compared loosely.
std::string alphanumeric_key(std::string_view text);

/// Returns the size of a unit in meters, degrees or seconds, or nothing if `name` is not a unit of the quantity.
std::optional<double> unit_size(Quantity quantity, std::string_view name);

}  // namespace stillpoint::engine

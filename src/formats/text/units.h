#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Units as people name them.
namespace stillpoint::engine {

enum class Quantity : std::uint8_t { length, angle, time };

/// Its ASCII letters and digits alone, in lower case.
std::string letters_of(std::string_view text);

/// In meters, degrees or seconds. None if that is no unit of the quantity.
std::optional<double> unit_size(Quantity quantity, std::string_view name);

}  // namespace stillpoint::engine

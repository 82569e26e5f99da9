#pragma once

#include <array>

#include "base/space/position.h"

// These functions convert positions to and from whole centimeters relative to the position `zero`, in the range of a
// 32-bit integer. Centimeters survive a round trip exactly.
namespace stillpoint::engine {

using Centimeters = std::array<std::int64_t, 3>;

/// Rounds to the nearest centimeter. Throws an `Error` if a coordinate does not fit in 32 signed or unsigned bits.
Centimeters to_centimeters(const Position& position, const Position& zero, bool is_signed);
/// Each coordinate must fit in 32 bits.
Position from_centimeters(const Centimeters& centimeters, const Position& zero);

}  // namespace stillpoint::engine

#pragma once

#include <array>

#include "base/space/position.h"

// Coordinates in whole centimeters from a position `zero`, as 32-bit integers hold them. They survive a round trip.
namespace stillpoint::engine {

using Centimeters = std::array<std::int64_t, 3>;

/// The nearest. Throws for one that does not fit in 32 bits of the given kind.
Centimeters to_centimeters(const Position& position, const Position& zero, bool is_signed);
/// Of coordinates that fit in 32 bits.
Position from_centimeters(const Centimeters& centimeters, const Position& zero);

}  // namespace stillpoint::engine

#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace stillpoint::engine {

/// Converts to a half float, and clamps to the largest finite one. Unlike glm's conversion, it has no branches, which
/// matters for a table of half a million numbers.
inline std::uint16_t to_half(float value) {
  // Scaling by 2^-112 moves the exponent to a half's bias, and makes what is subnormal in a half subnormal here too.
  const auto bits = std::bit_cast<std::uint32_t>(std::min(std::abs(value), 65504.0F) * 0x1p-112F);
  return static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(value) >> 16 & 0x8000) | (bits + 0x1000) >> 13);
}

}  // namespace stillpoint::engine

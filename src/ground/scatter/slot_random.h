#pragma once

#include "base/random.h"
#include "base/space/cell.h"

namespace stillpoint::engine {

/// The random numbers of a slot, each from 0 to 1. An enumerator's value goes into the hash, so the order must not
/// change.
enum class SlotDraw : std::uint8_t {
  east,
  north,
  turn,
  width,
  depth,
  lean_east,
  lean_north,
  shape,
  clump,
  surface,
  mask,
  shade,
  slope_mask
};

inline std::uint64_t slot_hash(std::uint64_t seed, const Cell& slot) {
  const std::uint64_t place = static_cast<std::uint64_t>(slot.i) << 33 | static_cast<std::uint64_t>(slot.j) << 3;
  return Hasher().add_bits(seed ^ (place | static_cast<std::uint64_t>(slot.face))).value();
}

inline double unit_of_bits(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }
inline double random_unit(std::uint64_t hash, SlotDraw draw) {
  return unit_of_bits(Hasher().add_bits(hash + static_cast<unsigned>(draw)).value());
}

}  // namespace stillpoint::engine

#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/little_endian.h"

// These functions compress square grids of integers without loss. A grid is delta-coded along both axes, written as
// zigzag varints, and then compressed. docs/elevation.md specifies the format.
namespace stillpoint::engine::elevation {

/// A `.elev` file's grids are Zstandard frames. The ground library does not link Zstandard, so callers pass these in.
using Compress = std::function<std::string(std::span<const std::uint8_t> plain)>;
/// Returns the number of bytes that it wrote to `plain`. It throws an `Error` if the frame is damaged or does not fit.
using Decompress = std::function<std::size_t(std::string_view frame, std::span<std::uint8_t> plain)>;

/// Appends a grid to `bytes`. `order` is the number of rounds of delta coding. A higher order suits a smoother grid.
void pack(std::vector<std::int32_t> grid, int side, int order, const Compress& compress, std::string& bytes);

/// Reads what `pack` wrote. Throws an `Error` if the bytes are invalid, or if a value is outside `low` to `high`.
std::vector<std::int32_t> unpack(ByteReader& fields, int side, int order, std::int32_t low, std::int32_t high,
                                 const Decompress& decompress);

/// Returns a checksum that is the same on every machine and is never zero. It detects damage, but not forgery.
std::uint64_t digest_of(std::string_view bytes);

}  // namespace stillpoint::engine::elevation

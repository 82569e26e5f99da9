#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/little_endian.h"

// Square grids of integers, compressed without loss. docs/elevation.md has the format.
namespace stillpoint::engine::elevation {

/// A `.elev` file's grids are Zstandard frames. The ground library does not link Zstandard, so callers pass these in.
using Compress = std::function<std::string(std::span<const std::uint8_t> plain)>;
/// Returns the number of bytes that it wrote to `plain`. It throws an `Error` if the frame is damaged or does not fit.
using Decompress = std::function<std::size_t(std::string_view frame, std::span<std::uint8_t> plain)>;

/// `order` is how many times to take differences along each axis: more for a smoother grid.
void pack(std::vector<std::int32_t> grid, int side, int order, const Compress& compress, std::string& bytes);

/// Throws an `Error` for bytes that are no such grid, or that have a value outside `low` to `high`.
std::vector<std::int32_t> unpack(ByteReader& fields, int side, int order, std::int32_t low, std::int32_t high,
                                 const Decompress& decompress);

/// The same on every machine. It finds damage, and is no guard against forgery. Never zero.
std::uint64_t digest_of(std::string_view bytes);

}  // namespace stillpoint::engine::elevation

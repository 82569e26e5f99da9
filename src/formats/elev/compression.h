#pragma once

#include <cstdint>
#include <span>
#include <string>

// Implements the `Compress` and `Decompress` callbacks of `ground/elevation/packing.h` with the Zstandard library.
namespace stillpoint::engine::elevation {

std::string zstd_compress(std::span<const std::uint8_t> plain);
/// Returns the number of bytes written to `plain`. Throws an `Error` if the frame is damaged or does not fit.
std::size_t zstd_decompress(std::string_view frame, std::span<std::uint8_t> plain);

}  // namespace stillpoint::engine::elevation

#pragma once

#include <cstdint>
#include <span>
#include <string>

// The `Compress` and `Decompress` of `ground/elevation/packing.h`, by the Zstandard library.
namespace stillpoint::engine::elevation {

std::string zstd_compress(std::span<const std::uint8_t> plain);
std::size_t zstd_decompress(std::string_view frame, std::span<std::uint8_t> plain);

}  // namespace stillpoint::engine::elevation

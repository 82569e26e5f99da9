#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <span>

#include "base/space/vectors.h"

// Pictures of one channel, written a row at a time, top row first.
namespace stillpoint::engine {

template <class T>
using FillRow = std::function<void(int, std::span<T>)>;

/// Of 16 bits, with no gamma: they are not brightness.
void write_gray_png(const glm::ivec2& size, const FillRow<std::uint16_t>& fill, std::ostream& stream);
/// Little-endian, with no header.
void write_raw(const glm::ivec2& size, const FillRow<std::uint16_t>& fill, std::ostream& stream);
/// OpenEXR, uncompressed, with the channel R.
void write_exr(const glm::ivec2& size, const FillRow<float>& fill, std::ostream& stream);

}  // namespace stillpoint::engine

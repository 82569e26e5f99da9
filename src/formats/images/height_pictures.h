#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <span>

#include "base/space/vectors.h"

// Writers of single-channel images for heightmaps. Each asks `fill(y, row)` for one row at a time, from the top.
namespace stillpoint::engine {

template <class T>
using FillRow = std::function<void(int, std::span<T>)>;

/// Writes a 16-bit PNG. It declares no gamma, because the values are not brightness.
void write_gray_png(const glm::ivec2& size, const FillRow<std::uint16_t>& fill, std::ostream& stream);
/// Writes little-endian 16-bit samples with no header.
void write_raw(const glm::ivec2& size, const FillRow<std::uint16_t>& fill, std::ostream& stream);
/// Writes an uncompressed OpenEXR file with one float channel, named R.
void write_exr(const glm::ivec2& size, const FillRow<float>& fill, std::ostream& stream);

}  // namespace stillpoint::engine

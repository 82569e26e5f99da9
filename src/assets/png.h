#pragma once

#include <cstdint>
#include <functional>
#include <ostream>

namespace stillpoint::engine {

/// The first two are sRGB. The last is in the machine's byte order.
enum class PngPixel : std::uint8_t { rgb, rgba, gray16 };

/// `row(y)` gives each row's pixels, from the top.
void write_png_rows(int width, int height, PngPixel pixel, std::ostream& stream,
                    const std::function<const void*(int)>& row);

}  // namespace stillpoint::engine

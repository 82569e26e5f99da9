#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string_view>

namespace stillpoint::engine {

/// The first two are sRGB. The last is in the machine's byte order.
enum class PngPixel : std::uint8_t { rgb, rgba, gray16 };

/// `row(y)` gives each row's pixels, from the top. A `maker` is recorded in the file, for `is_png_from`.
void write_png_rows(int width, int height, PngPixel pixel, std::ostream& stream,
                    const std::function<const void*(int)>& row, std::string_view maker = {});

/// Whether a file that begins with these bytes was written with this `maker`, and has not been edited since.
bool is_png_from(std::string_view start, std::string_view maker);

}  // namespace stillpoint::engine

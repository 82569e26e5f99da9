#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string_view>

namespace stillpoint::engine {

/// The pixel formats. `rgb` and `rgba` are 8-bit sRGB, and `gray16` is in the machine's byte order. `untagged_rgb` is
/// like `rgb`, but the file does not say that it is sRGB.
enum class PngPixel : std::uint8_t { rgb, rgba, gray16, gray8, untagged_rgb };

/// Encodes a PNG. `row(y)` is called for each row from the top, and returns its pixels. A nonempty `maker` is recorded
/// in the file, for `is_png_from`.
void write_png_rows(int width, int height, PngPixel pixel, std::ostream& stream,
                    const std::function<const void*(int)>& row, std::string_view maker = {});

/// Whether a file that begins with these bytes was written with this `maker`, and has not been edited since.
bool is_png_from(std::string_view start, std::string_view maker);

/// Returns the maker that a file records, or nothing.
std::string_view png_maker(std::string_view start);

}  // namespace stillpoint::engine

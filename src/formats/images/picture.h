#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// An sRGB picture with three bytes per pixel. The top row comes first.
struct Picture {
  Picture(int picture_width, int picture_height)
      : width(picture_width), height(picture_height), rgb(std::size_t{3} * width * height) {}

  int width;
  int height;
  std::vector<std::uint8_t> rgb;

  [[nodiscard]] std::size_t index(int x, int y) const { return 3 * (static_cast<std::size_t>(y) * width + x); }
};

/// A depth buffer that holds each pixel's distance along the view axis, in meters. The top row comes first.
struct DepthPicture {
  int width = 0;
  int height = 0;
  std::vector<float> meters;

  [[nodiscard]] float at(int x, int y) const { return meters[static_cast<std::size_t>(y) * width + x]; }
};

inline DepthPicture blank_depth(int width, int height) {
  return {width, height, std::vector<float>(static_cast<std::size_t>(width) * height)};
}

/// A horizontal band of a picture, with rows counted from the top. The default band is the whole picture.
struct Rows {
  int top = 0;
  int count = INT_MAX;  ///< The band is shorter if the picture ends first.

  [[nodiscard]] int count_in(int height) const { return std::min(count, height - top); }
};

std::string png_bytes(const Picture& picture);
/// Writes a PNG file atomically. A nonempty `maker` is recorded in the file, for `is_png_from`.
void write_png(const Picture& picture, const std::filesystem::path& path, std::string_view maker = {});
/// Whether a file that begins with these bytes looks like the output of `write_pfm`. The format has no place for a
/// signature, so this checks for exactly the same header, followed by positive distances.
bool is_depth_pfm(std::string_view start);

/// The same for the outputs of `write_color_pfm` and `write_ids`, whose headers are padded as no other writer's are.
bool is_color_pfm(std::string_view start);
bool is_id_array(std::string_view start);

/// These writers call `draw` for a band of about 16 million pixels at a time, so that memory use does not grow with
/// the picture's height.
void write_png(int width, int height, const std::function<Picture(const Rows&)>& draw,
               const std::filesystem::path& path, std::string_view maker = {});
void write_pfm(int width, int height, const std::function<DepthPicture(const Rows&)>& draw,
               const std::filesystem::path& path);
/// Writes three floats for each pixel.
void write_color_pfm(int width, int height, const std::function<std::vector<glm::vec3>(const Rows&)>& draw,
                     const std::filesystem::path& path);
/// Writes a gray PNG. With a palette it would be easier to look at, but OpenCV would read the colors and not the
/// numbers.
void write_labels(int width, int height, const std::function<std::vector<std::uint8_t>(const Rows&)>& draw,
                  const std::filesystem::path& path, std::string_view maker);
/// Writes a NumPy array of 64-bit numbers, by row and then column.
void write_ids(int width, int height, const std::function<std::vector<std::uint64_t>(const Rows&)>& draw,
               const std::filesystem::path& path);

/// Downsamples a picture with a box filter into a rectangle of `target`. `source` holds only the band `rows` of that
/// picture, whose full height is `source_height`.
void paste_downsampled(const Picture& source, const Rows& rows, int source_height, Picture& target, int left, int top,
                       int width, int height);

}  // namespace stillpoint::engine

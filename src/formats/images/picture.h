#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace stillpoint::engine {

/// sRGB at three bytes a pixel, top row first.
struct Picture {
  Picture(int picture_width, int picture_height)
      : width(picture_width), height(picture_height), rgb(std::size_t{3} * width * height) {}

  int width;
  int height;
  std::vector<std::uint8_t> rgb;

  [[nodiscard]] std::size_t index(int x, int y) const { return 3 * (static_cast<std::size_t>(y) * width + x); }
};

/// Meters along the view axis, top row first.
struct DepthPicture {
  int width = 0;
  int height = 0;
  std::vector<float> meters;

  [[nodiscard]] float at(int x, int y) const { return meters[static_cast<std::size_t>(y) * width + x]; }
};

inline DepthPicture blank_depth(int width, int height) {
  return {width, height, std::vector<float>(static_cast<std::size_t>(width) * height)};
}

/// A band of a picture's rows, counted from its top. By default, all of them.
struct Rows {
  int top = 0;
  int count = INT_MAX;  ///< Fewer, where the picture ends first.

  [[nodiscard]] int count_in(int height) const { return std::min(count, height - top); }
};

std::string png_bytes(const Picture& picture);
/// A `maker` is recorded in the file, for `is_png_from`.
void write_png(const Picture& picture, const std::filesystem::path& path, std::string_view maker = {});
/// Whether a file that begins with these bytes has the very header that `write_pfm` writes, and then only distances.
/// The format has no room for a mark.
bool is_depth_pfm(std::string_view start);

/// These two ask `draw` for a band of some 16 million pixels at a time, so memory does not grow with the picture.
void write_png(int width, int height, const std::function<Picture(const Rows&)>& draw,
               const std::filesystem::path& path, std::string_view maker = {});
void write_pfm(int width, int height, const std::function<DepthPicture(const Rows&)>& draw,
               const std::filesystem::path& path);

/// Averages a picture down into a rectangle of `target`. `source` is that picture's `rows`, and `source_height` is the
/// height of all of it.
void paste_shrunk(const Picture& source, const Rows& rows, int source_height, Picture& target, int left, int top,
                  int width, int height);

}  // namespace stillpoint::engine

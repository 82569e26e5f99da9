#pragma once

#include <cstdint>
#include <filesystem>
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

std::string png_bytes(const Picture& picture);
/// A `maker` is recorded in the file, for `is_png_from`.
void write_png(const Picture& picture, const std::filesystem::path& path, std::string_view maker = {});
void write_pfm(const DepthPicture& depth, const std::filesystem::path& path);
/// Whether a file that begins with these bytes has the very header that `write_pfm` writes, and then only distances.
/// The format has no room for a mark.
bool is_depth_pfm(std::string_view start);

/// Averages `source` down into a rectangle of `target`.
void paste_shrunk(const Picture& source, Picture& target, int left, int top, int width, int height);

}  // namespace stillpoint::engine

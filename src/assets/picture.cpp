#include "assets/picture.h"

#include <algorithm>
#include <array>
#include <bit>
#include <sstream>

#include "assets/png.h"
#include "files/output_file.h"

namespace stillpoint::engine {
namespace {

void encode(const Picture& picture, std::ostream& stream) {
  write_png_rows(picture.width, picture.height, PngPixel::rgb, stream,
                 [&](int y) { return &picture.rgb[picture.index(0, y)]; });
}

}  // namespace

std::string png_bytes(const Picture& picture) {
  std::ostringstream bytes;
  encode(picture, bytes);
  return std::move(bytes).str();
}

void write_png(const Picture& picture, const std::filesystem::path& path) {
  OutputFile file(path);
  encode(picture, file.stream());
  file.commit();
}

void write_pfm(const DepthPicture& depth, const std::filesystem::path& path) {
  OutputFile file(path);
  file.stream() << "Pf\n" << depth.width << ' ' << depth.height << '\n';
  file.stream() << (std::endian::native == std::endian::little ? "-1.0\n" : "1.0\n");
  // The format has its bottom row first.
  for (int y = depth.height - 1; y >= 0; --y) {
    file.stream().write(reinterpret_cast<const char*>(&depth.meters[static_cast<std::size_t>(y) * depth.width]),
                        static_cast<std::streamsize>(depth.width * sizeof(float)));
  }
  file.commit();
}

void paste_shrunk(const Picture& source, Picture& target, int left, int top, int width, int height) {
  const auto span = [](int index, int count, int source_count) {
    const int first = index * source_count / count;
    return std::array{first, std::max((index + 1) * source_count / count, first + 1)};
  };
  for (int y = 0; y < height; ++y) {
    const auto [first_row, end_row] = span(y, height, source.height);
    for (int x = 0; x < width; ++x) {
      const auto [first_column, end_column] = span(x, width, source.width);
      const std::int64_t count = std::int64_t{end_row - first_row} * (end_column - first_column);
      for (int channel = 0; channel < 3; ++channel) {
        std::int64_t sum = count / 2;
        for (int row = first_row; row < end_row; ++row) {
          for (int column = first_column; column < end_column; ++column) {
            sum += source.rgb[source.index(column, row) + channel];
          }
        }
        target.rgb[target.index(left + x, top + y) + channel] = static_cast<std::uint8_t>(sum / count);
      }
    }
  }
}

}  // namespace stillpoint::engine

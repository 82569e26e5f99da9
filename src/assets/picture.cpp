#include "assets/picture.h"

#include <algorithm>
#include <array>
#include <bit>
#include <csetjmp>
#include <sstream>

#include <png.h>

#include "assets/output_file.h"

namespace stillpoint::engine {
namespace {

/// libpng reports errors by a long jump, so nothing here may need a destructor.
bool encode(const Picture& picture, std::ostream& stream) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): it is how libpng reports an error.
  if (info == nullptr || setjmp(png_jmpbuf(png)) != 0) {
    png_destroy_write_struct(&png, &info);
    return false;
  }
  const auto write = [](png_structp from, png_bytep bytes, std::size_t count) {
    static_cast<std::ostream*>(png_get_io_ptr(from))
        ->write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(count));
  };
  png_set_write_fn(png, &stream, write, [](png_structp) {});
  png_set_IHDR(png, info, picture.width, picture.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  // Terrain is noise to zlib: its default effort is slow, and saves little.
  png_set_filter(png, 0, PNG_FILTER_PAETH);
  png_set_compression_level(png, 2);
  png_write_info(png, info);
  for (int y = 0; y < picture.height; ++y) png_write_row(png, &picture.rgb[picture.index(0, y)]);
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return true;
}

}  // namespace

std::string png_bytes(const Picture& picture) {
  std::ostringstream bytes;
  if (!encode(picture, bytes)) throw std::runtime_error("could not encode a picture");
  return std::move(bytes).str();
}

void write_png(const Picture& picture, const std::filesystem::path& path) {
  OutputFile file(path);
  if (!encode(picture, file.stream())) throw std::runtime_error("could not encode " + path.string());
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

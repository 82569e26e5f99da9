#include "formats/images/png.h"

#include <array>
#include <csetjmp>
#include <stdexcept>
#include <string>

#include <png.h>

namespace stillpoint::engine {
namespace {

/// The type of the chunk that holds the maker. The case of its letters marks the chunk as ancillary, private and unsafe
/// to copy. An editor therefore drops it when it changes the pixels, whereas it would keep a text chunk.
constexpr std::string_view maker_chunk = "stMK";

struct Writer {
  Writer() = default;
  ~Writer() { png_destroy_write_struct(&png, &info); }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
};

}  // namespace

void write_png_rows(int width, int height, PngPixel pixel, std::ostream& stream,
                    const std::function<const void*(int)>& row, std::string_view maker) {
  const Writer writer;
  png_struct* const png = writer.png;
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): it is how libpng reports an error. Nothing below has a destructor.
  if (writer.info == nullptr || setjmp(png_jmpbuf(png)) != 0) throw std::runtime_error("could not encode a picture");
  const auto write = [](png_structp from, png_bytep bytes, std::size_t count) {
    static_cast<std::ostream*>(png_get_io_ptr(from))
        ->write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(count));
  };
  png_set_write_fn(png, &stream, write, [](png_structp) {});
  const bool gray = pixel == PngPixel::gray16;
  constexpr std::array types{PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA, PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY,
                             PNG_COLOR_TYPE_RGB};
  const int type = types[static_cast<int>(pixel)];
  png_set_IHDR(png, writer.info, width, height, gray ? 16 : 8, type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  if (pixel == PngPixel::rgb) png_set_sRGB(png, writer.info, PNG_sRGB_INTENT_PERCEPTUAL);
  // Terrain looks like noise to zlib, so the default level would be slow and would save little.
  png_set_filter(png, 0, PNG_FILTER_PAETH);
  png_set_compression_level(png, 2);
  png_write_info(png, writer.info);
  if (!maker.empty()) {
    png_write_chunk(png, reinterpret_cast<png_const_bytep>(maker_chunk.data()),
                    reinterpret_cast<png_const_bytep>(maker.data()), maker.size());
  }
  if (gray) png_set_swap(png);
  for (int y = 0; y < height; ++y) png_write_row(png, static_cast<png_const_bytep>(row(y)));
  png_write_end(png, writer.info);
}

bool is_png_from(std::string_view start, std::string_view maker) { return png_maker(start) == maker; }

std::string_view png_maker(std::string_view start) {
  const std::size_t at = start.substr(0, start.find("IDAT")).find(maker_chunk);
  if (!start.starts_with("\x89PNG") || at == std::string_view::npos) return {};
  // A maker has fewer than 256 bytes, so only the last byte of the chunk's length counts.
  return start.substr(at + maker_chunk.size(), static_cast<unsigned char>(start[at - 1]));
}

}  // namespace stillpoint::engine

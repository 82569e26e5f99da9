#include "formats/images/picture.h"

#include <array>
#include <bit>
#include <sstream>

#include <fmt/format.h>

#include "base/little_endian.h"
#include "formats/files/output_file.h"
#include "formats/images/png.h"

namespace stillpoint::engine {
namespace {

void encode(const Picture& picture, std::ostream& stream, std::string_view maker = {}) {
  const auto row = [&](int y) { return &picture.rgb[picture.index(0, y)]; };
  write_png_rows(picture.width, picture.height, PngPixel::rgb, stream, row, maker);
}

std::string pfm_header(int width, int height) {
  return fmt::format("Pf\n{} {}\n{}\n", width, height, std::endian::native == std::endian::little ? "-1.0" : "1.0");
}

/// Returns the height of a band. It is a multiple of 720, so that a band holds a whole number of the ray caster's tiles
/// and of the renderer's windows.
int band_rows(int width) { return std::max((1 << 24) / width / 720, 1) * 720; }

}  // namespace

std::string png_bytes(const Picture& picture) {
  std::ostringstream bytes;
  encode(picture, bytes);
  return std::move(bytes).str();
}

void write_png(const Picture& picture, const std::filesystem::path& path, std::string_view maker) {
  OutputFile file(path);
  encode(picture, file.stream(), maker);
  file.commit();
}

void write_png(int width, int height, const std::function<Picture(const Rows&)>& draw,
               const std::filesystem::path& path, std::string_view maker) {
  OutputFile file(path);
  const int rows = band_rows(width);
  Picture band(0, 0);
  const auto row = [&](int y) {
    if (y % rows == 0) band = draw({y, rows});
    return &band.rgb[band.index(0, y % rows)];
  };
  write_png_rows(width, height, PngPixel::rgb, file.stream(), row, maker);
  file.commit();
}

void write_pfm(int width, int height, const std::function<DepthPicture(const Rows&)>& draw,
               const std::filesystem::path& path) {
  OutputFile file(path);
  file.stream() << pfm_header(width, height);
  // PFM stores the bottom row first.
  const int rows = band_rows(width);
  for (int top = (height - 1) / rows * rows; top >= 0; top -= rows) {
    const DepthPicture band = draw({top, rows});
    const std::size_t row_bytes = width * sizeof(float);
    for (int y = band.height - 1; y >= 0; --y) file.stream() << bytes_of(band.meters).substr(y * row_bytes, row_bytes);
  }
  file.commit();
}

bool is_depth_pfm(std::string_view start) {
  std::string type;
  int width = 0;
  int height = 0;
  std::istringstream(std::string(start)) >> type >> width >> height;
  const std::string header = pfm_header(width, height);
  if (!start.starts_with(header)) return false;
  for (std::size_t at = header.size(); at + sizeof(float) <= start.size(); at += sizeof(float)) {
    if (!(ByteReader(start.substr(at)).next<float>() > 0.0F)) return false;
  }
  return true;
}

void paste_downsampled(const Picture& source, const Rows& rows, int source_height, Picture& target, int left, int top,
                       int width, int height) {
  const auto span = [](int index, int count, int source_count) {
    const int first = index * source_count / count;
    return std::array{first, std::max((index + 1) * source_count / count, first + 1)};
  };
  for (int y = 0; y < height; ++y) {
    // A target row whose source rows span two bands is averaged from the first band alone.
    const auto [first, end] = span(y, height, source_height);
    const int first_row = first - rows.top;
    const int end_row = std::min(end - rows.top, source.height);
    if (first_row < 0 || first_row >= source.height) continue;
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

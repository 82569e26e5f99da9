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

constexpr std::string_view color_pfm_scale = "\n-1.0000\n";
constexpr std::string_view id_array_start{"\x93NUMPY\x01\x00\xb6\x00{'descr': '<u8', ", 27};

/// Writes a PNG from bands. `draw(rows)` returns the bytes of a band, which has `channels` of them for each pixel.
template <class Draw>
void write_png_bands(int width, int height, PngPixel pixel, std::size_t channels, const Draw& draw,
                     const std::filesystem::path& path, std::string_view maker) {
  OutputFile file(path);
  const int rows = band_rows(width);
  std::vector<std::uint8_t> band;
  const auto row = [&](int y) {
    if (y % rows == 0) band = draw(Rows{y, rows});
    return &band[channels * width * (y % rows)];
  };
  write_png_rows(width, height, pixel, file.stream(), row, maker);
  file.commit();
}

/// Writes a PFM from bands. `draw(rows)` returns a vector with an element for each pixel.
template <class Draw>
void write_pfm_bands(int width, int height, const std::string& header, const Draw& draw,
                     const std::filesystem::path& path) {
  OutputFile file(path);
  file.stream() << header;
  // PFM stores the bottom row first.
  const int rows = band_rows(width);
  for (int top = (height - 1) / rows * rows; top >= 0; top -= rows) {
    const auto band = draw(Rows{top, rows});
    for (std::size_t end = band.size(); end > 0; end -= width)
      file.stream() << std::string_view(reinterpret_cast<const char*>(&band[end - width]), width * sizeof(band[0]));
  }
  file.commit();
}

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
  write_png_bands(width, height, PngPixel::rgb, 3, [&](const Rows& rows) { return draw(rows).rgb; }, path, maker);
}

void write_labels(int width, int height, const std::function<std::vector<std::uint8_t>(const Rows&)>& draw,
                  const std::filesystem::path& path, std::string_view maker) {
  write_png_bands(width, height, PngPixel::gray8, 1, draw, path, maker);
}

void write_pfm(int width, int height, const std::function<DepthPicture(const Rows&)>& draw,
               const std::filesystem::path& path) {
  write_pfm_bands(width, height, pfm_header(width, height), [&](const Rows& rows) { return draw(rows).meters; }, path);
}

void write_color_pfm(int width, int height, const std::function<std::vector<glm::vec3>(const Rows&)>& draw,
                     const std::filesystem::path& path) {
  write_pfm_bands(width, height, fmt::format("PF\n{} {}{}", width, height, color_pfm_scale), draw, path);
}

void write_ids(int width, int height, const std::function<std::vector<std::uint64_t>(const Rows&)>& draw,
               const std::filesystem::path& path) {
  OutputFile file(path);
  const std::string rest = fmt::format("'fortran_order': False, 'shape': ({}, {}), }}", height, width);
  file.stream() << id_array_start << fmt::format("{:{}}\n", rest, 191 - id_array_start.size());
  for (int top = 0; top < height; top += band_rows(width)) file.stream() << bytes_of(draw({top, band_rows(width)}));
  file.commit();
}

bool is_color_pfm(std::string_view start) {
  return start.starts_with("PF\n") && start.substr(0, 24).find(color_pfm_scale) != std::string_view::npos;
}

bool is_id_array(std::string_view start) { return start.starts_with(id_array_start); }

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

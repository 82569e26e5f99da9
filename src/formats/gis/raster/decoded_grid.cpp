#include "formats/gis/raster/decoded_grid.h"

#include <unistd.h>

#include "base/errors.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::gis {

void SampleStore::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.descriptor(), bytes.data(), bytes.size());
    file_.check_written(written > 0);
    size_ += written;
    bytes = bytes.subspan(written);
  }
}

void SampleStore::read(const DecodedGrid& grid, const glm::ivec2& start, std::span<double> numbers) const {
  const int width = GDALGetDataTypeSizeBytes(grid.type);
  std::vector<std::byte> bytes(numbers.size() * width);
  const std::uint64_t offset = grid.offset + (static_cast<std::uint64_t>(start.y) * grid.size.x + start.x) * width;
  if (::pread(file_.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes))
    throw std::runtime_error("reading the import's scratch file failed: check the disk");
  GDALCopyWords(bytes.data(), grid.type, width, numbers.data(), GDT_Float64, sizeof(double),
                static_cast<int>(numbers.size()));
}

void check_pixel_count(double pixels, const std::string& subject) {
  // The whole Earth at 3 arc seconds is just within this limit.
  constexpr double pixel_limit = 1e11;
  if (pixels <= pixel_limit) return;
  throw_error(
      "{} {:.0f} pixels, which would take {} or more, and the limit is {:.0f}: import a part, or a "
      "coarser copy, made with gdal_translate -projwin or -outsize",
      subject, pixels, format_byte_size(5.0 * pixels), pixel_limit);
}

}  // namespace stillpoint::engine::gis

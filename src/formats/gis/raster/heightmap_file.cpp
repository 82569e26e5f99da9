#include "formats/gis/raster/heightmap_file.h"

#include <cmath>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/paths.h"
#include "base/text_input.h"
#include "formats/gis/crs.h"
#include "formats/text/units.h"

namespace stillpoint::engine::gis {
namespace {

glm::ivec2 raw_size(const std::string& path, const ImportOptions& options) {
  const std::uintmax_t bytes = std::filesystem::file_size(path);
  const glm::ivec2 size = options.raw_size.value_or(glm::ivec2(std::lround(std::sqrt(static_cast<double>(bytes) / 2))));
  if (bytes > 0 && bytes == std::uintmax_t{2} * size.x * size.y) return size;
  if (options.raw_size) {
    throw_error("'{}' has {} bytes, and {} by {} samples of 16 bits take {}: correct --size", path, bytes, size.x,
                size.y, std::uintmax_t{2} * size.x * size.y);
  }
  throw_error(
      "'{}' has {} bytes, which is no square of 16-bit samples. If it is a rectangle, add --size WxH. "
      "If it has 8 or 32 bits a sample, save it with 16",
      path, bytes);
}

}  // namespace

bool is_raw_heightmap(const std::string& path) {
  const std::string extension = alphanumeric_key(utf8(std::filesystem::path(path).extension()));
  return (extension == "raw" || extension == "r16") &&
         GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, nullptr, nullptr) == nullptr;
}

DecodedGrid read_raw_heightmap(const std::string& path, const ImportOptions& options, SampleStore& store) {
  std::ifstream stream = open_input(path);
  const DecodedGrid grid{.size = raw_size(path, options), .offset = store.size(), .type = GDT_UInt16};
  std::vector<unsigned char> bytes(std::size_t{2} * grid.size.x);
  std::vector<std::uint16_t> row(grid.size.x);
  // This sums the differences between neighboring samples in each byte order. The wrong order makes terrain look like
  // noise.
  std::array<double, 2> roughness{};
  for (int y = 0; y < grid.size.y; ++y) {
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
      throw_error("cannot read all of '{}': copy it again", path);
    const auto sample = [&](std::size_t x, std::size_t order) {
      return bytes[2 * x + order] + 256 * bytes[2 * x + 1 - order];
    };
    for (std::size_t x = 0; x < row.size(); ++x) {
      row[x] = static_cast<std::uint16_t>(sample(x, options.byte_order == ByteOrder::big ? 1 : 0));
      for (std::size_t order = 0; order < 2 && x > 0; ++order)
        roughness.at(order) += std::abs(sample(x, order) - sample(x - 1, order));
    }
    store.append(std::as_bytes(std::span(row)));
  }
  if (!options.byte_order && roughness[0] > 3.0 * roughness[1] && roughness[0] > 4096.0 * grid.size.x * grid.size.y) {
    throw_error(
        "'{}' is noise if it is read as little-endian, and smooth as big-endian (Unity's \"Mac\"): add "
        "--byte-order big, or --byte-order little if the noise is meant",
        path);
  }
  return grid;
}

DecodedGrid copy_band(GDALRasterBand& band, const std::string& path, SampleStore& store) {
  const DecodedGrid grid{
      .size = {band.GetXSize(), band.GetYSize()}, .offset = store.size(), .type = band.GetRasterDataType()};
  check_pixel_count(1.0 * grid.size.x * grid.size.y, fmt::format("'{}' has", path));
  std::vector<std::byte> row(static_cast<std::size_t>(grid.size.x) * GDALGetDataTypeSizeBytes(grid.type));
  for (int y = 0; y < grid.size.y; ++y) {
    read_band(band, path, {0, y}, {grid.size.x, 1}, grid.type, row.data());
    store.append(row);
  }
  return grid;
}

}  // namespace stillpoint::engine::gis

#pragma once

#include <array>
#include <optional>
#include <span>

#include <gdal.h>

#include "base/space/vectors.h"
#include "formats/gis/unnamed_file.h"

namespace stillpoint::engine::gis {

/// A raster whose samples have been copied, row by row, into a `SampleStore` at `offset`.
struct DecodedGrid {
  glm::ivec2 size{0};
  std::uint64_t offset = 0;
  GDALDataType type = GDT_Float64;
  // The remaining members are set only for a text grid, whose voids are stored as NaN.
  std::optional<std::array<double, 6>> geotransform;  ///< The six coefficients are in GDAL's order.
  std::optional<double> meters_per_height;
  std::optional<double> meters_per_coordinate;
  bool has_depths = false;
};

/// Scratch space on the output's disk, for rasters that can only be read from start to end. Copying them here once
/// lets the import read any window of them quickly, in memory that does not grow with their number.
class SampleStore {
 public:
  explicit SampleStore(const std::filesystem::path& output) : file_(output) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  void append(std::span<const std::byte> bytes);
  /// Fills `numbers` with consecutive samples of one row, beginning at the pixel `start`. Concurrent reads are safe.
  void read(const DecodedGrid& grid, const glm::ivec2& start, std::span<double> numbers) const;

 private:
  UnnamedFile file_;
  std::uint64_t size_ = 0;
};

/// Throws an `Error` if `pixels` exceeds the limit for one import. The message begins with `subject`.
void check_pixel_count(double pixels, const std::string& subject);

}  // namespace stillpoint::engine::gis

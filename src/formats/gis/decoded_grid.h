#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <gdal.h>

#include "base/space/vectors.h"
#include "formats/gis/unnamed_file.h"

namespace stillpoint::engine::gis {

/// Scratch space on the output's disk, for rasters that can only be read from start to end. Copying them here once
/// lets the import read any window of them quickly, in memory that does not grow with their number.
class SampleStore {
 public:
  explicit SampleStore(const std::filesystem::path& output) : file_(output) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  void append(std::span<const std::byte> bytes);
  /// Any thread may call it.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

 private:
  UnnamedFile file_;
  std::uint64_t size_ = 0;
};

/// A raster whose numbers are in a `SampleStore`, in rows, and what its file said about them.
struct DecodedGrid {
  glm::ivec2 size{0};
  std::uint64_t offset = 0;
  GDALDataType type = GDT_Float64;
  // Only a text grid has the rest. Its voids are NaN.
  std::optional<std::array<double, 6>> terms;  ///< GDAL's geotransform.
  std::optional<double> meters_per_height;
  std::optional<double> meters_per_coordinate;
  bool has_depths = false;

  /// Fills `numbers` with a part of a row, from `start` on.
  void read(const SampleStore& store, const glm::ivec2& start, std::span<double> numbers) const;
};

/// Throws an `Error` for more pixels than the limit of one import.
void check_pixel_count(double pixels, const std::string& subject);

}  // namespace stillpoint::engine::gis

// Reads a raster's samples, finds its voids, and converts the samples to heights.

#include <algorithm>

#include <fmt/format.h>

#include "base/errors.h"
#include "formats/gis/raster/raster.h"
#include "ground/definition.h"

namespace stillpoint::engine::gis {
namespace {

/// Common nodata values. One that a file does not declare still marks voids if it is more than `sentinel_gap` outside
/// the range of the file's other samples.
constexpr std::array<double, 10> sentinels{-999, -9999, 9999, -32767, -32768, 32767, 65535, -99999, 99999, -999999};
constexpr double sentinel_gap = 500.0;
/// Files also mark voids with the largest float, rounded in many ways, so any sample beyond this magnitude is a void.
constexpr double huge = 1e20;
constexpr int scan_batch_pixels = 1 << 18;

/// The statistics of a raster's samples, with possible nodata values counted apart from the plain ones.
struct SampleStatistics {
  Range plain = Range::none();
  std::array<std::uint64_t, sentinels.size()> suspects{};
  std::uint64_t huge_ones = 0;
  double huge_one = 0.0;
  std::uint64_t zeros = 0;

  void add(double number) {
    zeros += number == 0.0 ? 1 : 0;
    if (number > -999.0 && number < 9999.0) return plain.include(number);
    if (std::isnan(number)) return;
    if (std::abs(number) > huge) {
      huge_one = number;
      ++huge_ones;
    } else if (const auto* const found = std::ranges::find(sentinels, number); found != sentinels.end()) {
      ++suspects[found - sentinels.begin()];
    } else {
      plain.include(number);
    }
  }
};

/// Measures how sharply a row's samples bend, relative to their range.
struct RowRelief {
  Range range = Range::none();
  double bend = 0.0;  ///< The largest second difference.

  void add(std::span<const double> numbers) {
    for (std::size_t k = 1; k + 1 < numbers.size(); ++k) {
      range.include(numbers[k]);
      bend = std::max(bend, std::abs(numbers[k - 1] + numbers[k + 1] - 2.0 * numbers[k]));
    }
  }

  /// Nodes that are h columns apart cut up to bend * h² / 8 off a crest. This returns the h at which that is a fiftieth
  /// of the range.
  [[nodiscard]] float node_spacing() const {
    return bend > 0.0 ? static_cast<float>(std::sqrt(0.16 * range.span() / bend)) : HUGE_VALF;
  }
};

}  // namespace

void Raster::read_samples(GDALDataset& dataset, const Window& window, std::vector<double>& numbers) const {
  const glm::ivec2 count = window.size();
  numbers.resize(static_cast<std::size_t>(count.x) * count.y);
  GDALRasterBand& raster_band = *dataset.GetRasterBand(band);
  if (decoded_) {
    for (int row = 0; row < count.y; ++row)
      store_.read(*decoded_, window.low + glm::ivec2(0, row),
                  std::span(numbers).subspan(static_cast<std::size_t>(row) * count.x, count.x));
  } else {
    read_band(raster_band, path, window.low, count, GDT_Float64, numbers.data());
  }
  if (signed_bytes) {
    for (double& number : numbers) number -= number > 127.0 ? 256.0 : 0.0;
  }
  for (const double mark : nodata_values) {
    for (double& number : numbers) number = number == mark ? NAN : number;
  }
  const auto apply_mask = [&](GDALRasterBand& mask) {
    std::vector<float> shown(numbers.size());
    read_band(mask, path, window.low, count, GDT_Float32, shown.data());
    for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = shown[k] > 0.0F ? numbers[k] : NAN;
  };
  // A mask that belongs to this band alone has no flags set.
  if (const int flags = raster_band.GetMaskFlags();
      flags != GMF_ALL_VALID && flags != GMF_NODATA && (flags & GMF_ALPHA) == 0)
    apply_mask(*raster_band.GetMaskBand());
  // GDAL takes an alpha band for the mask only if it has unsigned integers and there is no nodata value.
  for (GDALRasterBand* other : dataset.GetBands()) {
    if (other != &raster_band && other->GetColorInterpretation() == GCI_AlphaBand) apply_mask(*other);
  }
}

void Raster::scan(const Notifier& notify) {
  const GDALDatasetUniquePtr dataset = open();
  // The file is read in multiples of its own blocks, so that no block is decoded twice.
  glm::ivec2 step(1);
  if (!decoded_) dataset->GetRasterBand(band)->GetBlockSize(&step.x, &step.y);
  step.x = std::min({step.x * std::max(scan_batch_pixels / step.x / step.y, 1), size.x, scan_batch_pixels});
  step.y = std::max(scan_batch_pixels / step.x, 1);
  SampleStatistics statistics;
  std::vector<double> numbers;
  for (glm::ivec2 low(0); low.y < size.y; low.y += step.y) {
    std::vector<RowRelief> rows(std::min(step.y, size.y - low.y));
    for (low.x = 0; low.x < size.x; low.x += step.x) {
      read_samples(*dataset, Window{low, low + step}.intersection({{0, 0}, size}), numbers);
      for (const double number : numbers) statistics.add(number);
      const std::size_t columns = numbers.size() / rows.size();
      for (std::size_t row = 0; row < rows.size(); ++row)
        rows[row].add(std::span(numbers).subspan(row * columns, columns));
    }
    for (const RowRelief& row : rows) row_node_spacing.push_back(row.node_spacing());
  }

  const auto warn = [&](double number, std::uint64_t count) {
    notify.warn(
        fmt::format("'{0}' has {1} pixels of {2:g}, which it does not declare as nodata. They count as "
                    "voids; --nodata {2:g} says so.",
                    path, count, number));
  };
  const bool declares_huge = std::ranges::any_of(nodata_values, [](double mark) { return std::abs(mark) > huge; });
  if (statistics.huge_ones > 0 && !declares_huge) warn(statistics.huge_one, statistics.huge_ones);
  const Range plausible = statistics.plain.widened(sentinel_gap);
  for (std::size_t k = 0; k < sentinels.size(); ++k) {
    if (statistics.suspects[k] == 0) continue;
    // In a heightmap, every number is a height.
    if (options_.height_range || (sentinels[k] >= plausible.low && sentinels[k] <= plausible.high)) {
      statistics.plain.include(sentinels[k]);
    } else {
      nodata_values.push_back(sentinels[k]);
      warn(sentinels[k], statistics.suspects[k]);
    }
  }
  if (statistics.plain.span() < 0.0) return;

  for (const double number : {statistics.plain.low, statistics.plain.high}) heights.include(number * scale + offset);
  if (!earth && !options_.is_heightmap() && heights.low > 0.5 * radius && heights.high < 1.5 * radius) {
    offset -= radius;
    heights = {heights.low - radius, heights.high - radius};
    notify.note("The file has distances from the body's center, from which the radius is taken.");
  }
  if (!(heights.low >= -max_height && heights.high <= max_height)) {
    const bool low = !(heights.low >= -max_height);
    throw_error(
        "'{}' has a height of {:g} m, past the limit of ±{} m. If that marks voids, add --nodata {}; "
        "if it is in another unit, add --unit; if it is a radius, add --radius",
        path, low ? heights.low : heights.high, max_height,
        low == (scale > 0.0) ? statistics.plain.low : statistics.plain.high);
  }
  if (earth && !options_.is_heightmap() && offset == 0.0 && options_.sea_depth == 0.0 && heights.high > 0.0 &&
      static_cast<double>(statistics.zeros) > 0.05 * size.x * size.y)
    notify.note(
        "Much of it is at exactly 0 m. If that marks the sea, --sea-depth 30 puts water there; if it marks voids, add "
        "--nodata 0.");
  if (offset == 0.0 && statistics.zeros > 0 && options_.sea_depth > 0.0) heights.include(-options_.sea_depth);
}

void Raster::read(GDALDataset& dataset, const Window& window, float* to, int stride) const {
  std::vector<double> numbers;
  read_samples(dataset, window, numbers);
  const glm::ivec2 count = window.size();
  const double sea_floor = -options_.sea_depth;
  for (int row = 0; row < count.y; ++row, to += stride) {
    for (int column = 0; column < count.x; ++column) {
      const double number = numbers[row * count.x + column];
      const double height = number * scale + offset;
      to[column] = std::abs(number) <= huge ? static_cast<float>(height == 0.0 ? sea_floor : height) : to[column];
    }
  }
}

}  // namespace stillpoint::engine::gis

#include "world/query/height_table.h"

#include <array>
#include <charconv>
#include <cmath>

#include "world/query/row_batches.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t height_rows = 4096;

/// A batch of rows that one thread processes.
struct HeightBatch {
  std::vector<Site> sites;
  std::string fields;             ///< The input text of all rows, each with a trailing comma.
  std::vector<std::size_t> ends;  ///< Where each row ends in `fields`.
  std::string text;

  /// Refills the batch, and returns false at the end of the list.
  bool read(PointList& list) {
    sites.clear();
    fields.clear();
    ends.clear();
    while (sites.size() < height_rows && fields.size() < row_batches::max_bytes) {
      if (!list.next()) return false;
      row_batches::append_fields(fields, list);
      sites.push_back(list.site());
      ends.push_back(fields.size());
    }
    return true;
  }

  void finish(const Ground& ground) {
    std::vector<double> heights(sites.size());
    ground.heights(sites, heights);
    text.clear();
    for (std::size_t row = 0, start = 0; row < sites.size(); start = ends[row++]) {
      text.append(fields, start, ends[row] - start).append(height_text(heights[row])) += '\n';
    }
  }
};

}  // namespace

std::string height_text(double height) {
  std::array<char, 32> digits{};
  const double shown = std::abs(height) <= 5e-7 ? 0.0 : height;
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), shown, std::chars_format::fixed, 6).ptr};
}

void write_height_table(const Ground& ground, PointList& list, ThreadPool& pool, std::ostream& output) {
  row_batches::write<HeightBatch>(
      list, std::array<std::string_view, 1>{"height"}, pool, output,
      [&](HeightBatch& batch) { return batch.read(list); }, [&](HeightBatch& batch) { batch.finish(ground); });
}

}  // namespace stillpoint::engine

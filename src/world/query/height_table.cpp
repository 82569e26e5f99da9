#include "world/query/height_table.h"

#include <array>
#include <charconv>
#include <cmath>

#include "world/query/row_batches.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t height_rows = 4096;

}  // namespace

std::string height_text(double height) {
  std::array<char, 32> digits{};
  const double shown = std::abs(height) <= 5e-7 ? 0.0 : height;
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), shown, std::chars_format::fixed, 6).ptr};
}

void write_height_table(const Ground& ground, PointList& list, ThreadPool& pool, std::ostream& output) {
  const std::array<std::string_view, 1> added{"height"};
  const auto add_heights = [&](row_batches::Batch<Site>& batch) {
    std::vector<double> heights(batch.rows.size());
    ground.heights(batch.rows, heights);
    for (std::size_t row = 0; row < heights.size(); ++row) {
      batch.begin_line(row);
      batch.text.append(height_text(heights[row])) += '\n';
    }
  };
  row_batches::write<Site>(list, added, height_rows, pool, output, [&] { return list.site(); }, add_heights);
}

}  // namespace stillpoint::engine

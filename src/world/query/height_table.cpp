#include "world/query/height_table.h"

#include <array>
#include <charconv>
#include <cmath>

#include "ground/water/water.h"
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

std::string water_text(const Shape& shape, const Coordinates& where, const Water& water) {
  if (!water.is_wet()) return height_text(water.ground) + ",,,";
  const glm::dvec2 flow = local_flow(shape, where, water);
  return height_text(water.ground) + ',' + height_text(water.level) + ',' + height_text(flow.x) + ',' +
         height_text(flow.y);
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

void write_water_table(const Ground& ground, PointList& list, ThreadPool& pool, std::ostream& output) {
  using Row = std::pair<Coordinates, Site>;
  const auto add_waters = [&](row_batches::Batch<Row>& batch) {
    std::vector<Site> sites(batch.rows.size());
    std::ranges::transform(batch.rows, sites.begin(), &Row::second);
    std::vector<Water> waters(sites.size());
    ground.waters(sites, waters);
    for (std::size_t row = 0; row < waters.size(); ++row) {
      batch.begin_line(row);
      batch.text.append(water_text(ground.shape(), batch.rows[row].first, waters[row])) += '\n';
    }
  };
  row_batches::write<Row>(
      list, water_columns, height_rows, pool, output, [&] { return Row(list.coordinates(), list.site()); }, add_waters);
}

}  // namespace stillpoint::engine

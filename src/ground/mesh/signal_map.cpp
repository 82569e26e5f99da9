#include "ground/mesh/signal_map.h"

#include "ground/query/signals.h"

namespace stillpoint::engine {
namespace {

/// Five colors of the viridis map (Smith and van der Walt), whose lightness rises evenly.
constexpr std::array<glm::dvec3, 5> signal_colors{
    {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};

/// Evaluates the signal on some rows of a grid of `size` over the map, with the detail that the map's own pixels show.
std::vector<double> values_on(const SignalMap& map, const Ground& ground, const glm::ivec2& size, int first_row,
                              int rows) {
  std::vector<Site> sites;
  for (int row = first_row; row < first_row + rows; ++row) {
    for (int column = 0; column < size.x; ++column)
      sites.push_back(map.region.site((column + 0.5) / size.x, 1.0 - (row + 0.5) / size.y));
  }
  const glm::dvec2 pixel = map.region.meters() / glm::dvec2(map.width, map.height);
  return signal_values(ground, map.signal, sites, std::max(pixel.x, pixel.y));
}

}  // namespace

Range SignalMap::sampled_range(const Ground& ground) const {
  const glm::ivec2 size = glm::min(glm::ivec2(width, height), 256);
  Range found = Range::none();
  for (const double value : values_on(*this, ground, size, 0, size.y)) found.include(value);
  return found;
}

void SignalMap::draw_rows(const Ground& ground, int first_row, std::span<std::uint8_t> rgb) const {
  const std::vector<double> values =
      values_on(*this, ground, {width, height}, first_row, static_cast<int>(rgb.size() / 3 / width));
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double along =
        4.0 * (range.span() > 0.0 ? std::clamp((values[k] - range.low) / range.span(), 0.0, 1.0) : 0.0);
    const int stop = std::min(static_cast<int>(along), 3);
    const glm::dvec3 color = glm::round(glm::mix(signal_colors[stop], signal_colors[stop + 1], along - stop));
    for (int channel = 0; channel < 3; ++channel) rgb[3 * k + channel] = static_cast<std::uint8_t>(color[channel]);
  }
}

}  // namespace stillpoint::engine

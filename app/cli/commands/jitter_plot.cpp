#include "cli/commands/jitter_plot.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace stillpoint::engine::app {
namespace {

constexpr std::string_view plot_header =
    "<svg xmlns='http://www.w3.org/2000/svg' width='1000' height='680' viewBox='0 0 1000 680' "
    "font-family='sans-serif' "
    "font-size='13'>\n<title>Seven origin strategies</title>\n<rect width='1000' height='680' fill='white'/>\n";

/// This is Okabe and Ito's palette, which color-blind readers can tell apart. Overlapping lines differ in dashes too.
constexpr std::array colors{"#D55E00", "#E69F00", "#CC79A7", "#56B4E9", "#0072B2", "#009E73", "#000000"};
constexpr std::array dashes{"none", "7 5", "none", "none", "none", "7 5", "none"};

/// A chart's rectangle on the page. `low` and `high` are the data values at its bottom left and top right.
struct Panel {
  glm::dvec2 corner;
  glm::dvec2 size;
  glm::dvec2 low;
  glm::dvec2 high;

  [[nodiscard]] glm::dvec2 at(const glm::dvec2& value) const {
    const glm::dvec2 fraction = glm::clamp((value - low) / (high - low), 0.0, 1.0);
    return corner + size * glm::dvec2(fraction.x, 1.0 - fraction.y);
  }
};

/// Builds the text of an SVG document. Positions are in pixels from the top left.
class SvgPage {
 public:
  void text(const glm::dvec2& at, std::string_view words, std::string_view anchor = "start", bool bold = false) {
    svg_ += fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}'{}>{}</text>\n", at.x, at.y, anchor,
                        bold ? " font-weight='bold'" : "", words);
  }

  void line(std::span<const glm::dvec2> points, std::string_view color, double width, std::string_view dash = "none") {
    svg_ += fmt::format("<polyline fill='none' stroke='{}' stroke-width='{}' stroke-dasharray='{}' points='", color,
                        width, dash);
    for (const glm::dvec2& point : points) svg_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    svg_ += "'/>\n";
  }

  void dot(const glm::dvec2& at, std::string_view color) {
    svg_ += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='1.8' fill='{}'/>\n", at.x, at.y, color);
  }

  /// Draws the title, grid lines and labels of a panel whose values are base-10 logarithms.
  template <class Label>
  void axes(const Panel& panel, std::string_view title, std::span<const double> ticks, const Label& label) {
    text(panel.corner - glm::dvec2(40, 14), title, "start", true);
    for (auto power = static_cast<int>(std::ceil(panel.low.y)); power <= panel.high.y; ++power) {
      line(std::array{panel.at({panel.low.x, power}), panel.at({panel.high.x, power})}, "#ddd", 1.0);
      text(panel.at({panel.low.x, power}) + glm::dvec2(-6, 4),
           fmt::format("{:.{}f}", std::pow(10.0, power), std::max(-power, 0)), "end");
    }
    for (const double tick : ticks) {
      const glm::dvec2 foot = panel.at({std::log10(tick), panel.low.y});
      line(std::array{foot, glm::dvec2(foot.x, panel.corner.y)}, "#ddd", 1.0);
      text(foot + glm::dvec2(0, 18), label(tick), "middle");
    }
  }

  [[nodiscard]] std::string finish() const { return svg_ + "</svg>\n"; }

 private:
  std::string svg_ = std::string(plot_header);
};

void draw_traces(SvgPage& page, std::span<const JitterRow> rows) {
  page.text({24, 478}, "A dot that moves in a straight line, 1,732 km from the origin", "start", true);
  for (int column = 0; const std::size_t strategy : {0, 1, 6}) {
    const Panel panel{{24.0 + 324 * column++, 492}, {304, 171}, {-640, -360}, {640, 360}};
    const glm::dvec2 end = panel.corner + panel.size;
    page.line(
        std::array<glm::dvec2, 5>{panel.corner, {end.x, panel.corner.y}, end, {panel.corner.x, end.y}, panel.corner},
        "#bbb", 1.0);
    page.text(panel.corner + glm::dvec2(8, 18), rows[strategy].name);
    std::vector<glm::dvec2> points;
    for (const glm::dvec2& pixel : rows[strategy].trace)
      page.dot(points.emplace_back(panel.at(pixel)), colors.at(strategy));
    page.line(points, colors.at(strategy), 0.8);
  }
}

}  // namespace

std::string distance_text(double meters) {
  if (meters >= astronomical_unit / 2) return fmt::format("{:.2g} AU", meters / astronomical_unit);
  if (meters >= 1e9) return fmt::format("{:g}M km", meters / 1e9);
  return meters >= 1e3 ? fmt::format("{:g} km", meters / 1e3) : fmt::format("{:g} m", meters);
}

bool is_jitter_plot(std::string_view start) { return start.starts_with(plot_header); }

std::string jitter_plot(std::span<const JitterRow> rows) {
  const std::vector<double> distances = jitter_distances();
  const Panel errors{{64, 74}, {520, 340}, {0.0, -4.0}, {std::log10(distances.back()), 3.3}};
  const Panel costs{{684, 74}, {280, 340}, {3.0, -3.5}, {6.0, 1.5}};
  SvgPage page;
  page.axes(errors, "Worst error in pixels, by distance from the origin",
            std::array{1.0, 1e3, 1e6, 1e9, astronomical_unit, distances.back()}, distance_text);
  page.axes(costs, "Milliseconds a frame, by objects drawn", std::array{1e3, 1e4, 1e5, 1e6},
            [](double count) { return fmt::format("{:.0f}", count); });
  for (std::size_t strategy = 0; strategy < rows.size(); ++strategy) {
    const auto curve = [&](std::span<const glm::dvec2> points) {
      page.line(points, colors.at(strategy), 2.2, dashes.at(strategy));
    };
    const JitterRow& row = rows[strategy];
    const glm::dvec2 key(24.0 + 130.0 * static_cast<double>(strategy), 22);
    curve(std::array{key, key + glm::dvec2(32, 0)});
    page.text(key + glm::dvec2(38, 4), row.name);
    std::vector<glm::dvec2> points;
    points.reserve(distances.size());
    for (std::size_t k = 0; k < distances.size(); ++k)
      points.push_back(errors.at({std::log10(distances[k]), std::log10(row.errors[k])}));
    curve(points);
    points.clear();
    for (std::size_t k = 0; k < jitter_counts.size(); ++k)
      points.push_back(costs.at({std::log10(jitter_counts[k]), std::log10(1000.0 * row.costs[k].median)}));
    curve(points);
  }
  draw_traces(page, rows);
  return page.finish();
}

}  // namespace stillpoint::engine::app

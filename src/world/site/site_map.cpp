#include "world/site/site_map.h"

#include <fmt/format.h>

#include "base/checks.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

constexpr double max_map_points = 1 << 26;
constexpr int max_baseline_steps = 1024;
/// A row is fitted this many samples at a time, so that its running sums stay small and keep their precision.
constexpr int fit_run = 256;

/// The least-squares plane through the samples of a disc.
struct FittedPlane {
  glm::dvec2 rise{0.0};   ///< For each step east and north.
  double variance = 0.0;  ///< The mean square of the samples' heights above the plane.
};

/// Fits planes to the discs around the samples of a grid. Running sums along the rows make the cost of a disc
/// proportional to its diameter instead of its area.
class PlaneFitter {
 public:
  /// `radius` is in steps.
  PlaneFitter(std::span<const double> heights, int columns, double radius)
      : heights_(heights), columns_(columns), reach_(static_cast<int>(radius)) {
    for (int y = -reach_; y <= reach_; ++y) {
      const int half = half_widths_.emplace_back(static_cast<int>(std::sqrt(radius * radius - y * y)));
      count_ += 2 * half + 1;
      moment_ += 1.0 * y * y * (2 * half + 1);
    }
  }

  /// Fits the discs around `count` samples from a column on. The discs must lie within the grid.
  [[nodiscard]] std::vector<FittedPlane> fit(int first, int row, int count) const {
    const double reference = at(first, row);
    // With z measured from the reference, these are the sums of z, of x z, of y z and of z squared.
    std::vector<glm::dvec4> sums(count, glm::dvec4(0.0));
    std::vector<glm::dvec3> running(count + 2 * reach_ + 1, glm::dvec3(0.0));
    for (int y = -reach_; y <= reach_; ++y) {
      for (int k = 0; k < count + 2 * reach_; ++k) {
        const double z = at(first - reach_ + k, row + y) - reference;
        running[k + 1] = running[k] + z * glm::dvec3(1.0, k - reach_, z);
      }
      const int half = half_widths_[y + reach_];
      for (int k = 0; k < count; ++k) {
        const glm::dvec3 span = running[k + reach_ + half + 1] - running[k + reach_ - half];
        sums[k] += glm::dvec4(span.x, span.y - k * span.x, y * span.x, span.z);
      }
    }
    std::vector<FittedPlane> planes;
    planes.reserve(count);
    for (const glm::dvec4& sum : sums) {
      // A disc is symmetric, so the plane's height and its two slopes are independent.
      const glm::dvec2 rise = glm::dvec2(sum.y, sum.z) / moment_;
      planes.push_back({rise, std::max(sum.w - sum.x * sum.x / count_ - glm::dot(rise, rise) * moment_, 0.0) / count_});
    }
    return planes;
  }

 private:
  [[nodiscard]] double at(int column, int row) const {
    return heights_[static_cast<std::size_t>(row) * columns_ + column];
  }

  std::span<const double> heights_;
  int columns_;
  int reach_;
  std::vector<int> half_widths_;
  double count_ = 0.0;
  double moment_ = 0.0;  ///< The sum of the squares of the samples' x, which is also that of their y.
};

/// A site's x and y are the orthographic projection of the ground itself. The datum is smaller or larger than the
/// ground by the ratio of their distances from the body's center.
void georeference(const SiteGround& site, SiteMap& map) {
  const Shape& shape = site.ground.shape();
  const Coordinates& where = site.frame.where;
  glm::dvec2 corner = grid_point(map.grid, 0) + glm::dvec2(-0.5, map.grid.rows - 0.5) * map.grid.spacing;
  double pixel = map.grid.spacing;
  if (shape.flat()) {
    corner += glm::dvec2(where.lat, where.lon);
  } else {
    const double middle =
        map.elevation[static_cast<std::size_t>(map.grid.rows / 2) * map.grid.columns + map.grid.columns / 2];
    const double scale = 1.0 / (1.0 + middle * shape.curvature());
    corner *= scale;
    pixel *= scale;
    const std::string datum =
        shape.kind() == Shape::Kind::wgs84 ? "+datum=WGS84" : fmt::format("+R={}", shape.radius());
    map.crs = fmt::format("+proj=ortho +lat_0={} +lon_0={} {} +units=m +no_defs", where.lat,
                          std::remainder(where.lon, 360.0), datum);
  }
  map.geotransform = {corner.x, pixel, 0.0, corner.y, 0.0, -pixel};
}

}  // namespace

SiteMap make_map(const SiteGround& site, const MapOptions& options) {
  const double spacing = options.resolution;
  SiteMap map{covering_grid(options.center, options.extent, spacing, max_map_points)};
  const double baseline = check_range("the baseline", options.baseline == 0.0 ? 2.0 * spacing : options.baseline,
                                      2.0 * spacing, max_baseline_steps * spacing);
  const double radius = baseline / spacing / 2 + 1e-6;
  const auto margin = static_cast<int>(radius);
  const SiteGrid& grid = map.grid;
  const SiteGrid wider{{grid.corner.east - margin * spacing, grid.corner.north - margin * spacing},
                       spacing,
                       grid.columns + 2 * margin,
                       grid.rows + 2 * margin};
  const std::vector<double> heights = site.heights(wider, options.rocks);
  const PlaneFitter fitter(heights, wider.columns, radius);

  for (auto* raster : {&map.height, &map.elevation, &map.slope, &map.roughness})
    raster->resize(static_cast<std::size_t>(grid.columns) * grid.rows);
  const auto fill_run = [&](int first, int row) {
    const std::vector<FittedPlane> planes =
        fitter.fit(first + margin, row + margin, std::min(fit_run, grid.columns - first));
    std::size_t from = static_cast<std::size_t>(row + margin) * wider.columns + first + margin;
    std::size_t to = static_cast<std::size_t>(grid.rows - 1 - row) * grid.columns + first;
    for (const FittedPlane& plane : planes) {
      const Location location = site.location_of({grid_point(wider, from), heights[from]});
      const glm::dvec3 up = site.ground.shape().up(location.site) * site.frame.body_from_site;
      const glm::dvec3 normal = glm::normalize(glm::dvec3(-plane.rise, spacing));
      map.height[to] = heights[from++];
      map.elevation[to] = location.height;
      map.slope[to] = atan2_degrees(glm::length(glm::cross(normal, up)), glm::dot(normal, up));
      map.roughness[to++] = std::sqrt(plane.variance) * normal.z;
    }
  };
  site.workers.for_each_part(
      grid.rows,
      [&](std::size_t start, std::size_t size) {
        for (std::size_t row = start; row < start + size; ++row) {
          for (int first = 0; first < grid.columns; first += fit_run) fill_run(first, static_cast<int>(row));
        }
      },
      8);
  georeference(site, map);
  return map;
}

}  // namespace stillpoint::engine

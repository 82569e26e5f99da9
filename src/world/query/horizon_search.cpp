#include "world/query/horizon_search.h"

#include <algorithm>

#include "base/space/rotation.h"
#include "base/space/trigonometry.h"
#include "ground/batches.h"

namespace stillpoint::engine {
namespace {

/// Returns the area of the unit disc between its center line and the parallel line at `x`, on one side of the center.
double quarter_area(double x) {
  const double y = std::sqrt(std::max(1.0 - x * x, 0.0));
  return (x * y + atan2_degrees(x, y) * radians_per_degree) / 2;
}

/// Returns the area of the unit disc that is between two values of x, and above a value of y.
double area_above(const Range& across, double y) {
  const double half_chord = std::sqrt(std::max(1.0 - y * y, 0.0));
  const Range inner = across.clipped_to({-half_chord, half_chord});
  const double cap =
      inner.span() > 0.0 ? quarter_area(inner.high) - quarter_area(inner.low) - std::abs(y) * inner.span() : 0.0;
  return y >= 0.0 ? cap : 2.0 * (quarter_area(across.high) - quarter_area(across.low)) - cap;
}

}  // namespace

std::vector<double> find_horizons(std::size_t count, int rounds, const std::function<Ray(std::size_t, double)>& ray_at,
                                  const BlockTest& test) {
  std::vector<double> horizons(count, 0.0);
  std::vector<int> open = all_indices(count);
  std::vector<Ray> rays;
  std::vector<std::uint8_t> blocked;
  const auto test_open = [&] {
    rays.clear();
    for (const int fan : open) rays.push_back(ray_at(fan, horizons[fan]));
    blocked.assign(rays.size(), 0);
    if (!rays.empty()) test(rays, blocked);
  };
  // The first pass keeps the fans whose lowest ray is blocked, and the second those whose highest is clear.
  for (const bool lowest : {true, false}) {
    test_open();
    std::size_t kept = 0;
    for (std::size_t n = 0; n < open.size(); ++n) {
      if ((blocked[n] != 0) != lowest) continue;
      horizons[open[n]] = lowest ? 1.0 : 0.5;
      open[kept++] = open[n];
    }
    open.resize(kept);
  }
  for (int round = 0; round < rounds; ++round) {
    test_open();
    for (std::size_t n = 0; n < open.size(); ++n)
      horizons[open[n]] += std::ldexp(blocked[n] != 0 ? 0.25 : -0.25, -round);
  }
  return horizons;
}

std::vector<double> visible_shares(const Shape& shape, std::span<const Ray> rays, double radius, int strips, int rounds,
                                   const BlockTest& test) {
  const auto across = [&](std::size_t fan) {
    const auto strip = static_cast<double>(fan % strips);
    return Range{2.0 * strip / strips - 1.0, 2.0 * (strip + 1.0) / strips - 1.0};
  };
  const auto ray_at = [&](std::size_t fan, double x) {
    Ray ray = rays[fan / strips];
    const glm::dvec3 level = glm::cross(ray.direction, shape.flat() ? glm::dvec3(0.0, 0.0, 1.0) : ray.origin);
    const double length = glm::length(level);
    const glm::dvec3 right = length > 0.0 ? level / length : axes_around(ray.direction)[0];
    const glm::dvec3 offset =
        right * (across(fan).low + 1.0 / strips) + glm::cross(right, ray.direction) * (2.0 * x - 1.0);
    ray.direction = glm::normalize(ray.direction + offset * radius);
    return ray;
  };
  const std::vector<double> horizons = find_horizons(rays.size() * strips, rounds, ray_at, test);
  std::vector<double> shares(rays.size());
  for (std::size_t k = 0; k < rays.size(); ++k) {
    const std::span own = std::span(horizons).subspan(k * strips, strips);
    if (std::ranges::max(own) == 0.0) shares[k] = 1.0;
    if (shares[k] == 1.0 || std::ranges::min(own) == 1.0) continue;
    for (int strip = 0; strip < strips; ++strip) shares[k] += area_above(across(strip), 2.0 * own[strip] - 1.0) / pi;
  }
  return shares;
}

}  // namespace stillpoint::engine

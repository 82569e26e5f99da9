#include "ground/water/water_area.h"

#include <algorithm>

#include "base/errors.h"
#include "base/space/rotation.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

constexpr int edge_samples = 2048;

}  // namespace

WaterArea::WaterArea(const Shape& shape, const Coordinates& middle, double radius)
    : center(shape.site(middle)), axes_(axes_around(shape.up(center))), radius_(radius) {
  if (!shape.flat() && radius > shape.radius())
    throw_error("a radius of {} m is more than the body's own: give {} at most", radius, shape.radius());
  reach = glm::distance(shape.moved(center, axes_[0] * radius).at, center.at);
}

WaterArea::WaterArea(const Shape& shape, const std::vector<Coordinates>& outline) : curvature_(shape.curvature()) {
  for (const Coordinates& corner : outline) center.at += shape.site(corner).at / static_cast<double>(outline.size());
  if (!shape.flat()) center.at *= shape.radius() / std::max(glm::length(center.at), 1e-9);
  for (const Coordinates& corner : outline) reach = std::max(reach, glm::distance(shape.site(corner).at, center.at));
  if (reach * curvature_ >= 0.999)
    throw_error("this outline is more than 120 degrees across: split it into smaller ones");
  axes_ = axes_around(shape.up(center));
  for (const Coordinates& corner : outline) corners.push_back(projected(shape.site(corner)));
  const auto side = [&](std::size_t k) { return std::pair(corners[k], corners[(k + 1) % corners.size()]); };
  const auto separates = [](const auto& line, const auto& ends) {
    const glm::dvec2 across(line.first.y - line.second.y, line.second.x - line.first.x);
    return glm::dot(across, ends.first - line.first) * glm::dot(across, ends.second - line.first) < 0.0;
  };
  for (std::size_t k = 0; k < corners.size(); ++k) {
    for (std::size_t other = k + 2; other < corners.size() - (k == 0 ? 1 : 0); ++other) {
      if (separates(side(k), side(other)) && separates(side(other), side(k)))
        throw_error("this outline crosses itself after corners {} and {}: list the corners in order around the edge",
                    k + 1, other + 1);
    }
  }
}

glm::dvec2 WaterArea::projected(const Site& site) const {
  const glm::dvec3 local = (site.at - center.at) * axes_;
  return glm::dvec2(local) / (1.0 + local.z * curvature_);
}

bool WaterArea::contains(const Site& site) const {
  const glm::dvec3 offset = site.at - center.at;
  if (glm::dot(offset, offset) > reach * reach) return false;
  const glm::dvec2 point = projected(site);
  bool inside = corners.empty();
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const glm::dvec2 from = corners[k] - point;
    const glm::dvec2 to = corners[(k + 1) % corners.size()] - point;
    if ((from.y > 0.0) != (to.y > 0.0) && (from.x * to.y > to.x * from.y) == (to.y > 0.0)) inside = !inside;
  }
  return inside;
}

std::vector<Site> WaterArea::edge(const Shape& shape) const {
  std::vector<Site> sites;
  for (int k = 0; corners.empty() && k < edge_samples; ++k) {
    const SinCos angle = sin_cos(360.0 * k / edge_samples);
    sites.push_back(shape.moved(center, axes_ * glm::dvec3(angle.cos, angle.sin, 0.0) * radius_));
  }
  double length = 1e-9;
  for (std::size_t k = 0; k < corners.size(); ++k)
    length += glm::distance(corners[k], corners[(k + 1) % corners.size()]);
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const glm::dvec2 side = corners[(k + 1) % corners.size()] - corners[k];
    const int steps = 1 + static_cast<int>(edge_samples * glm::length(side) / length);
    for (int step = 0; step < steps; ++step) {
      const glm::dvec3 at = center.at + axes_ * glm::dvec3(corners[k] + side * (1.0 * step / steps), 0.0);
      sites.push_back(shape.site_under(at));
    }
  }
  std::erase_if(sites, [&](const Site& site) { return !shape.contains(site); });
  return sites;
}

}  // namespace stillpoint::engine

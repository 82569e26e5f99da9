#include "ground/lod/skyline.h"

#include <algorithm>
#include <cmath>

namespace stillpoint::engine {
namespace {

constexpr int bearings = 192;
constexpr int ranges = 80;
constexpr double range_ratio = 1.15;
constexpr double max_altitude = 3000.0;
/// A box is hidden only if its slope is this far below the skyline's, which is more than the error of a drawn ridge.
constexpr double slope_margin = 0.006;

}  // namespace

Skyline::Skyline(const Ground& ground, const Eye& eye) : eye_(eye.position) {
  const Shape& shape = ground.shape();
  const Location below = shape.locate(eye.position);
  const auto on_body = [&](const Site& site) {
    return glm::max(std::abs(site.at.x), std::abs(site.at.y)) <= shape.radius();
  };
  if (!on_body(below.site) || below.height > max_height + max_altitude) return;
  const double altitude = below.height - ground.height(below.site);
  const glm::dvec3 up = shape.up(below.site);
  const glm::dvec3 left = glm::cross(up, -eye.body_from_eye[2]);
  if (altitude <= 0.0 || altitude > max_altitude || glm::length(left) < 0.1) return;
  axes_ = {glm::cross(glm::normalize(left), up), glm::normalize(left), up};
  nearest_ = std::max(altitude, 1.0);

  const glm::dvec2 half = glm::dvec2(eye.lens.width, eye.lens.height) * (0.5 / eye.lens.focal_length());
  for (int corner = 0; corner < 4; ++corner) {
    const glm::dvec3 ray =
        eye.body_from_eye * glm::dvec3(half * glm::dvec2(corner % 2 * 2 - 1, corner / 2 * 2 - 1), -1.0) * axes_;
    half_angle_ = std::max(half_angle_, std::abs(std::atan2(ray.y, ray.x)));
  }

  std::vector<Site> sites;
  for (int bearing = 0; bearing < bearings; ++bearing) {
    const double angle = half_angle_ * (2.0 * bearing / (bearings - 1) - 1.0);
    const glm::dvec3 direction = axes_ * glm::dvec3(std::cos(angle), std::sin(angle), 0.0);
    double range = nearest_;
    for (int k = 0; k < ranges; ++k, range *= range_ratio) {
      sites.push_back(shape.moved(below.site, direction * std::min(range, shape.radius())));
    }
  }
  const std::vector<double> heights = ground.heights(sites);
  for (std::size_t k = 0; k < sites.size(); ++k) {
    const glm::dvec3 offset = (shape.position({sites[k], heights[k]}) - eye_) * axes_;
    const auto slope = on_body(sites[k]) ? static_cast<float>(offset.z / glm::length(glm::dvec2(offset))) : -HUGE_VALF;
    slopes_.push_back(k % ranges == 0 ? slope : std::max(slope, slopes_.back()));
  }
}

bool Skyline::hides(const Box& box) const {
  if (slopes_.empty()) return false;
  const glm::dvec3 center = (box.center - eye_) * axes_;
  const glm::dmat3 turned = glm::transpose(axes_) * box.axes;
  const double distance = glm::length(glm::dvec2(center));
  const double bearing = std::atan2(center.y, center.x);
  double top = -HUGE_VAL;
  double radius = 0.0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 offset =
        turned * (box.half_size * glm::dvec3(corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1, corner / 4 * 2 - 1));
    top = std::max(top, center.z + offset.z);
    radius = std::max(radius, glm::length(glm::dvec2(offset)));
  }
  // A tenth is left to spare, because ranges are measured along the datum and the ground may be far above or below it.
  const double in_front = 0.9 * (distance - radius);
  if (in_front <= nearest_) return false;
  const int range = std::min(static_cast<int>(std::log(in_front / nearest_) / std::log(range_ratio)), ranges - 1);
  const double slope = top / (top > 0.0 ? distance - radius : distance + radius) + slope_margin;

  const double spread = std::asin(radius / distance);
  if (std::abs(bearing) + spread > pi) return false;
  const auto index = [&](double angle) {
    return std::clamp((angle / half_angle_ + 1.0) * (bearings - 1) / 2, 0.0, bearings - 1.0);
  };
  for (auto k = static_cast<int>(index(bearing - spread)); k <= std::ceil(index(bearing + spread)); ++k) {
    if (slopes_[k * ranges + range] < slope) return false;
  }
  return true;
}

}  // namespace stillpoint::engine

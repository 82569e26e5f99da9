#include "graphics/cpu/haze.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace stillpoint::engine::raycast {
namespace {

/// Between the two of `count` values that are around a place, which is counted from the first.
template <class Value>
glm::vec3 blend(double place, int count, const Value& value) {
  const int first = std::clamp(static_cast<int>(place), 0, count - 2);
  return glm::mix(glm::vec3(value(first)), glm::vec3(value(first + 1)), static_cast<float>(place - first));
}

}  // namespace

Haze::Haze(const DrawList& list, const LightTables& light)
    : eye_(list), sun_(list.sun), air_(list.setting), light_(light) {
  if (list.setting.appearance.atmosphere) tables_.emplace(air_, light, eye_.height, glm::dot(sun_, eye_.up));
}

Haze::Daylight Haze::daylight(double height, double sun_rise) const {
  const auto level = static_cast<float>((height - air_.bottom()) / (air_.top() - air_.bottom()));
  return {light_.sunlight.at(level, static_cast<float>(sun_rise)),
          light_.skylight.at(level, static_cast<float>(sun_rise))};
}

Haze::Veil Haze::between(const glm::dvec3& direction, double distance, float share) const {
  if (!tables_) return {};
  const glm::dvec3 ray = glm::normalize(direction * glm::dvec3(1.0, 1.0, eye_.stretch));
  const double rise = glm::dot(ray, eye_.up);
  const Air::Span span = air_.span(eye_.height, rise, tables_->floor);
  if (span.length <= 0.0) return {};
  const double fraction = std::clamp((distance - span.start) / span.length, 0.0, 1.0);
  const double crowding = tables_->far_crowding;
  const double even =
      fraction / (crowding + std::sqrt(crowding * crowding + (1.0 - 2.0 * crowding) * fraction) + 1e-12);
  const double slice = even * (AirTables::slices - 1);

  const glm::dvec3 level = ray - eye_.up * rise;
  const double angle = std::atan2(glm::length(level), -rise) - tables_->horizon_angle;
  const double away = std::sqrt(std::min(
      angle < 0.0 ? -angle / tables_->horizon_angle : angle / (tables_->limb_angle - tables_->horizon_angle), 1.0));
  const double row = (AirTables::rows - 1) / 2.0 + std::copysign(0.5 + away * (AirTables::rows / 2.0 - 1.0), angle);
  const double turn = std::atan2(std::abs(glm::dot(glm::cross(level, sun_), eye_.up)), glm::dot(level, sun_)) / pi;

  const auto along = [&](const auto& table, int line) {
    return blend(slice, AirTables::slices, [&](int k) { return table[line * AirTables::slices + k]; }) *
           static_cast<float>(fraction);
  };
  const glm::vec3 depth = blend(row, AirTables::rows, [&](int y) { return along(tables_->optical_depth, y); }) + 1e-4F;
  const glm::vec3 glow = blend(row, AirTables::rows, [&](int y) {
    return blend(turn * (AirTables::columns - 1), AirTables::columns,
                 [&](int x) { return along(tables_->radiance, y * AirTables::columns + x); });
  });
  const glm::vec3 passes = glm::exp(-depth * share);
  return {passes, glow * (1.0F - passes) / (1.0F - glm::exp(-depth))};
}

}  // namespace stillpoint::engine::raycast

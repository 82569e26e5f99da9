#include "graphics/cpu/atmosphere_sampler.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace stillpoint::engine::raycast {
namespace {

/// Interpolates linearly between `value(k)` and `value(k + 1)` at a fractional index among `count` values.
template <class Value>
glm::vec3 interpolate(double position, int count, const Value& value) {
  const int first = std::clamp(static_cast<int>(position), 0, count - 2);
  return glm::mix(glm::vec3(value(first)), glm::vec3(value(first + 1)), static_cast<float>(position - first));
}

}  // namespace

AtmosphereSampler::AtmosphereSampler(const DrawList& list, const AtmosphereLuts& luts)
    : eye_(list.body_view()), sun_(list.sun), luts_(luts) {
  if (list.body.appearance.atmosphere) aerial_lut_.emplace(luts, eye_.height, glm::dot(sun_, eye_.up));
}

AtmosphereSampler::Daylight AtmosphereSampler::daylight(double height, double sun_cosine) const {
  const float level = model().relative_height(height);
  return {luts_.transmittance.at(level, static_cast<float>(sun_cosine)),
          luts_.skylight.at(level, static_cast<float>(sun_cosine))};
}

AtmosphereSampler::AerialPerspective AtmosphereSampler::aerial_perspective(const glm::dvec3& direction, double distance,
                                                                           float density_scale) const {
  if (!aerial_lut_) return {};
  const AerialLut& lut = *aerial_lut_;
  const glm::dvec3 ray = glm::normalize(direction * glm::dvec3(1.0, 1.0, eye_.z_scale));
  const double cos_zenith = glm::dot(ray, eye_.up);
  const AtmosphereModel::Span span = model().span(eye_.height, cos_zenith, lut.floor);
  if (span.length <= 0.0) return {};
  const double fraction = std::clamp((distance - span.start) / span.length, 0.0, 1.0);
  const double bias = lut.far_bias;
  const double even = fraction / (bias + std::sqrt(bias * bias + (1.0 - 2.0 * bias) * fraction) + 1e-12);
  const double slice = even * (AerialLut::slices - 1);

  const glm::dvec3 level = ray - eye_.up * cos_zenith;
  const double angle = std::atan2(glm::length(level), -cos_zenith) - lut.horizon_angle;
  const double extent = angle < 0.0 ? -lut.horizon_angle : lut.limb_angle - lut.horizon_angle;
  const double from_horizon = std::sqrt(std::min(angle / extent, 1.0));
  const double row =
      (AerialLut::rows - 1) / 2.0 + std::copysign(0.5 + from_horizon * (AerialLut::rows / 2.0 - 1.0), angle);
  const double azimuth = std::atan2(std::abs(glm::dot(glm::cross(level, sun_), eye_.up)), glm::dot(level, sun_)) / pi;

  const auto along = [&](const auto& table, int line) {
    return interpolate(slice, AerialLut::slices, [&](int k) { return table[line * AerialLut::slices + k]; }) *
           static_cast<float>(fraction);
  };
  const glm::vec3 depth = interpolate(row, AerialLut::rows, [&](int y) { return along(lut.optical_depth, y); }) + 1e-4F;
  const glm::vec3 inscatter = interpolate(row, AerialLut::rows, [&](int y) {
    return interpolate(azimuth * (AerialLut::columns - 1), AerialLut::columns,
                       [&](int x) { return along(lut.radiance, y * AerialLut::columns + x); });
  });
  const glm::vec3 transmittance = glm::exp(-depth * density_scale);
  return {transmittance, inscatter * (1.0F - transmittance) / (1.0F - glm::exp(-depth))};
}

}  // namespace stillpoint::engine::raycast

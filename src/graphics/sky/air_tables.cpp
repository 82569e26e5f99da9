#include "graphics/sky/air_tables.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/exponential.hpp>

namespace stillpoint::engine {
namespace {

/// Both phase functions are times pi, the sun's irradiance.
float rayleigh_phase(float cosine) { return 3.0F / 16.0F * (1.0F + cosine * cosine); }

/// Henyey and Greenstein's, in a forward lobe and a broad one.
float haze_phase(float cosine) {
  const auto lobe = [&](float g) {
    const float base = 1.0F + g * g - 2.0F * g * cosine;
    return 0.25F * (1.0F - g * g) / (base * std::sqrt(base));
  };
  return 0.65F * lobe(0.76F) + 0.35F * lobe(0.1F);
}

/// One slice of a ray, as all its azimuths have it.
struct Slice {
  glm::vec3 rayleigh;  ///< What of the light there is scattered and reaches the eye.
  glm::vec3 haze;
  float fraction;
  float level;
  float distance;  ///< This and the eye's radius, over the slice's own radius.
  float eye_radius;
};

}  // namespace

AirLayout::AirLayout(const Air& air, double eye_height)
    : floor(std::max(std::min(air.bottom(), eye_height - 1.0), -0.95 * air.radius())),
      horizon_angle(std::asin(std::min((air.radius() + floor) / (air.radius() + std::max(eye_height, floor)), 1.0))),
      limb_angle(eye_height > air.top() ? std::asin((air.radius() + air.top()) / (air.radius() + eye_height)) : pi),
      far_crowding(std::clamp((eye_height - floor) / (air.top() - floor), 0.0, 0.9)) {}

AirTables::AirTables(const Air& air, const LightTables& light, double eye_height, double sun_rise)
    : AirLayout(air, eye_height),
      radiance(std::size_t{slices} * columns * rows),
      optical_depth(std::size_t{slices} * rows) {
  const double radius = air.radius() + eye_height;
  const double sun_level = std::sqrt(std::max(1.0 - sun_rise * sun_rise, 0.0));
  for (int row = 0; row < rows; ++row) {
    constexpr int half = rows / 2;
    const double away = std::max((row < half ? half - 1 - row : row - half) / (half - 1.0), 1e-3);
    const double angle = horizon_angle + away * away * (row < half ? -horizon_angle : limb_angle - horizon_angle);
    const double rise = -std::cos(angle);
    const Air::Span span = air.span(eye_height, rise, floor);

    std::array<Slice, slices> ray{};
    glm::vec3 depth(0.0F);
    double last = 0.0;
    for (int k = 0; k < slices; ++k) {
      const double even = std::max(k / (slices - 1.0), 1e-3);
      const double fraction = even * (even + 2.0 * far_crowding * (1.0 - even));
      const double t = span.start + span.length * (last + fraction) / 2;
      const double own_radius = std::sqrt(std::max(radius * radius + t * (2.0 * radius * rise + t), 1.0));
      const Air::Medium medium = air.medium(own_radius - air.radius());
      const auto length = static_cast<float>(span.length * (fraction - last));
      const glm::vec3 step = medium.extinction * length;
      // The mean of exp(-depth) over the slice, in a form that holds for thin ones too.
      const glm::vec3 weight = glm::exp(-depth) * length / (1.0F + step * (0.5F + step / (12.0F + 2.0F * step)));
      depth += step;
      ray[k] = {medium.rayleigh * weight,
                medium.haze * weight,
                static_cast<float>(fraction),
                static_cast<float>((own_radius - air.radius() - air.bottom()) / (air.top() - air.bottom())),
                static_cast<float>(t / own_radius),
                static_cast<float>(radius / own_radius)};
      optical_depth[row * slices + k] = depth / ray[k].fraction;
      last = fraction;
    }

    for (int column = 0; column < columns; ++column) {
      const double turn = column / (columns - 1.0);
      const auto cosine = static_cast<float>(rise * sun_rise + std::sin(angle) * sun_level * std::cos(pi * turn));
      const float by_air = rayleigh_phase(cosine);
      const float by_haze = haze_phase(cosine);
      glm::vec3 sum(0.0F);
      for (int k = 0; k < slices; ++k) {
        const Slice& slice = ray[k];
        const float sun = static_cast<float>(sun_rise) * slice.eye_radius + cosine * slice.distance;
        sum += light.sunlight.at(slice.level, sun) * (slice.rayleigh * by_air + slice.haze * by_haze) +
               light.scattered.at(slice.level, sun) * (slice.rayleigh + slice.haze);
        radiance[(row * columns + column) * slices + k] = {sum / slice.fraction, 0.0F};
      }
    }
  }
}

}  // namespace stillpoint::engine

#include "ground/drawing/atmosphere_luts.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <glm/exponential.hpp>

namespace stillpoint::engine {
namespace {

/// The radius of the sphere on which a plane's atmosphere lies, unless the plane needs a larger sphere.
constexpr double plane_radius = 5e7;
constexpr float ground_albedo = 0.2F;
/// The absorption per meter of Earth's ozone at its densest, for red, green and blue. That is about three scale heights
/// up.
constexpr glm::vec3 ozone_absorption{2.2e-6F, 1.5e-6F, 0.05e-6F};

/// Fills a table by calling `entry(height, sun_cosine)`. `LightLut::at` inverts this mapping.
template <class Entry>
LightLut tabulate(const AtmosphereModel& atmosphere, int columns, int rows, const Entry& entry) {
  LightLut table{columns, rows};
  for (int row = 0; row < rows; ++row) {
    const double up = static_cast<double>(row) / (rows - 1);
    for (int column = 0; column < columns; ++column) {
      const double across = 2.0 * column / (columns - 1) - 1.0;
      table.values.push_back(
          entry(atmosphere.bottom() + (atmosphere.top() - atmosphere.bottom()) * up * up, across * std::abs(across)));
    }
  }
  return table;
}

/// Calls `visit(height, distance, length)` for each step along a ray. The steps are shortest near the ray's start.
template <class Visit>
void march(const AtmosphereModel& atmosphere, double height, double cos_zenith, double length, int steps,
           const Visit& visit) {
  const double radius = atmosphere.radius() + height;
  for (int step = 0; step < steps; ++step) {
    const double begin = length * step * step / (steps * steps);
    const double end = length * (step + 1) * (step + 1) / (steps * steps);
    const double t = (begin + end) / 2;
    visit(std::sqrt(radius * radius + t * (2.0 * radius * cos_zenith + t)) - atmosphere.radius(), t,
          static_cast<float>(end - begin));
  }
}

glm::vec3 transmittance_at(const AtmosphereModel& atmosphere, double height, double cos_zenith) {
  // The sun fades out over about a degree as it sets, which approximates its disc and the relief of the horizon.
  const double ratio = (atmosphere.radius() + atmosphere.bottom()) / (atmosphere.radius() + height);
  const double horizon = -std::sqrt(std::max(1.0 - ratio * ratio, 0.0));
  const auto visibility = static_cast<float>(glm::smoothstep(horizon - 0.02, horizon + 0.005, cos_zenith));
  cos_zenith = std::max(cos_zenith, horizon + 1e-6);
  glm::vec3 depth(0.0F);
  march(atmosphere, height, cos_zenith, atmosphere.span(height, cos_zenith, atmosphere.bottom()).length, 24,
        [&](double at, double /*distance*/, float length) { depth += atmosphere.medium(at).extinction * length; });
  return glm::exp(-depth) * visibility;
}

struct Gathered {
  glm::vec3 radiance{0.0F};
  glm::vec3 transfer{0.0F};  ///< The radiance that would arrive if the light were 1 everywhere along the ray.
};

/// Integrates isotropic scattering along one ray. The ray is at right angles to the sun's azimuth, and stands for all
/// rays of the same elevation.
Gathered gather(const AtmosphereLuts& luts, double height, double cos_zenith, double sun_cosine) {
  const AtmosphereModel& atmosphere = luts.atmosphere;
  const AtmosphereModel::Span span = atmosphere.span(height, cos_zenith, atmosphere.bottom());
  const double radius = atmosphere.radius() + height;
  Gathered gathered;
  glm::vec3 throughput(1.0F);
  march(atmosphere, height, cos_zenith, span.length, 12, [&](double at, double distance, float length) {
    const AtmosphereModel::Medium medium = atmosphere.medium(at);
    const glm::vec3 step_transmittance = glm::exp(-medium.extinction * length);
    const glm::vec3 scattered =
        throughput * (1.0F - step_transmittance) * (medium.rayleigh + medium.mie) / medium.extinction;
    const float level = atmosphere.relative_height(at);
    const auto sun = static_cast<float>(sun_cosine * (radius + distance * cos_zenith) / (atmosphere.radius() + at));
    glm::vec3 light = 0.25F * luts.transmittance.at(level, sun);
    if (!luts.multiple_scattering.values.empty()) light += luts.multiple_scattering.at(level, sun);
    gathered.radiance += scattered * light;
    gathered.transfer += scattered;
    throughput *= step_transmittance;
  });
  if (span.hits_ground) {
    const auto sun = static_cast<float>(sun_cosine);
    gathered.radiance += throughput * luts.transmittance.at(0.0F, sun) * (ground_albedo * std::max(sun, 0.0F));
  }
  return gathered;
}

}  // namespace

AtmosphereModel::AtmosphereModel(const BodyParameters& body)
    : parameters_(body.appearance.atmosphere.value_or(Atmosphere{.rayleigh = {0, 0, 0}, .haze = 0.0, .ozone = 0.0})),
      haze_albedo_(decode_gamma(parameters_.haze_color)),
      radius_(body.shape.flat() ? std::max(plane_radius, 50.0 * body.shape.radius()) : body.shape.radius()),
      bottom_(body.floor),
      base_(std::clamp(0.0, bottom_ - parameters_.scale_height / 2, bottom_ + parameters_.scale_height / 2)),
      top_(std::max(bottom_, base_) + 11.0 * std::max(parameters_.scale_height, parameters_.haze_height)) {}

AtmosphereModel::Medium AtmosphereModel::medium(double height) const {
  height -= base_;
  // The density is capped below the base height, or it would overflow in a deep basin under a thin atmosphere.
  const auto density = [&](double scale) {
    return 1e-6F * std::exp(std::min(static_cast<float>(-height / scale), 1.5F));
  };
  const glm::vec3 rayleigh = glm::vec3(parameters_.rayleigh) * density(parameters_.scale_height);
  const float mie = static_cast<float>(parameters_.haze) * density(parameters_.haze_height);
  const double ozone = parameters_.ozone * std::max(1.0 - std::abs(height / parameters_.scale_height - 3.1) / 1.9, 0.0);
  return {rayleigh, haze_albedo_ * mie, rayleigh + mie + ozone_absorption * static_cast<float>(ozone) + 1e-15F};
}

AtmosphereModel::Span AtmosphereModel::span(double height, double cos_zenith, double floor) const {
  const double radius = radius_ + height;
  const double closest = -radius * cos_zenith;
  const auto half_chord_squared = [&](double level) {
    return closest * closest - (height - level) * (radius + radius_ + level);
  };
  const double top_chord = std::sqrt(std::max(half_chord_squared(top_), 0.0));
  const double start = std::max(closest - top_chord, 0.0);
  const bool hits_ground = cos_zenith < 0.0 && half_chord_squared(floor) >= 0.0;
  const double end = hits_ground ? closest - std::sqrt(half_chord_squared(floor)) : closest + top_chord;
  return {start, std::max(end - start, 0.0), hits_ground};
}

glm::vec3 LightLut::at(float height, float sun_cosine) const {
  const float across = 0.5F + 0.5F * std::copysign(std::sqrt(std::min(std::abs(sun_cosine), 1.0F)), sun_cosine);
  const float x = across * static_cast<float>(columns - 1);
  const float y = std::sqrt(std::clamp(height, 0.0F, 1.0F)) * static_cast<float>(rows - 1);
  const int column = std::min(static_cast<int>(x), columns - 2);
  const int row = std::min(static_cast<int>(y), rows - 2);
  const glm::vec3* corner = &values[row * columns + column];
  const float right = x - static_cast<float>(column);
  return glm::mix(glm::mix(corner[0], corner[1], right), glm::mix(corner[columns], corner[columns + 1], right),
                  y - static_cast<float>(row));
}

AtmosphereLuts::AtmosphereLuts(const AtmosphereModel& model) : atmosphere(model) {
  transmittance = tabulate(atmosphere, 96, 32, std::bind_front(transmittance_at, atmosphere));
  constexpr int directions = 12;
  multiple_scattering = tabulate(atmosphere, 32, 16, [&](double height, double sun_cosine) {
    Gathered mean;
    for (int k = 0; k < directions; ++k) {
      const Gathered ray = gather(*this, height, (2.0 * k + 1.0) / directions - 1.0, sun_cosine);
      mean.radiance += ray.radiance / float{directions};
      mean.transfer += ray.transfer / float{directions};
    }
    // Each order of scattering is the same fraction of the order before, so the sum is a geometric series.
    return mean.radiance / glm::max(1.0F - mean.transfer, 0.02F);
  });
  skylight = tabulate(atmosphere, 32, 16, [&](double height, double sun_cosine) {
    glm::vec3 mean(0.0F);
    for (int k = 0; k < directions; ++k)
      mean += gather(*this, height, std::sqrt((k + 0.5) / directions), sun_cosine).radiance;
    return mean / float{directions};
  });
}

}  // namespace stillpoint::engine

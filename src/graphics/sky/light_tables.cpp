#include "graphics/sky/light_tables.h"

#include <algorithm>
#include <cmath>

#include <glm/exponential.hpp>

namespace stillpoint::engine {
namespace {

constexpr double plane_radius = 5e7;
constexpr float ground_albedo = 0.2F;
/// Earth's ozone at its densest, for each meter, over the screen's three primaries. It lies about three scale heights
/// up.
constexpr glm::vec3 ozone_absorption{2.2e-6F, 1.5e-6F, 0.05e-6F};

template <class Entry>
LightTable tabulate(const Air& air, int columns, int rows, const Entry& entry) {
  LightTable table{columns, rows};
  for (int row = 0; row < rows; ++row) {
    const double up = static_cast<double>(row) / (rows - 1);
    for (int column = 0; column < columns; ++column) {
      const double across = 2.0 * column / (columns - 1) - 1.0;
      table.values.push_back(entry(air.bottom() + (air.top() - air.bottom()) * up * up, across * std::abs(across)));
    }
  }
  return table;
}

/// Calls `visit(height, distance, length)` for steps along a ray that are shortest near its start.
template <class Visit>
void march(const Air& air, double height, double rise, double length, int steps, const Visit& visit) {
  const double radius = air.radius() + height;
  for (int step = 0; step < steps; ++step) {
    const double near = length * step * step / (steps * steps);
    const double far = length * (step + 1) * (step + 1) / (steps * steps);
    const double t = (near + far) / 2;
    visit(std::sqrt(radius * radius + t * (2.0 * radius * rise + t)) - air.radius(), t, static_cast<float>(far - near));
  }
}

glm::vec3 sunlight_at(const Air& air, double height, double rise) {
  // The last degree before the sun sets fades out, which stands in for its disc and for the relief of the horizon.
  const double ratio = (air.radius() + air.bottom()) / (air.radius() + height);
  const double horizon = -std::sqrt(std::max(1.0 - ratio * ratio, 0.0));
  const auto risen = static_cast<float>(glm::smoothstep(horizon - 0.02, horizon + 0.005, rise));
  rise = std::max(rise, horizon + 1e-6);
  glm::vec3 depth(0.0F);
  march(air, height, rise, air.span(height, rise, air.bottom()).length, 24,
        [&](double at, double /*distance*/, float length) { depth += air.medium(at).extinction * length; });
  return glm::exp(-depth) * risen;
}

struct Gathered {
  glm::vec3 radiance{0.0F};
  glm::vec3 returned{0.0F};  ///< Of an even glow of 1 all along the ray.
};

/// Along one ray at right angles to the sun's azimuth, which stands for all of its elevation, with even scattering.
Gathered gather(const Air& air, const LightTables& tables, double height, double rise, double sun_rise) {
  const Air::Span span = air.span(height, rise, air.bottom());
  const double radius = air.radius() + height;
  Gathered gathered;
  glm::vec3 through(1.0F);
  march(air, height, rise, span.length, 12, [&](double at, double distance, float length) {
    const Air::Medium medium = air.medium(at);
    const glm::vec3 passes = glm::exp(-medium.extinction * length);
    const glm::vec3 scatters = through * (1.0F - passes) * (medium.rayleigh + medium.haze) / medium.extinction;
    const auto level = static_cast<float>((at - air.bottom()) / (air.top() - air.bottom()));
    const auto sun = static_cast<float>(sun_rise * (radius + distance * rise) / (air.radius() + at));
    glm::vec3 light = 0.25F * tables.sunlight.at(level, sun);
    if (!tables.scattered.values.empty()) light += tables.scattered.at(level, sun);
    gathered.radiance += scatters * light;
    gathered.returned += scatters;
    through *= passes;
  });
  if (span.grounded) {
    const auto sun = static_cast<float>(sun_rise);
    gathered.radiance += through * tables.sunlight.at(0.0F, sun) * (ground_albedo * std::max(sun, 0.0F));
  }
  return gathered;
}

}  // namespace

Air::Air(const BodyParameters& setting)
    : atmosphere_(setting.appearance.atmosphere.value_or(Atmosphere{.rayleigh = {0, 0, 0}, .haze = 0.0, .ozone = 0.0})),
      haze_albedo_(glm::pow(atmosphere_.haze_color, glm::vec3(2.2F))),
      radius_(setting.shape.flat() ? std::max(plane_radius, 50.0 * setting.shape.radius()) : setting.shape.radius()),
      bottom_(setting.floor),
      base_(std::clamp(0.0, bottom_ - atmosphere_.scale_height / 2, bottom_ + atmosphere_.scale_height / 2)),
      top_(std::max(bottom_, base_) + 11.0 * std::max(atmosphere_.scale_height, atmosphere_.haze_height)) {}

Air::Medium Air::medium(double height) const {
  height -= base_;
  // Far below its base the air stops thickening, or a deep basin under a thin sky would overflow.
  const auto density = [&](double scale) {
    return 1e-6F * std::exp(std::min(static_cast<float>(-height / scale), 1.5F));
  };
  const glm::vec3 rayleigh = glm::vec3(atmosphere_.rayleigh) * density(atmosphere_.scale_height);
  const float haze = static_cast<float>(atmosphere_.haze) * density(atmosphere_.haze_height);
  const double ozone = atmosphere_.ozone * std::max(1.0 - std::abs(height / atmosphere_.scale_height - 3.1) / 1.9, 0.0);
  return {rayleigh, haze_albedo_ * haze, rayleigh + haze + ozone_absorption * static_cast<float>(ozone) + 1e-15F};
}

Air::Span Air::span(double height, double rise, double floor) const {
  const double radius = radius_ + height;
  const double closest = -radius * rise;
  const auto half_chord_squared = [&](double level) {
    return closest * closest - (height - level) * (radius + radius_ + level);
  };
  const double top_chord = std::sqrt(std::max(half_chord_squared(top_), 0.0));
  const double start = std::max(closest - top_chord, 0.0);
  const bool grounded = rise < 0.0 && half_chord_squared(floor) >= 0.0;
  const double end = grounded ? closest - std::sqrt(half_chord_squared(floor)) : closest + top_chord;
  return {start, std::max(end - start, 0.0), grounded};
}

glm::vec3 LightTable::at(float height, float sun_rise) const {
  const float across = 0.5F + 0.5F * std::copysign(std::sqrt(std::min(std::abs(sun_rise), 1.0F)), sun_rise);
  const float x = across * static_cast<float>(columns - 1);
  const float y = std::sqrt(std::clamp(height, 0.0F, 1.0F)) * static_cast<float>(rows - 1);
  const int column = std::min(static_cast<int>(x), columns - 2);
  const int row = std::min(static_cast<int>(y), rows - 2);
  const glm::vec3* corner = &values[row * columns + column];
  const float right = x - static_cast<float>(column);
  return glm::mix(glm::mix(corner[0], corner[1], right), glm::mix(corner[columns], corner[columns + 1], right),
                  y - static_cast<float>(row));
}

LightTables::LightTables(const Air& air) {
  sunlight = tabulate(air, 96, 32, [&](double height, double rise) { return sunlight_at(air, height, rise); });
  constexpr int directions = 12;
  scattered = tabulate(air, 32, 16, [&](double height, double sun_rise) {
    Gathered mean;
    for (int k = 0; k < directions; ++k) {
      const Gathered ray = gather(air, *this, height, (2.0 * k + 1.0) / directions - 1.0, sun_rise);
      mean.radiance += ray.radiance / float{directions};
      mean.returned += ray.returned / float{directions};
    }
    // Each further scattering returns the same share of the last.
    return mean.radiance / glm::max(1.0F - mean.returned, 0.02F);
  });
  skylight = tabulate(air, 32, 16, [&](double height, double sun_rise) {
    glm::vec3 mean(0.0F);
    for (int k = 0; k < directions; ++k)
      mean += gather(air, *this, height, std::sqrt((k + 0.5) / directions), sun_rise).radiance;
    return mean / float{directions};
  });
}

}  // namespace stillpoint::engine

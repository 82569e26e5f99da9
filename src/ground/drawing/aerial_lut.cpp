#include "ground/drawing/aerial_lut.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <glm/exponential.hpp>

namespace stillpoint::engine {
namespace {

/// Both phase functions are multiplied by pi, which is the sun's irradiance in these units.
float rayleigh_phase(float cosine) { return 3.0F / 16.0F * (1.0F + cosine * cosine); }

/// The sum of two Henyey-Greenstein lobes: a forward lobe and a broad lobe.
float mie_phase(float cosine) {
  const auto lobe = [&](float g) {
    const float base = 1.0F + g * g - 2.0F * g * cosine;
    return 0.25F * (1.0F - g * g) / (base * std::sqrt(base));
  };
  return 0.65F * lobe(0.76F) + 0.35F * lobe(0.1F);
}

/// The terms of one slice of a ray that are the same for every azimuth.
struct Slice {
  glm::vec3 rayleigh;  ///< The fraction of the light at the slice that is scattered and reaches the eye.
  glm::vec3 mie;
  float fraction;
  float level;
  float distance;  ///< This and `eye_radius` are divided by the slice's own radius.
  float eye_radius;
};

}  // namespace

SphericalEye::SphericalEye(const BodyView& view) {
  const Shape& shape = view.body.shape;
  const double sea = view.body.sea_level.value_or(0.0);
  z_scale = shape.flat() ? 1.0 : (shape.radius() + sea) / (shape.polar_radius() + sea);
  const glm::dvec3 point = (view.eye.position - Position{}) * glm::dvec3(1.0, 1.0, z_scale);
  const double distance = glm::length(point);
  up = !shape.flat() && distance > 0.0 ? point / distance : glm::dvec3(0.0, 0.0, 1.0);
  height = shape.flat() ? point.z : std::max(distance, 0.1 * shape.radius()) - shape.radius();
  // Like a human eye, the exposure adapts about halfway to the sun's elevation. It does not adapt to a distant body.
  const double sun_cosine =
      glm::mix(std::max(glm::dot(view.sun, up), 0.1), 0.7, glm::smoothstep(4.0, 30.0, height / shape.radius()));
  exposure = view.body.appearance.exposure * std::sqrt(0.48 / sun_cosine);
}

AerialLutLayout::AerialLutLayout(const AtmosphereModel& atmosphere, double eye_height)
    : floor(std::max(std::min(atmosphere.bottom(), eye_height - 1.0), -0.95 * atmosphere.radius())),
      horizon_angle(std::asin(
          std::min((atmosphere.radius() + floor) / (atmosphere.radius() + std::max(eye_height, floor)), 1.0))),
      limb_angle(eye_height > atmosphere.top()
                     ? std::asin((atmosphere.radius() + atmosphere.top()) / (atmosphere.radius() + eye_height))
                     : pi),
      far_bias(std::clamp((eye_height - floor) / (atmosphere.top() - floor), 0.0, 0.9)) {}

AerialLut::AerialLut(const AtmosphereLuts& luts, double eye_height, double sun_cosine, int ready_rows)
    : AerialLutLayout(luts.atmosphere, eye_height),
      radiance(std::size_t{slices} * columns * rows),
      optical_depth(std::size_t{slices} * rows),
      eye_height_(eye_height),
      sun_cosine_(sun_cosine) {
  add_rows(luts, ready_rows);
}

double AerialLut::mismatch(const AtmosphereModel& atmosphere, const glm::dvec2& made, const glm::dvec2& wanted) {
  const auto above = [&](double height) { return std::max(height - atmosphere.bottom(), 0.0) + 1.0; };
  return std::max(std::abs(std::log(above(made.x) / above(wanted.x))) / 0.01, std::abs(made.y - wanted.y) / 0.001);
}

bool AerialLut::add_rows(const AtmosphereLuts& luts, int count) {
  const double eye_height = eye_height_;
  const double sun_cosine = sun_cosine_;
  const AtmosphereModel& atmosphere = luts.atmosphere;
  const double radius = atmosphere.radius() + eye_height;
  const double sun_sine = std::sqrt(std::max(1.0 - sun_cosine * sun_cosine, 0.0));
  const int first = std::exchange(next_row_, std::min(next_row_ + count, rows));
  for (int row = first; row < next_row_; ++row) {
    constexpr int half = rows / 2;
    const double from_horizon = std::max((row < half ? half - 1 - row : row - half) / (half - 1.0), 1e-3);
    const double angle =
        horizon_angle + from_horizon * from_horizon * (row < half ? -horizon_angle : limb_angle - horizon_angle);
    const double cos_zenith = -std::cos(angle);
    const AtmosphereModel::Span span = atmosphere.span(eye_height, cos_zenith, floor);

    std::array<Slice, slices> ray{};
    glm::vec3 depth(0.0F);
    double last = 0.0;
    for (int k = 0; k < slices; ++k) {
      const double even = std::max(k / (slices - 1.0), 1e-3);
      const double fraction = even * (even + 2.0 * far_bias * (1.0 - even));
      const double t = span.start + span.length * (last + fraction) / 2;
      const double slice_radius = std::sqrt(std::max(radius * radius + t * (2.0 * radius * cos_zenith + t), 1.0));
      const AtmosphereModel::Medium medium = atmosphere.medium(slice_radius - atmosphere.radius());
      const auto length = static_cast<float>(span.length * (fraction - last));
      const glm::vec3 step = medium.extinction * length;
      // This rational approximation of the mean of exp(-depth) over the slice stays accurate for thin slices.
      const glm::vec3 weight = glm::exp(-depth) * length / (1.0F + step * (0.5F + step / (12.0F + 2.0F * step)));
      depth += step;
      ray[k] = {medium.rayleigh * weight,
                medium.mie * weight,
                static_cast<float>(fraction),
                atmosphere.relative_height(slice_radius - atmosphere.radius()),
                static_cast<float>(t / slice_radius),
                static_cast<float>(radius / slice_radius)};
      optical_depth[row * slices + k] = depth / ray[k].fraction;
      last = fraction;
    }

    for (int column = 0; column < columns; ++column) {
      const double azimuth = column / (columns - 1.0);
      const auto cosine =
          static_cast<float>(cos_zenith * sun_cosine + std::sin(angle) * sun_sine * std::cos(pi * azimuth));
      const float rayleigh_weight = rayleigh_phase(cosine);
      const float mie_weight = mie_phase(cosine);
      glm::vec3 sum(0.0F);
      for (int k = 0; k < slices; ++k) {
        const Slice& slice = ray[k];
        const float sun = static_cast<float>(sun_cosine) * slice.eye_radius + cosine * slice.distance;
        sum += luts.transmittance.at(slice.level, sun) * (slice.rayleigh * rayleigh_weight + slice.mie * mie_weight) +
               luts.multiple_scattering.at(slice.level, sun) * (slice.rayleigh + slice.mie);
        radiance[(row * columns + column) * slices + k] = {sum / slice.fraction, 0.0F};
      }
    }
  }
  return next_row_ == rows;
}

}  // namespace stillpoint::engine

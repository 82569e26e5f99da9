#include "ground/drawing/uniforms.h"

#include "ground/drawing/ripples.h"

namespace stillpoint::engine {
namespace {

/// The period of each scale of `detail.glsl`, in meters. No period is a small multiple of another.
constexpr std::array<double, 4> detail_periods{1.63, 17.9, 331.0, 4730.0};
/// The period of each scale of `clouds.glsl`, in multiples of the cloud layer's depth.
constexpr std::array<double, 5> cloud_periods{830.0, 157.0, 31.0, 6.7, 1.13};
/// The speeds of ripples and of swell, in meters per second.
constexpr glm::dvec2 wave_speeds{0.45, 3.4};
constexpr double breaker_seconds = 6.0;

/// Returns 1 - (radius of `level` / radius of the eye)^2, in a form that avoids cancellation.
double below_eye(const AtmosphereModel& atmosphere, double eye_height, double level) {
  const double radius = atmosphere.radius() + eye_height;
  return (eye_height - level) * (radius + atmosphere.radius() + level) / radius / radius;
}

void set_patterns(const BodyView& view, Uniforms& uniforms) {
  // The eye's phase within each period is exact, and the shader adds only small offsets to it. A detail texture is
  // therefore as steady far from the origin as at it.
  const Position& eye = view.eye.position;
  std::array<glm::vec4, detail_periods.size()> scales{};
  for (std::size_t k = 0; k < scales.size(); ++k) {
    const std::int64_t period = std::llround(detail_periods[k] * Position::units_per_meter);
    const glm::dvec3 phase(eye.x % period, eye.y % period, eye.z % period);
    scales[k] = glm::dvec4(phase, Position::units_per_meter) / static_cast<double>(period);
  }
  uniforms.set("detail_scales", scales);
  const auto phase = [&](double seconds) { return phase_of(view.time, world_time(seconds)) / 360.0; };
  uniforms.set("wave_phases", glm::vec3(phase(detail_periods[1] / wave_speeds.x),
                                        phase(detail_periods[2] / wave_speeds.y), phase(breaker_seconds)));
}

void set_atmosphere(const BodyView& view, Uniforms& uniforms, const SphericalEye& eye,
                    const AtmosphereModel& atmosphere) {
  const AerialLutLayout layout(atmosphere, eye.height);
  const double radius = atmosphere.radius() + eye.height;
  const auto shell = [&](double level) { return below_eye(atmosphere, eye.height, level); };
  const double sea = view.body.sea_level.value_or(0.0);
  uniforms.set("atmosphere_shell", glm::vec4(shell(layout.floor), shell(atmosphere.top()), radius, layout.far_bias));
  uniforms.set("radius_ratios",
               glm::vec3((atmosphere.radius() + glm::dvec3(layout.floor, atmosphere.top(), sea)) / radius));
  uniforms.set("atmosphere_angles", glm::vec3(layout.horizon_angle, layout.limb_angle, 0.0));
  uniforms.set("atmosphere_levels",
               glm::vec3(atmosphere.bottom() - sea, 1.0 / (atmosphere.top() - atmosphere.bottom()), eye.height - sea));
  // A plane's sea is flat, although its atmosphere is spherical.
  const bool flat = view.body.shape.flat();
  uniforms.set("sea_shell", glm::vec3(flat ? 0.0 : 1.0 / radius, flat ? 2.0 * (eye.height - sea) : shell(sea) * radius,
                                      view.body.sea_level ? 1.0 : 0.0));
}

void set_clouds(const BodyView& view, Uniforms& uniforms, const SphericalEye& eye, const AtmosphereModel& atmosphere) {
  const std::optional<Clouds>& clouds = view.body.appearance.clouds;
  if (!clouds || clouds->cover == 0.0) return uniforms.set("cloud_layer", glm::vec4(0.0F));
  const bool flat = view.body.shape.flat();
  const double drift = clouds->wind * seconds_of(view.time);
  const glm::dmat3 rotation = flat ? glm::dmat3(1.0) : about_z(-drift / atmosphere.radius() / radians_per_degree);
  const glm::dvec3 position = flat ? (view.eye.position - Position{}) - glm::dvec3(drift, 0.0, 0.0)
                                   : rotation * eye.up * (atmosphere.radius() + eye.height);
  std::array<glm::vec4, cloud_periods.size()> scales{};
  for (std::size_t k = 0; k < scales.size(); ++k) {
    const double period = cloud_periods[k] * clouds->depth;
    scales[k] = glm::dvec4(glm::fract(position / period), 1.0 / period);
  }
  const double base = view.body.sea_level.value_or(0.0) + clouds->base;
  const glm::dvec2 levels(base, base + clouds->depth);
  // The thickness is roughly normally distributed, and a logistic curve approximates the fraction above a threshold.
  const double coverage = glm::clamp(clouds->cover, 0.002, 0.998);
  const double bias = 0.3 + (flat ? 0.5 : 0.72) * std::log(coverage / (1.0 - coverage));
  uniforms.set("cloud_from_body", glm::mat3(rotation));
  uniforms.set("cloud_scales", scales);
  uniforms.set("cloud_shell",
               glm::vec4(below_eye(atmosphere, eye.height, levels.x), below_eye(atmosphere, eye.height, levels.y),
                         (atmosphere.radius() + levels) / (atmosphere.radius() + eye.height)));
  uniforms.set("cloud_layer", glm::vec4(eye.height - base, clouds->depth, clouds->base, bias));
  uniforms.set("cloud_color", decode_gamma(clouds->color));
  uniforms.set("weather_weight", flat ? 0.0 : 1.0);
}

}  // namespace

Uniforms sky_uniforms(const BodyView& view, const AtmosphereModel& atmosphere) {
  const SphericalEye eye(view);
  Uniforms uniforms;
  uniforms.set("eye_up", glm::vec3(eye.up));
  uniforms.set("z_scale", eye.z_scale);
  uniforms.set("sun", glm::vec3(view.sun));
  set_atmosphere(view, uniforms, eye, atmosphere);
  set_clouds(view, uniforms, eye, atmosphere);
  return uniforms;
}

Uniforms surface_uniforms(const BodyView& view) {
  Uniforms uniforms;
  uniforms.set("sea_color", decode_gamma(view.body.appearance.sea_color));
  uniforms.set("regolith", view.body.appearance.regolith);
  uniforms.set("canopy", view.body.canopy);
  uniforms.set("exposure", SphericalEye(view).exposure);
  uniforms.set("eye_water", glm::vec2(view.body.eye_depth, view.body.eye_in_fresh_water ? 1.0 : 0.0));
  uniforms.set("ripple_phases", glm::vec4(ripple_phases(view.eye.position, view.time)));
  set_patterns(view, uniforms);
  return uniforms;
}

bool shows_stars(const BodyView& view, const AtmosphereModel& atmosphere) {
  const SphericalEye eye(view);
  return !view.body.appearance.atmosphere || eye.height >= 0.2 * atmosphere.top() || glm::dot(view.sun, eye.up) <= 0.1;
}

}  // namespace stillpoint::engine

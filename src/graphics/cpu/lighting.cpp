#include "graphics/cpu/lighting.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace stillpoint::engine::raycast {
namespace {

/// These constants must match those of `light.glsl`, `materials.glsl` and `sea.glsl`, which explain them.
constexpr float ground_haze = 0.45F;
constexpr float starlight = 0.0008F;
constexpr glm::vec3 night_vision{0.011F, 0.017F, 0.036F};
constexpr glm::vec3 water_extinction{0.30F, 0.062F, 0.045F};

float positive(float value) { return std::max(value, 0.0F); }

float schlick(float cosine) { return 0.98F * std::pow(1.0F - std::min(cosine, 1.0F), 5.0F); }

glm::vec3 deep_water(const DrawList& list) { return decode_gamma(list.body.appearance.sea_color); }

/// The light that arrives at a sample, and the directions that shading needs.
struct Light : AtmosphereSampler::Daylight {
  glm::vec3 up;
  glm::vec3 toward_sun;
  glm::vec3 view;
  float sun_cosine;
};

Light light_on(const DrawList& list, const AtmosphereSampler& sampler, const GBufferSample& sample) {
  const Shape& shape = list.body.shape;
  const glm::dvec3 up = shape.up(sample.location.site);
  const double sun_cosine = glm::dot(up, list.sun);
  // Above the atmosphere, sunlight either misses it or takes the same path through it as from a point on its top.
  const AtmosphereModel& atmosphere = sampler.model();
  const double radii = (atmosphere.radius() + sample.location.height) / (atmosphere.radius() + atmosphere.top());
  const double closest_approach = radii * glm::length(glm::cross(up, list.sun));
  const double effective_cosine = radii <= 1.0 || shape.flat() ? sun_cosine
                                  : sun_cosine > 0.0 || closest_approach >= 1.0
                                      ? std::max(sun_cosine, 0.05)
                                      : -std::sqrt(1.0 - closest_approach * closest_approach);
  Light light{sampler.daylight(sample.location.height, effective_cosine), up, list.sun, -sample.direction,
              static_cast<float>(sun_cosine)};
  const double night = 1.0 - glm::smoothstep(-0.1, 0.02, glm::dot(sampler.eye().up, list.sun));
  light.sky += night_vision * static_cast<float>(night / (1.0 + sample.distance() / 1e5));
  return light;
}

glm::vec3 ground_radiance(const DrawList& list, const GBufferSample& sample, const Light& light) {
  const float n_dot_l = positive(glm::dot(sample.normal, light.toward_sun));
  const float n_dot_v = positive(glm::dot(sample.normal, light.view));
  const float lommel_seeliger =
      1.6F * n_dot_l / (n_dot_l + n_dot_v + 0.12F) * (0.75F + 0.35F * glm::dot(light.view, light.toward_sun));
  const float direct = glm::mix(n_dot_l, lommel_seeliger, list.body.appearance.regolith) *
                       glm::smoothstep(-0.05F, 0.03F, light.sun_cosine) * (0.5F + 0.5F * sample.occlusion) *
                       sample.sun_visibility;
  const float skyward = 0.5F + 0.5F * glm::dot(sample.normal, light.up);
  const glm::vec3 bounce = (sample.albedo * 0.8F + 0.05F) * light.sun * positive(light.sun_cosine) *
                           (1.12F - skyward + 0.45F * (1.0F - sample.sun_visibility));
  return sample.albedo * (light.sun * direct + (light.sky * skyward * 1.6F + bounce) * sample.occlusion + starlight);
}

glm::vec3 model_radiance(const GBufferSample& sample, const Light& light) {
  const float facing = glm::dot(sample.normal, light.toward_sun);
  const glm::vec3 below = light.sun * (0.02F + 0.14F * positive(light.sun_cosine)) + 0.2F * light.sky;
  const glm::vec3 ambient =
      glm::mix(below, light.sky * 1.6F + 0.3F * below, 0.5F + 0.5F * glm::dot(sample.normal, light.up)) + starlight;
  if (sample.kind == GBufferSample::Kind::matte)
    return sample.albedo * (light.sun * (sample.sun_visibility * positive(facing)) + ambient) + 0.8F * sample.emission;
  const float through = positive(-glm::dot(light.view, light.toward_sun));
  const float direct = std::clamp(0.3F + 0.55F * facing, 0.08F, 1.0F) + 0.5F * through * through * through;
  return sample.albedo * (light.sun * direct * glm::mix(sample.sun_visibility, 1.0F, 0.22F) + ambient * 1.15F);
}

glm::vec3 sea_radiance(const DrawList& list, const AtmosphereSampler& sampler, const GBufferSample& sample,
                       const Light& light) {
  // The variance of the wave slopes. The ray caster draws no individual waves.
  constexpr float variance = 0.01F;
  const float facing = positive(glm::dot(light.view, light.up));
  const float toward = std::max(facing, 0.07F);
  const float fresnel = 0.02F + schlick(toward) / (1.0F + 12.0F * variance);
  const SphericalEye& eye = sampler.eye();
  const glm::dvec3 mirrored = glm::reflect(sample.direction, glm::dvec3(light.up));
  const glm::dvec3 lifted =
      glm::normalize(mirrored + eye.up * (std::max(0.03 - glm::dot(mirrored, eye.up), 0.0) + 0.1));
  // From high up, the sky that the sea reflects is not the sky around the eye.
  const double aloft = glm::smoothstep(
      0.01, 0.08, (eye.height - sample.location.height) / (sampler.model().top() - sampler.model().bottom()));
  const glm::vec3 sky = glm::mix(sampler.aerial_perspective(lifted, HUGE_VAL, 1.0F).inscatter,
                                 light.sky * (1.0F + 3.0F * std::pow(1.0F - toward, 4.0F)), static_cast<float>(aloft));

  const glm::vec3 halfway = glm::normalize(light.view + light.toward_sun + 1e-6F * light.up);
  const float aligned = std::pow(std::max(glm::dot(halfway, light.up), 0.01F), 2.0F);
  const float glint = std::exp((1.0F - 1.0F / aligned) / variance) / (variance * aligned * aligned) *
                      (0.02F + schlick(positive(glm::dot(halfway, light.view)))) / (4.0F * toward);

  const float path_length = sample.water_depth * (2.6F - 0.6F * facing);
  const glm::vec3 water =
      deep_water(list) * glm::mix(glm::vec3(1.0F), {4.0F, 10.0F, 4.0F}, std::exp(-path_length / 330.0F));
  const glm::vec3 arriving =
      light.sun * glm::mix(sample.sun_visibility, 1.0F, 0.25F) * positive(light.sun_cosine) + light.sky;
  return glm::mix(water, sample.albedo * 0.7F, glm::exp(-water_extinction * path_length)) * arriving *
             (1.0F - fresnel) +
         sky * fresnel + light.sun * (sample.sun_visibility * glint * glm::smoothstep(0.0F, 0.03F, light.sun_cosine));
}

}  // namespace

Lighting::Lighting(const DrawList& list, const AtmosphereLuts& luts) : list_(list), atmosphere_(list, luts) {
  const double above = std::max(atmosphere_.eye().height - list.body.sea_level.value_or(0.0), 0.0);
  if (list.body.shape.flat()) sea_range_ = std::sqrt(above * atmosphere_.model().radius() / 2) + above;
}

glm::vec3 Lighting::radiance(const GBufferSample& sample, const glm::vec3& behind) const {
  const SphericalEye& eye = atmosphere_.eye();
  const bool is_sea = sample.sea < HUGE_VAL;
  const bool is_sky = sample.distance() == HUGE_VAL;
  glm::vec3 surface(0.0F);
  if (!is_sky) {
    const Light light = light_on(list_, atmosphere_, sample);
    surface = is_sea                                       ? sea_radiance(list_, atmosphere_, sample, light)
              : sample.kind == GBufferSample::Kind::ground ? ground_radiance(list_, sample, light)
                                                           : model_radiance(sample, light);
  }
  const auto exposure = static_cast<float>(eye.exposure);
  if (const auto depth = static_cast<float>(list_.body.sea_level.value_or(-HUGE_VAL) - eye.height); depth > 0.0F) {
    const double path_length = std::min(sample.solid, depth / std::max(glm::dot(sample.direction, eye.up), 1e-6));
    const glm::vec3 light = glm::exp(water_extinction * (-0.5F * depth)) *
                            (positive(static_cast<float>(glm::dot(eye.up, list_.sun))) + 0.02F);
    return glm::mix(deep_water(list_) * 5.0F, path_length < sample.solid ? glm::vec3(0.3F, 0.45F, 0.6F) : surface,
                    glm::exp(-water_extinction * static_cast<float>(path_length))) *
           light * exposure;
  }
  // A plane's sea must merge into the sky, so toward its horizon it gets the full aerial perspective.
  const double into_sky = is_sea && list_.body.shape.flat() ? glm::smoothstep(0.3, 1.0, sample.sea / sea_range_) : 0.0;
  const AtmosphereSampler::AerialPerspective aerial =
      atmosphere_.aerial_perspective(sample.direction, sample.distance() * (1.0 + into_sky),
                                     is_sky ? 1.0F : glm::mix(ground_haze, 1.0F, static_cast<float>(into_sky)));
  return (surface * aerial.transmittance + aerial.inscatter) * exposure +
         (is_sky ? behind * aerial.transmittance : glm::vec3(0.0F));
}

float sun_radiance(const DrawList& list, const glm::dvec3& direction, double spread) {
  const double radius = std::max(list.sun_radius, 1.2 * spread);
  const double angle = glm::distance(direction, list.sun);
  const double glare = radius / std::max(angle, radius);
  return static_cast<float>(40.0 * (1.0 - glm::smoothstep(radius - spread, radius + spread, angle)) +
                            0.9 * glare * glare * glare);
}

glm::vec3 tone_mapped(const glm::vec3& radiance) {
  glm::vec3 x = glm::max(radiance * 2.7F, 0.0F);
  x = glm::mix(x, glm::vec3(glm::dot(x, {0.3F, 0.5F, 0.2F})),
               0.25F * glm::smoothstep(1.0F, 6.0F, std::max({x.r, x.g, x.b})));
  x = x * (x + 0.02F) / (x + 0.055F);
  return x / glm::sqrt(1.0F + x * (x + 0.45F));
}

}  // namespace stillpoint::engine::raycast

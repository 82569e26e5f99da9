#include "graphics/cpu/lighting.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace stillpoint::engine::raycast {
namespace {

// NOLINTBEGIN: the names and the parameters are those of GLSL.
namespace shared {
using glm::clamp, glm::dot, glm::inversesqrt, glm::max, glm::min, glm::mix, glm::reflect, glm::smoothstep, glm::vec3;
using std::pow, std::sqrt, glm::sqrt;
#include "graphics/scene/reflectance.glsl"
}  // namespace shared
// NOLINTEND

using shared::water_extinction;

float positive(float value) { return std::max(value, 0.0F); }

float schlick(float cosine) { return 0.98F * std::pow(1.0F - std::min(cosine, 1.0F), 5.0F); }

glm::vec3 deep_water(const DrawList& list) { return decode_gamma(list.body.appearance.sea_color); }

/// The light that arrives at a sample, and the direction to the eye.
struct Light : shared::Daylight {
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
  const auto [sun, sky] = sampler.daylight(sample.location.height, effective_cosine);
  return {{up, list.sun, sun, sky, sample.sun_visibility}, -sample.direction, static_cast<float>(sun_cosine)};
}

/// Returns the radiance that leaves a solid surface from the sun, the sky and one bounce off level ground of its own
/// color.
glm::vec3 physical_surface(const DrawList& list, const GBufferSample& sample, const Light& light) {
  const float skyward = (0.5F + 0.5F * glm::dot(sample.normal, light.up)) * sample.occlusion;
  // Ground in shadow is taken to be among ground in shadow.
  const glm::vec3 on_level = light.sun * (positive(light.sun_cosine) * light.visibility) + light.sky;
  const glm::vec3 ambient = light.sky * skyward + sample.albedo * on_level * (1.0F - skyward);
  const glm::vec3 sunlight = light.sun * light.visibility;
  const float facing = glm::dot(sample.normal, light.toward_sun);
  if (sample.kind == GBufferSample::Kind::foliage)
    return sample.albedo * (sunlight * (0.5F * std::abs(facing) + 0.25F) + ambient);
  if (sample.kind != GBufferSample::Kind::model) {
    const float regolith = list.body.appearance.regolith;
    return sample.albedo *
           (sunlight * shared::ground_reflectance(sample.normal, light.view, light.toward_sun, regolith) + ambient);
  }
  const glm::vec3 f0 = shared::head_on_reflectance(sample.albedo, sample.material);
  const glm::vec3 diffuse = sample.albedo * (1.0F - sample.material.y);
  const glm::vec3 specular =
      shared::specular_reflectance(f0, sample.material.x, sample.normal, light.view, light.toward_sun);
  return glm::mix((diffuse + specular) * sunlight * positive(facing) + (diffuse + f0) * ambient, sample.albedo,
                  sample.material.z);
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
  glm::vec3 surface(0.0F);
  if (sample.distance() < HUGE_VAL) {
    Light light = light_on(list_, atmosphere_, sample);
    light.sky +=
        shared::night_vision_at(static_cast<float>(sample.distance()), static_cast<float>(glm::dot(eye.up, list_.sun)));
    const bool foliage = sample.kind == GBufferSample::Kind::foliage;
    if (sample.sea < HUGE_VAL) {
      surface = sea_radiance(list_, atmosphere_, sample, light);
    } else if (foliage || sample.kind == GBufferSample::Kind::model) {
      surface = shared::model_radiance(sample.albedo, sample.normal, 1.0F, sample.material, foliage, light.view, light);
    } else {
      surface = shared::ground_radiance(sample.albedo, sample.normal, sample.occlusion, list_.body.appearance.regolith,
                                        light.view, light);
    }
  }
  return seen(sample, surface, behind, shared::ground_haze, static_cast<float>(eye.exposure));
}

glm::vec3 Lighting::physical_radiance(const GBufferSample& sample, const glm::vec3& behind) const {
  glm::vec3 surface(0.0F);
  if (sample.distance() < HUGE_VAL) {
    const Light light = light_on(list_, atmosphere_, sample);
    surface = sample.sea < HUGE_VAL ? sea_radiance(list_, atmosphere_, sample, light)
                                    : physical_surface(list_, sample, light);
  }
  return seen(sample, surface, behind, 1.0F, 1.0F);
}

/// Returns what reaches the eye, through the water or through the fraction `haze` of the atmosphere.
glm::vec3 Lighting::seen(const GBufferSample& sample, const glm::vec3& surface, const glm::vec3& behind, float haze,
                         float exposure) const {
  const SphericalEye& eye = atmosphere_.eye();
  const bool is_sea = sample.sea < HUGE_VAL;
  const bool is_sky = sample.distance() == HUGE_VAL;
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
                                     is_sky ? 1.0F : glm::mix(haze, 1.0F, static_cast<float>(into_sky)));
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

float physical_sun_radiance(const DrawList& list, const glm::dvec3& direction, double spread) {
  // A disc that is smaller than a sample is spread over it, with the same total light.
  const double radius = std::max(list.sun_radius, spread);
  const double coverage = std::clamp((radius - glm::distance(direction, list.sun)) / spread + 0.5, 0.0, 1.0);
  return static_cast<float>(coverage / (radius * radius + spread * spread / 12));
}

double drawn_relief(const DrawList& list, double pixel_width) {
  return shared::relief_factor(static_cast<float>(pixel_width), list.body.appearance.regolith);
}

glm::vec3 tone_mapped(const glm::vec3& radiance) { return shared::tone_map(radiance); }

}  // namespace stillpoint::engine::raycast

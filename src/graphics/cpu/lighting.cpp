#include "graphics/cpu/lighting.h"

#include <algorithm>

#include <glm/exponential.hpp>

#include "ground/drawing/ripples.h"

namespace stillpoint::engine::raycast {
namespace {

// NOLINTBEGIN: the names and the parameters are those of GLSL.
namespace shared {
using glm::abs, glm::floor, glm::fract, glm::length, glm::mod, glm::normalize, glm::vec2, glm::vec4;
using glm::clamp, glm::dot, glm::inversesqrt, glm::max, glm::min, glm::mix, glm::reflect, glm::smoothstep, glm::vec3;
using std::pow, std::sqrt, glm::sqrt, std::exp, glm::exp;
#include "ground/drawing/shaders/lamps.glsl"
#include "ground/drawing/shaders/reflectance.glsl"
#include "ground/drawing/shaders/water_optics.glsl"
// The next file needs the two before it.
#include "ground/drawing/shaders/water.glsl"
}  // namespace shared
// NOLINTEND

float positive(float value) { return std::max(value, 0.0F); }

glm::vec3 deep_water(const DrawList& list) { return decode_gamma(list.body.appearance.sea_color); }

/// The light that arrives at a sample, and the direction to the eye.
struct IncidentLight : shared::Daylight {
  glm::vec3 view;
  float sun_cosine;
};

IncidentLight light_on(const DrawList& list, const AtmosphereSampler& sampler, const GBufferSample& sample) {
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

shared::LampTerms terms_of(const Lamp& lamp) {
  return {lamp.offset, lamp.range, lamp.axis, lamp.cone_cosine, lamp.intensity};
}

/// Returns the radiance that a solid surface reflects from the lamps.
glm::vec3 lamplight(const DrawList& list, const GBufferSample& sample) {
  glm::vec3 sum(0.0F);
  if (sample.solid == HUGE_VAL) return sum;
  for (const Lamp& lamp : list.lamps)
    sum += shared::lamp_irradiance(terms_of(lamp), sample.direction * sample.solid, sample.normal,
                                   sample.kind == GBufferSample::Kind::foliage);
  return sample.albedo * sum;
}

/// Returns the radiance that leaves a solid surface from the sun, the sky and one bounce off level ground of its own
/// color.
glm::vec3 physical_surface(const DrawList& list, const GBufferSample& sample, const IncidentLight& light) {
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

shared::WaterSurface water_surface(const DrawList& list, const GBufferSample& sample) {
  const glm::vec3 up = list.body.shape.up(sample.location.site);
  // The sea has no individual waves here, only their roughness.
  if (!sample.is_fresh) return {up, 0.01F, sample.water_depth, 0.0F, 0.0F, 0.0F};
  const glm::dvec4 phases = ripple_phases(list.eye.position, list.time);
  const double facing = std::max(-glm::dot(sample.direction, glm::dvec3(up)), 0.03);
  return shared::fresh_surface(glm::dvec3(phases) + sample.direction * sample.distance(), up, sample.flow,
                               sample.water < HUGE_VAL ? sample.water_depth : shared::narrow_river_depth,
                               static_cast<float>(phases.w), static_cast<float>(sample.footprint / std::sqrt(facing)));
}

/// Returns the radiance of a sample that has the radiance `dry` where it shows no water.
glm::vec3 with_water(const DrawList& list, const AtmosphereSampler& sampler, const GBufferSample& sample,
                     const IncidentLight& light, const glm::vec3& dry) {
  const float cover = sample.water < HUGE_VAL ? 1.0F : sample.water_cover;
  if (cover == 0.0F) return dry;
  const shared::WaterSurface surface = water_surface(list, sample);
  const SphericalEye& eye = sampler.eye();
  const glm::vec3 mirrored = shared::mirrored_ray(surface, light.view, eye.up);
  const auto& [distance, normal, albedo, is_foliage] = sample.reflection;
  const auto aerial = sampler.aerial_perspective(mirrored, distance, distance < HUGE_VAL ? shared::ground_haze : 1.0F);
  glm::vec3 reflection = aerial.inscatter;
  if (distance < HUGE_VAL) {
    // No shadows are traced in a reflection. About half of a crown is in its own shade.
    shared::Daylight there = light;
    there.visibility = is_foliage ? 0.5F : 1.0F;
    reflection +=
        aerial.transmittance * (is_foliage ? shared::model_radiance(albedo, normal, 1.0F, {}, true, -mirrored, there)
                                           : shared::ground_radiance(albedo, normal, 1.0F, 0.0F, -mirrored, there));
  } else {
    const double aloft = (eye.height - sample.location.height) / (sampler.model().top() - sampler.model().bottom());
    reflection = shared::reflected_sky(reflection, static_cast<float>(aloft), surface.normal, light.view, light);
  }
  return glm::mix(dry, shared::water_radiance(surface, sample.albedo, deep_water(list), reflection, light.view, light),
                  cover);
}

}  // namespace

Lighting::Lighting(const DrawList& list, const AtmosphereLuts& luts) : list_(list), atmosphere_(list, luts) {
  const double above = std::max(atmosphere_.eye().height - list.body.sea_level.value_or(0.0), 0.0);
  if (list.body.shape.flat()) sea_range_ = std::sqrt(above * atmosphere_.model().radius() / 2) + above;
}

glm::dvec3 Lighting::mirrored(const GBufferSample& sample) const {
  return glm::normalize(
      glm::dvec3(shared::mirrored_ray(water_surface(list_, sample), -sample.direction, atmosphere_.eye().up)));
}

glm::vec3 Lighting::radiance(const GBufferSample& sample, const glm::vec3& behind) const {
  const SphericalEye& eye = atmosphere_.eye();
  glm::vec3 surface(0.0F);
  if (sample.distance() < HUGE_VAL) {
    IncidentLight light = light_on(list_, atmosphere_, sample);
    const auto distance = static_cast<float>(sample.distance());
    const auto canopy = static_cast<float>(list_.body.canopy);
    light.sky += shared::night_vision_at(distance, static_cast<float>(glm::dot(eye.up, list_.sun)));
    static_cast<shared::Daylight&>(light) = shared::under_canopy(light, canopy, distance);
    const bool foliage = sample.kind == GBufferSample::Kind::foliage;
    if (foliage || sample.kind == GBufferSample::Kind::model) {
      surface = shared::model_radiance(sample.albedo, sample.normal, 1.0F, sample.material, foliage, light.view, light);
    } else {
      surface = shared::ground_radiance(sample.albedo, sample.normal, sample.occlusion, list_.body.appearance.regolith,
                                        light.view, light);
    }
    surface = shared::through_forest_haze(
        with_water(list_, atmosphere_, sample, light, surface + lamplight(list_, sample)), light, canopy, distance);
  }
  const auto exposure = static_cast<float>(eye.exposure);
  glm::vec3 glare(0.0F);
  for (const Lamp& lamp : list_.lamps)
    glare += shared::lamp_glare(terms_of(lamp), sample.direction, static_cast<float>(sample.distance()),
                                static_cast<float>(1.0 / list_.eye.lens.focal_length()));
  return seen(sample, surface, behind, shared::ground_haze, exposure) + glare * exposure;
}

glm::vec3 Lighting::physical_radiance(const GBufferSample& sample, const glm::vec3& behind) const {
  glm::vec3 surface(0.0F);
  if (sample.distance() < HUGE_VAL) {
    const IncidentLight light = light_on(list_, atmosphere_, sample);
    surface = with_water(list_, atmosphere_, sample, light,
                         physical_surface(list_, sample, light) + lamplight(list_, sample));
  }
  return seen(sample, surface, behind, 1.0F, 1.0F);
}

/// Returns what reaches the eye, through the water or through the fraction `haze` of the atmosphere.
glm::vec3 Lighting::seen(const GBufferSample& sample, const glm::vec3& surface, const glm::vec3& behind, float haze,
                         float exposure) const {
  const SphericalEye& eye = atmosphere_.eye();
  const bool is_sea = sample.water < HUGE_VAL && !sample.is_fresh;
  const bool is_sky = sample.distance() == HUGE_VAL;
  if (list_.body.eye_depth > 0.0) {
    const glm::vec2 eye_water(list_.body.eye_depth, list_.body.eye_in_fresh_water ? 1.0 : 0.0);
    return exposure * shared::seen_under_water(surface, static_cast<float>(sample.solid), sample.direction, eye.up,
                                               list_.sun, eye_water, ripple_phases(list_.eye.position, list_.time),
                                               deep_water(list_));
  }
  // A plane's sea must merge into the sky, so toward its horizon it gets the full aerial perspective.
  const double into_sky =
      is_sea && list_.body.shape.flat() ? glm::smoothstep(0.3, 1.0, sample.water / sea_range_) : 0.0;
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

#include "graphics/cpu/lighting.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace stillpoint::engine::raycast {
namespace {

constexpr float ground_haze = 0.45F;
constexpr float starlight = 0.0008F;
constexpr glm::vec3 night_sight{0.011F, 0.017F, 0.036F};
constexpr glm::vec3 water_extinction{0.30F, 0.062F, 0.045F};

float positive(float value) { return std::max(value, 0.0F); }

float schlick(float cosine) { return 0.98F * std::pow(1.0F - std::min(cosine, 1.0F), 5.0F); }

glm::vec3 deep_water(const DrawList& list) { return glm::pow(list.setting.appearance.sea_color, glm::vec3(2.2F)); }

}  // namespace

Lighting::Lighting(const DrawList& list, const LightTables& tables) : list_(list), haze_(list, tables) {
  const double above = std::max(haze_.eye().height - list.setting.sea_level.value_or(0.0), 0.0);
  if (list.setting.shape.flat()) sea_range_ = std::sqrt(above * haze_.air().radius() / 2) + above;
}

Lighting::Light Lighting::light_on(const Sight& sight) const {
  const Shape& shape = list_.setting.shape;
  const glm::dvec3 up = shape.up(sight.location.site);
  const double sun_rise = glm::dot(up, list_.sun);
  // Above the air, the sun's way through it is that from its top, or misses it.
  const Air& air = haze_.air();
  const double radii = (air.radius() + sight.location.height) / (air.radius() + air.top());
  const double miss = radii * glm::length(glm::cross(up, list_.sun));
  const double seen_rise = radii <= 1.0 || shape.flat()    ? sun_rise
                           : sun_rise > 0.0 || miss >= 1.0 ? std::max(sun_rise, 0.05)
                                                           : -std::sqrt(1.0 - miss * miss);
  Light light{haze_.daylight(sight.location.height, seen_rise), up, list_.sun, -sight.direction,
              static_cast<float>(sun_rise)};
  const double night = 1.0 - glm::smoothstep(-0.1, 0.02, glm::dot(haze_.eye().up, list_.sun));
  light.sky += night_sight * static_cast<float>(night / (1.0 + sight.distance() / 1e5));
  return light;
}

glm::vec3 Lighting::ground(const Sight& sight, const Light& light) const {
  const float lit = positive(glm::dot(sight.normal, light.toward_sun));
  const float seen = positive(glm::dot(sight.normal, light.view));
  const float dusty = 1.6F * lit / (lit + seen + 0.12F) * (0.75F + 0.35F * glm::dot(light.view, light.toward_sun));
  const float direct = glm::mix(lit, dusty, list_.setting.appearance.regolith) *
                       glm::smoothstep(-0.05F, 0.03F, light.sun_rise) * (0.5F + 0.5F * sight.openness) *
                       sight.sun_share;
  const float skyward = 0.5F + 0.5F * glm::dot(sight.normal, light.up);
  const glm::vec3 bounce = (sight.albedo * 0.8F + 0.05F) * light.sun * positive(light.sun_rise) *
                           (1.12F - skyward + 0.45F * (1.0F - sight.sun_share));
  return sight.albedo * (light.sun * direct + (light.sky * skyward * 1.6F + bounce) * sight.openness + starlight);
}

glm::vec3 Lighting::model(const Sight& sight, const Light& light) {
  const float facing = glm::dot(sight.normal, light.toward_sun);
  const glm::vec3 below = light.sun * (0.02F + 0.14F * positive(light.sun_rise)) + 0.2F * light.sky;
  const glm::vec3 ambient =
      glm::mix(below, light.sky * 1.6F + 0.3F * below, 0.5F + 0.5F * glm::dot(sight.normal, light.up)) + starlight;
  if (sight.kind == Sight::Kind::matte)
    return sight.albedo * (light.sun * (sight.sun_share * positive(facing)) + ambient) + 0.8F * sight.glow;
  const float through = positive(-glm::dot(light.view, light.toward_sun));
  const float direct = std::clamp(0.3F + 0.55F * facing, 0.08F, 1.0F) + 0.5F * through * through * through;
  return sight.albedo * (light.sun * direct * glm::mix(sight.sun_share, 1.0F, 0.22F) + ambient * 1.15F);
}

glm::vec3 Lighting::sea(const Sight& sight, const Light& light) const {
  // Of the slopes of the waves, none of which is drawn.
  constexpr float variance = 0.01F;
  const float facing = positive(glm::dot(light.view, light.up));
  const float toward = std::max(facing, 0.07F);
  const float fresnel = 0.02F + schlick(toward) / (1.0F + 12.0F * variance);
  const RoundEye& eye = haze_.eye();
  const glm::dvec3 mirrored = glm::reflect(sight.direction, glm::dvec3(light.up));
  const glm::dvec3 lifted =
      glm::normalize(mirrored + eye.up * (std::max(0.03 - glm::dot(mirrored, eye.up), 0.0) + 0.1));
  // From high up, the eye's own sky is not the one that the sea reflects.
  const double aloft =
      glm::smoothstep(0.01, 0.08, (eye.height - sight.location.height) / (haze_.air().top() - haze_.air().bottom()));
  const glm::vec3 sky = glm::mix(haze_.between(lifted, HUGE_VAL, 1.0F).glow,
                                 light.sky * (1.0F + 3.0F * std::pow(1.0F - toward, 4.0F)), static_cast<float>(aloft));

  const glm::vec3 halfway = glm::normalize(light.view + light.toward_sun + 1e-6F * light.up);
  const float aligned = std::pow(std::max(glm::dot(halfway, light.up), 0.01F), 2.0F);
  const float glint = std::exp((1.0F - 1.0F / aligned) / variance) / (variance * aligned * aligned) *
                      (0.02F + schlick(positive(glm::dot(halfway, light.view)))) / (4.0F * toward);

  const float way = sight.water_depth * (2.6F - 0.6F * facing);
  const glm::vec3 water = deep_water(list_) * glm::mix(glm::vec3(1.0F), {4.0F, 10.0F, 4.0F}, std::exp(-way / 330.0F));
  const glm::vec3 arriving = light.sun * glm::mix(sight.sun_share, 1.0F, 0.25F) * positive(light.sun_rise) + light.sky;
  return glm::mix(water, sight.albedo * 0.7F, glm::exp(-water_extinction * way)) * arriving * (1.0F - fresnel) +
         sky * fresnel + light.sun * (sight.sun_share * glint * glm::smoothstep(0.0F, 0.03F, light.sun_rise));
}

glm::vec3 Lighting::radiance(const Sight& sight, const glm::vec3& behind) const {
  const RoundEye& eye = haze_.eye();
  const bool wet = sight.sea < HUGE_VAL;
  const bool open = sight.distance() == HUGE_VAL;
  glm::vec3 own(0.0F);
  if (!open) {
    const Light light = light_on(sight);
    own = wet ? sea(sight, light) : sight.kind == Sight::Kind::ground ? ground(sight, light) : model(sight, light);
  }
  const auto exposure = static_cast<float>(eye.exposure);
  if (const auto depth = static_cast<float>(list_.setting.sea_level.value_or(-HUGE_VAL) - eye.height); depth > 0.0F) {
    const double way = std::min(sight.solid, depth / std::max(glm::dot(sight.direction, eye.up), 1e-6));
    const glm::vec3 light = glm::exp(water_extinction * (-0.5F * depth)) *
                            (positive(static_cast<float>(glm::dot(eye.up, list_.sun))) + 0.02F);
    return glm::mix(deep_water(list_) * 5.0F, way < sight.solid ? glm::vec3(0.3F, 0.45F, 0.6F) : own,
                    glm::exp(-water_extinction * static_cast<float>(way))) *
           light * exposure;
  }
  // A plane's sea runs into the sky, so toward its horizon it has all of the air.
  const double into_sky = wet && list_.setting.shape.flat() ? glm::smoothstep(0.3, 1.0, sight.sea / sea_range_) : 0.0;
  const Haze::Veil veil = haze_.between(sight.direction, sight.distance() * (1.0 + into_sky),
                                        open ? 1.0F : glm::mix(ground_haze, 1.0F, static_cast<float>(into_sky)));
  return (own * veil.passes + veil.glow) * exposure + (open ? behind * veil.passes : glm::vec3(0.0F));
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

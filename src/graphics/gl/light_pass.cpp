#include "graphics/gl/light_pass.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <glm/exponential.hpp>

#include "graphics/scene/detail_textures.h"
#include "graphics/scene/ripples.h"
#include "graphics/sky/cloud_maps.h"
#include "shaders.inc"

namespace stillpoint::engine::render {
namespace {

/// The period of each scale of `detail.glsl`, in meters. No period is a small multiple of another.
constexpr std::array<double, 4> detail_periods{1.63, 17.9, 331.0, 4730.0};
/// The period of each scale of `clouds.glsl`, in multiples of the cloud layer's depth.
constexpr std::array<double, 5> cloud_periods{830.0, 157.0, 31.0, 6.7, 1.13};
/// The speeds of ripples and of swell, in meters per second.
constexpr glm::dvec2 wave_speeds{0.45, 3.4};
constexpr double breaker_seconds = 6.0;

constexpr GLuint weather_unit = 11;
constexpr GLuint reflection_unit = 16;
constexpr std::size_t max_skies = 32;

/// Returns 1 - (radius of `level` / radius of the eye)^2, in a form that avoids cancellation.
double below_eye(const AtmosphereModel& atmosphere, double eye_height, double level) {
  const double radius = atmosphere.radius() + eye_height;
  return (eye_height - level) * (radius + atmosphere.radius() + level) / radius / radius;
}

void set_patterns(const Program& program, const DrawList& list) {
  // The eye's phase within each period is exact, and the shader adds only small offsets to it. A detail texture is
  // therefore as steady far from the origin as at it.
  const Position& eye = list.eye.position;
  std::array<glm::vec4, detail_periods.size()> scales{};
  for (std::size_t k = 0; k < scales.size(); ++k) {
    const std::int64_t period = std::llround(detail_periods[k] * Position::units_per_meter);
    const glm::dvec3 phase(eye.x % period, eye.y % period, eye.z % period);
    scales[k] = glm::dvec4(phase, Position::units_per_meter) / static_cast<double>(period);
  }
  program.set("detail_scales", scales);
  const auto phase = [&](double seconds) { return phase_of(list.time, world_time(seconds)) / 360.0; };
  program.set("wave_phases", glm::vec3(phase(detail_periods[1] / wave_speeds.x),
                                       phase(detail_periods[2] / wave_speeds.y), phase(breaker_seconds)));
}

void set_water(const Program& program, const DrawList& list, const SphericalEye& eye, const Handle* reflections) {
  program.set("eye_water", glm::vec2(list.body.eye_depth, list.body.eye_in_fresh_water ? 1.0 : 0.0));
  if (!list.body.has_inland_water) return;
  program.set("ripple_phases", glm::vec4(ripple_phases(list.eye.position, list.time)));
  const Lens& lens = list.eye.lens;
  const glm::vec3 scales(lens.focal_length() / glm::dvec2(lens.width, lens.height), 1.0 / eye.exposure);
  program.set("reflection_scales", reflections != nullptr ? scales : glm::vec3(0.0F));
  glBindTextureUnit(reflection_unit, reflections != nullptr ? reflections->name() : 0);
}

void set_atmosphere(const Program& program, const DrawList& list, const SphericalEye& eye,
                    const AtmosphereModel& atmosphere) {
  const AerialLutLayout layout(atmosphere, eye.height);
  const double radius = atmosphere.radius() + eye.height;
  const auto shell = [&](double level) { return below_eye(atmosphere, eye.height, level); };
  const double sea = list.body.sea_level.value_or(0.0);
  program.set("atmosphere_shell", glm::vec4(shell(layout.floor), shell(atmosphere.top()), radius, layout.far_bias));
  program.set("radius_ratios",
              glm::vec3((atmosphere.radius() + glm::dvec3(layout.floor, atmosphere.top(), sea)) / radius));
  program.set("atmosphere_angles", glm::vec3(layout.horizon_angle, layout.limb_angle, 0.0));
  program.set("atmosphere_levels",
              glm::vec3(atmosphere.bottom() - sea, 1.0 / (atmosphere.top() - atmosphere.bottom()), eye.height - sea));
  // A plane's sea is flat, although its atmosphere is spherical.
  const bool flat = list.body.shape.flat();
  program.set("sea_shell", glm::vec3(flat ? 0.0 : 1.0 / radius, flat ? 2.0 * (eye.height - sea) : shell(sea) * radius,
                                     list.body.sea_level ? 1.0 : 0.0));
}

void set_stars(const Program& program, const DrawList& list, const SphericalEye& eye,
               const AtmosphereModel& atmosphere) {
  const bool in_air = list.body.appearance.atmosphere && eye.height < atmosphere.top();
  const bool by_day = in_air && eye.height < 0.2 * atmosphere.top() && glm::dot(list.sun, eye.up) > 0.1;
  program.set("sun_radius", list.sun_radius);
  program.set("starlight", list.background && !by_day ? 1.0 : 0.0);
  if (!list.background) return;
  std::vector<glm::vec4> point_lights;
  for (const PointLight& point_light : list.background->point_lights)
    point_lights.emplace_back(point_light.direction, point_light.radiance);
  program.set("stars_from_body", glm::mat3(list.background->stars_from_body));
  program.set("point_light_count", static_cast<int>(point_lights.size()));
  if (!point_lights.empty()) program.set("point_lights", point_lights);
}

}  // namespace

LightPass::LightPass()
    : programs_([](std::string_view prefix) {
        return Program(
            {fullscreen_vertex_source},
            {prefix, rays_source, atmosphere_source, detail_source, reflectance_source, water_source, sea_source,
             inland_water_source, reflections_source, clouds_source, shadow_source, stars_source, light_source});
      }),
      cloud_program_({fullscreen_vertex_source}, {rays_source, atmosphere_source, detail_source, reflectance_source,
                                                  water_source, sea_source, clouds_source, cloud_march_source}),
      vertex_array_(make_vertex_array({})),
      details_(make_texture(GL_TEXTURE_2D_ARRAY, GL_RGBA8, {detail_side, detail_side, detail_count}, GL_LINEAR,
                            std::bit_width(unsigned{detail_side}))),
      cloud_noise_(make_texture(GL_TEXTURE_3D, GL_RGBA8, glm::ivec3(cloud_noise_side), GL_LINEAR)),
      no_weather_(make_texture(GL_TEXTURE_CUBE_MAP, GL_R8, {3, 3, 1}, GL_LINEAR)) {
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTextureParameteri(details_.name(), axis, GL_REPEAT);
    glTextureParameteri(cloud_noise_.name(), axis, GL_REPEAT);
  }
  glClearTexImage(no_weather_.name(), 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
  for (int layer = 0; layer < detail_count; ++layer) {
    const auto levels = make_detail_texture(static_cast<Detail>(layer));
    for (int level = 0; level < std::ssize(levels); ++level) {
      const int side = detail_side >> level;
      glTextureSubImage3D(details_.name(), level, 0, 0, layer, side, side, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                          levels[level].data());
    }
  }
}

void LightPass::set_clouds(const Program& program, const DrawList& list, const SphericalEye& eye, SkyTextures& sky) {
  const std::optional<Clouds>& clouds = list.body.appearance.clouds;
  glBindTextureUnit(weather_unit + 1, cloud_noise_.name());
  const bool flat = list.body.shape.flat();
  glBindTextureUnit(weather_unit, clouds && !flat ? sky.weather() : no_weather_.name());
  program.set("cloud_layer", glm::vec4(0.0F));
  if (!clouds || clouds->cover == 0.0) return;
  if (!std::exchange(has_cloud_noise_, true)) {
    glTextureSubImage3D(cloud_noise_.name(), 0, 0, 0, 0, cloud_noise_side, cloud_noise_side, cloud_noise_side, GL_RGBA,
                        GL_UNSIGNED_BYTE, make_cloud_noise().data());
  }

  const AtmosphereModel& atmosphere = sky.atmosphere();
  const double drift = clouds->wind * seconds_of(list.time);
  const glm::dmat3 rotation = flat ? glm::dmat3(1.0) : about_z(-drift / atmosphere.radius() / radians_per_degree);
  const glm::dvec3 position = flat ? (list.eye.position - Position{}) - glm::dvec3(drift, 0.0, 0.0)
                                   : rotation * eye.up * (atmosphere.radius() + eye.height);
  std::array<glm::vec4, cloud_periods.size()> scales{};
  for (std::size_t k = 0; k < scales.size(); ++k) {
    const double period = cloud_periods[k] * clouds->depth;
    scales[k] = glm::dvec4(glm::fract(position / period), 1.0 / period);
  }
  const double base = list.body.sea_level.value_or(0.0) + clouds->base;
  const glm::dvec2 levels(base, base + clouds->depth);
  // The thickness is roughly normally distributed, and a logistic curve approximates the fraction above a threshold.
  const double coverage = glm::clamp(clouds->cover, 0.002, 0.998);
  const double bias = 0.3 + (flat ? 0.5 : 0.72) * std::log(coverage / (1.0 - coverage));
  program.set("cloud_from_body", glm::mat3(rotation));
  program.set("cloud_scales", scales);
  program.set("cloud_shell",
              glm::vec4(below_eye(atmosphere, eye.height, levels.x), below_eye(atmosphere, eye.height, levels.y),
                        (atmosphere.radius() + levels) / (atmosphere.radius() + eye.height)));
  program.set("cloud_layer", glm::vec4(eye.height - base, clouds->depth, clouds->base, bias));
  program.set("cloud_color", decode_gamma(clouds->color));
  program.set("weather_weight", flat ? 0.0 : 1.0);
}

SkyTextures& LightPass::sky_of(const BodyParameters& body) {
  const auto found = std::ranges::find_if(skies_, [&](const SkyTextures& sky) { return sky.matches(body); });
  if (found != skies_.end()) {
    skies_.splice(skies_.begin(), skies_, found);
  } else {
    if (skies_.size() == max_skies) skies_.pop_back();
    skies_.emplace_front(body);
  }
  return skies_.front();
}

void LightPass::upload(const DrawList& list) {
  for (const DrawList& other : list.distant_bodies) upload(other);
  const SphericalEye eye(list);
  // Without an atmosphere the LUTs are almost zero from any position, so they never need recomputing.
  const bool airless = !list.body.appearance.atmosphere;
  sky_of(list.body).update(airless ? 0.0 : eye.height, airless ? 0.0 : glm::dot(list.sun, eye.up), list.realtime);
}

void LightPass::begin(const Program& program, const DrawList& list, const Viewport& viewport, int samples) {
  const SphericalEye eye(list);
  SkyTextures& sky = sky_of(list.body);
  program.use();
  program.set("body_from_eye", glm::mat3(list.eye.body_from_eye));
  program.set("eye_up", glm::vec3(eye.up));
  program.set("z_scale", eye.z_scale);
  program.set("sun", glm::vec3(list.sun));
  program.set("near_distance", near_distance);
  set_atmosphere(program, list, eye, sky.atmosphere());
  set_clouds(program, list, eye, sky);

  // `ray_grid` maps a sample's coordinates to the eye's x and y at a depth of 1.
  const Lens& lens = list.eye.lens;
  const glm::dvec2 corner = glm::dvec2(viewport.corner) - glm::dvec2(lens.width, lens.height) / 2.0;
  program.set("ray_grid", glm::vec3(glm::dvec3(corner, 1.0 / viewport.samples) / lens.focal_length()));
  program.set("samples", samples);
  program.set("viewport_samples", glm::vec2(viewport.size * viewport.samples));
  glBindTextureUnit(gbuffer_units, details_.name());
  const std::array<GLuint, 4> luts = sky.luts();
  glBindTextures(gbuffer_units + 1, luts.size(), luts.data());
  glBindVertexArray(vertex_array_.name());
}

void LightPass::draw_clouds(const DrawList& list, const Viewport& viewport) {
  if (glm::any(glm::greaterThan(viewport.size, clouds_.size))) {
    clouds_.size = glm::max(viewport.size, clouds_.size);
    clouds_.radiance = make_target(GL_RGBA16F, clouds_.size, GL_LINEAR);
    clouds_.distance = make_target(GL_R32F, clouds_.size, GL_LINEAR);
    clouds_.framebuffer = make_framebuffer({&clouds_.radiance, &clouds_.distance}, nullptr);
  }
  const std::optional<Clouds>& clouds = list.body.appearance.clouds;
  if (!clouds || clouds->cover == 0.0) return;
  // Nearby clouds are soft and take many steps, so they get half the resolution. Distant clouds are sharp and cheap.
  const bool distant = SphericalEye(list).height > clouds->base + 0.25 * clouds->depth * list.eye.lens.focal_length();
  const int pixels = distant ? 1 : 2;
  clouds_.samples = pixels * viewport.samples;
  glBindFramebuffer(GL_FRAMEBUFFER, clouds_.framebuffer.name());
  glViewport(0, 0, (viewport.size.x + pixels - 1) / pixels, (viewport.size.y + pixels - 1) / pixels);
  begin(cloud_program_, list, viewport, clouds_.samples);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void LightPass::draw(const DrawList& list, const Viewport& viewport, Output output,
                     std::span<const ShadowCascade> cascades, const Handle* reflections) {
  const Program& program = programs_.for_body(list.body);
  const bool nearest = output == Output::picture;
  const Appearance& appearance = list.body.appearance;
  const SphericalEye eye(list);
  begin(program, list, viewport, nearest ? viewport.samples : 1);
  program.set("nearest_body", static_cast<int>(nearest));
  program.set("sea_color", decode_gamma(appearance.sea_color));
  program.set("regolith", appearance.regolith);
  program.set("exposure", eye.exposure);
  program.set("for_reflections", static_cast<int>(output == Output::reflections));
  set_patterns(program, list);
  set_water(program, list, eye, reflections);
  set_stars(program, list, eye, sky_of(list.body).atmosphere());

  std::vector<glm::vec4> boxes;
  for (const ShadowCascade& cascade : cascades) boxes.emplace_back(cascade.center, 1.0 / cascade.half_width);
  program.set("cascade_count", static_cast<int>(boxes.size()));
  if (!boxes.empty()) {
    program.set("cascades", boxes);
    program.set("light_from_body", glm::mat3(glm::transpose(cascades.front().body_from_light)));
    program.set("shadow_texel", cascades.front().texel / cascades.front().half_width);
  }

  program.set("has_backdrop", static_cast<int>(!list.distant_bodies.empty()));
  program.set("cloud_samples", 1.0 * clouds_.samples);
  glBindTextureUnit(backdrop_unit + 1, clouds_.radiance.name());
  glBindTextureUnit(backdrop_unit + 2, clouds_.distance.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace stillpoint::engine::render

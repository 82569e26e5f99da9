#include "graphics/gl/light_pass.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ground/drawing/cloud_maps.h"
#include "ground/drawing/detail_textures.h"
#include "ground/drawing/uniforms.h"
#include "shaders.inc"

namespace stillpoint::engine::render {
namespace {

constexpr GLuint weather_unit = 11;
constexpr GLuint reflection_unit = 16;
constexpr std::size_t max_skies = 32;

void set_reflections(const Program& program, const DrawList& list, const SphericalEye& eye, const Handle* reflections) {
  if (!list.body.has_inland_water) return;
  const Lens& lens = list.eye.lens;
  const glm::vec3 scales(lens.focal_length() / glm::dvec2(lens.width, lens.height), 1.0 / eye.exposure);
  program.set("reflection_scales", reflections != nullptr ? scales : glm::vec3(0.0F));
  glBindTextureUnit(reflection_unit, reflections != nullptr ? reflections->name() : 0);
}

void set_lamps(const Program& program, const DrawList& list) {
  std::vector<glm::vec4> terms;
  for (const Lamp& lamp : list.lamps)
    terms.insert(terms.end(), {{lamp.offset, lamp.range}, {lamp.axis, lamp.cone_cosine}, {lamp.intensity, 0.0F}});
  program.set("lamp_count", static_cast<int>(list.lamps.size()));
  if (!terms.empty()) program.set("lamps", terms);
}

void set_stars(const Program& program, const DrawList& list, const AtmosphereModel& atmosphere) {
  program.set("sun_radius", list.sun_radius);
  program.set("starlight", list.background && shows_stars(list.body_view(), atmosphere) ? 1.0 : 0.0);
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
        return Program({fullscreen_vertex_source},
                       {prefix, rays_source, atmosphere_source, detail_source, reflectance_source, water_optics_source,
                        water_source, sea_source, daylight_source, inland_water_source, reflections_source,
                        clouds_source, shadow_source, occlusion_source, lamps_source, stars_source, light_source});
      }),
      cloud_program_({fullscreen_vertex_source},
                     {rays_source, atmosphere_source, detail_source, reflectance_source, water_optics_source,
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

void LightPass::bind_clouds(const DrawList& list, SkyTextures& sky) {
  const std::optional<Clouds>& clouds = list.body.appearance.clouds;
  glBindTextureUnit(weather_unit + 1, cloud_noise_.name());
  const bool flat = list.body.shape.flat();
  glBindTextureUnit(weather_unit, clouds && !flat ? sky.weather() : no_weather_.name());
  if (!clouds || clouds->cover == 0.0) return;
  if (!std::exchange(has_cloud_noise_, true)) {
    glTextureSubImage3D(cloud_noise_.name(), 0, 0, 0, 0, cloud_noise_side, cloud_noise_side, cloud_noise_side, GL_RGBA,
                        GL_UNSIGNED_BYTE, make_cloud_noise().data());
  }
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
  const SphericalEye eye(list.body_view());
  // Without an atmosphere the LUTs are almost zero from any position, so they never need recomputing.
  const bool airless = !list.body.appearance.atmosphere;
  sky_of(list.body).update(airless ? 0.0 : eye.height, airless ? 0.0 : glm::dot(list.sun, eye.up), list.realtime);
}

void LightPass::begin(const Program& program, const DrawList& list, const Viewport& viewport, int samples) {
  SkyTextures& sky = sky_of(list.body);
  program.use();
  program.set("body_from_eye", glm::mat3(list.eye.body_from_eye));
  program.set("near_distance", near_distance);
  for (const Uniform& uniform : sky_uniforms(list.body_view(), sky.atmosphere()).list) program.set(uniform);
  bind_clouds(list, sky);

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
  const bool distant =
      SphericalEye(list.body_view()).height > clouds->base + 0.25 * clouds->depth * list.eye.lens.focal_length();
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
  const SphericalEye eye(list.body_view());
  begin(program, list, viewport, nearest ? viewport.samples : 1);
  program.set("nearest_body", static_cast<int>(nearest));
  program.set("for_reflections", static_cast<int>(output == Output::reflections));
  for (const Uniform& uniform : surface_uniforms(list.body_view()).list) program.set(uniform);
  set_reflections(program, list, eye, reflections);
  set_lamps(program, list);
  set_stars(program, list, sky_of(list.body).atmosphere());

  std::vector<glm::vec4> boxes;
  for (const ShadowCascade& cascade : cascades) boxes.emplace_back(cascade.center, 1.0 / cascade.half_width);
  program.set("occlusion_radius",
              nearest && !cascades.empty() ? 1.0 * occlusion_radius(list.eye.lens) * viewport.samples : 0.0);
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

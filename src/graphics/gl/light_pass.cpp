#include "graphics/gl/light_pass.h"

#include <array>
#include <bit>
#include <cmath>

#include <glm/exponential.hpp>

#include "graphics/scene/detail_textures.h"
#include "graphics/sky/cloud_maps.h"

namespace stillpoint::engine::render {
namespace {

constexpr std::string_view screen_source =
#include "screen.glsl.inc"
    ;
constexpr std::string_view sky_source =
#include "sky.glsl.inc"
    ;
constexpr std::string_view detail_source =
#include "detail.glsl.inc"
    ;
constexpr std::string_view materials_source =
#include "materials.glsl.inc"
    ;
constexpr std::string_view sea_source =
#include "sea.glsl.inc"
    ;
constexpr std::string_view clouds_source =
#include "clouds.glsl.inc"
    ;
constexpr std::string_view march_source =
#include "cloud_march.glsl.inc"
    ;
constexpr std::string_view rays_source =
#include "rays.glsl.inc"
    ;
constexpr std::string_view shadow_source =
#include "shadow.glsl.inc"
    ;
constexpr std::string_view stars_source =
#include "stars.glsl.inc"
    ;
constexpr std::string_view light_source =
#include "light.glsl.inc"
    ;

/// Meters after which each of `detail.glsl`'s scales repeats. None is a small multiple of another.
constexpr std::array<double, 4> detail_periods{1.63, 17.9, 331.0, 4730.0};
/// The same for `clouds.glsl`, in depths of the layer.
constexpr std::array<double, 5> cloud_periods{830.0, 157.0, 31.0, 6.7, 1.13};
/// Meters a second at which ripples and swell travel, and seconds from one breaker to the next.
constexpr glm::dvec2 wave_speeds{0.45, 3.4};
constexpr double breaker_seconds = 6.0;

constexpr GLuint weather_unit = 11;

/// With r the eye's radius, 1 - (radius of a level / r)^2, in a form that does not cancel.
double below_eye(const Air& air, double eye_height, double level) {
  const double radius = air.radius() + eye_height;
  return (eye_height - level) * (radius + air.radius() + level) / radius / radius;
}

}  // namespace

LightPass::LightPass()
    : program_({screen_source}, {rays_source, sky_source, detail_source, materials_source, sea_source, clouds_source,
                                 shadow_source, stars_source, light_source}),
      cloud_program_({screen_source}, {rays_source, sky_source, detail_source, materials_source, sea_source,
                                       clouds_source, march_source}),
      vertex_array_(make_vertex_array()),
      details_(make_texture(GL_TEXTURE_2D_ARRAY, GL_RGBA8, {detail_side, detail_side, detail_count}, GL_LINEAR,
                            std::bit_width(unsigned{detail_side}))),
      puffs_(make_texture(GL_TEXTURE_3D, GL_RGBA8, glm::ivec3(puff_side), GL_LINEAR)),
      no_weather_(make_texture(GL_TEXTURE_CUBE_MAP, GL_R8, {3, 3, 1}, GL_LINEAR)) {
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTextureParameteri(details_.name(), axis, GL_REPEAT);
    glTextureParameteri(puffs_.name(), axis, GL_REPEAT);
  }
  glClearTexImage(no_weather_.name(), 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
  for (int layer = 0; layer < detail_count; ++layer) {
    const auto levels = make_detail(static_cast<Detail>(layer));
    for (int level = 0; level < std::ssize(levels); ++level) {
      const int side = detail_side >> level;
      glTextureSubImage3D(details_.name(), level, 0, 0, layer, side, side, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                          levels[level].data());
    }
  }
}

void LightPass::set_patterns(const DrawList& list) const {
  // The shader adds small offsets from the eye to these, so a pattern is as steady far out as at the origin.
  const Position& eye = list.eye.position;
  std::array<glm::vec4, detail_periods.size()> scales{};
  for (std::size_t k = 0; k < scales.size(); ++k) {
    const std::int64_t period = std::llround(detail_periods[k] * Position::units_per_meter);
    const glm::dvec3 phase(eye.x % period, eye.y % period, eye.z % period);
    scales[k] = glm::dvec4(phase, Position::units_per_meter) / static_cast<double>(period);
  }
  program_.set("detail_scales", scales);
  const auto phase = [&](double seconds) { return phase_of(list.time, world_time(seconds)) / 360.0; };
  program_.set("wave_phases", glm::vec3(phase(detail_periods[1] / wave_speeds.x),
                                        phase(detail_periods[2] / wave_speeds.y), phase(breaker_seconds)));
}

void LightPass::set_air(const Program& program, const DrawList& list, const RoundEye& eye, const Air& air) {
  const AirLayout layout(air, eye.height);
  const double radius = air.radius() + eye.height;
  const auto shell = [&](double level) { return below_eye(air, eye.height, level); };
  const double sea = list.setting.sea_level.value_or(0.0);
  program.set("air_shell", glm::vec4(shell(layout.floor), shell(air.top()), radius, layout.far_crowding));
  program.set("radius_ratios", glm::vec3((air.radius() + glm::dvec3(layout.floor, air.top(), sea)) / radius));
  program.set("air_angles", glm::vec3(layout.horizon_angle, layout.limb_angle, 0.0));
  program.set("air_levels", glm::vec3(air.bottom() - sea, 1.0 / (air.top() - air.bottom()), eye.height - sea));
  // A plane's sea is flat, unlike its air.
  const bool flat = list.setting.shape.flat();
  program.set("sea_shell", glm::vec3(flat ? 0.0 : 1.0 / radius, flat ? 2.0 * (eye.height - sea) : shell(sea) * radius,
                                     list.setting.sea_level ? 1.0 : 0.0));
}

void LightPass::set_clouds(const Program& program, const DrawList& list, const RoundEye& eye, Sky& sky) {
  const std::optional<Clouds>& clouds = list.setting.appearance.clouds;
  glBindTextureUnit(weather_unit + 1, puffs_.name());
  const bool flat = list.setting.shape.flat();
  glBindTextureUnit(weather_unit, clouds && !flat ? sky.weather() : no_weather_.name());
  program.set("cloud_layer", glm::vec4(0.0F));
  if (!clouds || clouds->cover == 0.0) return;
  if (!std::exchange(has_puffs_, true)) {
    glTextureSubImage3D(puffs_.name(), 0, 0, 0, 0, puff_side, puff_side, puff_side, GL_RGBA, GL_UNSIGNED_BYTE,
                        make_puffs().data());
  }

  const Air& air = sky.air();
  const double drift = clouds->wind * seconds_of(list.time);
  const glm::dmat3 turn = flat ? glm::dmat3(1.0) : about_z(-drift / air.radius() / radians_per_degree);
  const glm::dvec3 place = flat ? (list.eye.position - Position{}) - glm::dvec3(drift, 0.0, 0.0)
                                : turn * eye.up * (air.radius() + eye.height);
  std::array<glm::vec4, cloud_periods.size()> scales{};
  for (std::size_t k = 0; k < scales.size(); ++k) {
    const double period = cloud_periods[k] * clouds->depth;
    scales[k] = glm::dvec4(glm::fract(place / period), 1.0 / period);
  }
  const double base = list.setting.sea_level.value_or(0.0) + clouds->base;
  const glm::dvec2 levels(base, base + clouds->depth);
  // Thickness is about normal, and a logistic curve is near enough to the share of it that is over a threshold.
  const double cover = glm::clamp(clouds->cover, 0.002, 0.998);
  const double bias = 0.3 + (flat ? 0.5 : 0.72) * std::log(cover / (1.0 - cover));
  program.set("cloud_from_body", glm::mat3(turn));
  program.set("cloud_scales", scales);
  program.set("cloud_shell", glm::vec4(below_eye(air, eye.height, levels.x), below_eye(air, eye.height, levels.y),
                                       (air.radius() + levels) / (air.radius() + eye.height)));
  program.set("cloud_layer", glm::vec4(eye.height - base, clouds->depth, clouds->base, bias));
  program.set("cloud_color", glm::pow(clouds->color, glm::vec3(2.2F)));
  program.set("weather_share", flat ? 0.0 : 1.0);
}

void LightPass::set_stars(const DrawList& list, const RoundEye& eye, const Air& air) const {
  const bool in_air = list.setting.appearance.atmosphere && eye.height < air.top();
  const bool by_day = in_air && eye.height < 0.2 * air.top() && glm::dot(list.sun, eye.up) > 0.1;
  program_.set("sun_radius", list.sun_radius);
  program_.set("starlight", list.firmament && !by_day ? 1.0 : 0.0);
  if (!list.firmament) return;
  std::vector<glm::vec4> sparks;
  for (const PointLight& spark : list.firmament->sparks) sparks.emplace_back(spark.direction, spark.light);
  program_.set("stars_from_body", glm::mat3(list.firmament->stars_from_body));
  program_.set("spark_count", static_cast<int>(sparks.size()));
  if (!sparks.empty()) program_.set("sparks", sparks);
}

void LightPass::upload(const DrawList& list) {
  const RoundEye eye(list);
  // With no air, the tables are all but zero from anywhere.
  const bool airless = !list.setting.appearance.atmosphere;
  skies_.of(list.setting).fit(airless ? 0.0 : eye.height, airless ? 0.0 : glm::dot(list.sun, eye.up), list.moving);
}

void LightPass::begin(const Program& program, const DrawList& list, const Window& window, int samples) {
  const RoundEye eye(list);
  Sky& sky = skies_.of(list.setting);
  program.use();
  program.set("body_from_eye", glm::mat3(list.eye.body_from_eye));
  program.set("eye_up", glm::vec3(eye.up));
  program.set("stretch", eye.stretch);
  program.set("sun", glm::vec3(list.sun));
  program.set("near_distance", near_distance);
  set_air(program, list, eye, sky.air());
  set_clouds(program, list, eye, sky);

  // From a sample's coordinates to the eye's x and y at a distance of 1.
  const Lens& lens = list.eye.lens;
  const glm::dvec2 corner = glm::dvec2(window.corner) - glm::dvec2(lens.width, lens.height) / 2.0;
  program.set("rays", glm::vec3(glm::dvec3(corner, 1.0 / window.samples) / lens.focal_length()));
  program.set("samples", samples);
  program.set("window_samples", glm::vec2(window.size * window.samples));
  glBindTextureUnit(first_own_unit, details_.name());
  const std::array<GLuint, 4> tables = sky.tables();
  glBindTextures(first_own_unit + 1, tables.size(), tables.data());
  glBindVertexArray(vertex_array_.name());
}

void LightPass::draw_clouds(const DrawList& list, const Window& window) {
  if (glm::any(glm::greaterThan(window.size, clouds_.size))) {
    clouds_.size = glm::max(window.size, clouds_.size);
    clouds_.light = make_target(GL_RGBA16F, clouds_.size, GL_LINEAR);
    clouds_.distance = make_target(GL_R32F, clouds_.size, GL_LINEAR);
    clouds_.frame = make_framebuffer({&clouds_.light, &clouds_.distance}, nullptr);
  }
  const std::optional<Clouds>& clouds = list.setting.appearance.clouds;
  if (!clouds || clouds->cover == 0.0) return;
  // Near clouds are soft, and take many steps; far ones are sharp, and take one.
  const bool far = RoundEye(list).height > clouds->base + 0.25 * clouds->depth * list.eye.lens.focal_length();
  const int pixels = far ? 1 : 2;
  clouds_.samples = pixels * window.samples;
  glBindFramebuffer(GL_FRAMEBUFFER, clouds_.frame.name());
  glViewport(0, 0, (window.size.x + pixels - 1) / pixels, (window.size.y + pixels - 1) / pixels);
  begin(cloud_program_, list, window, clouds_.samples);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void LightPass::run(const DrawList& list, const Window& window, bool nearest, std::span<const Cascade> cascades) {
  const Appearance& appearance = list.setting.appearance;
  const RoundEye eye(list);
  begin(program_, list, window, nearest ? window.samples : 1);
  program_.set("nearest_body", static_cast<int>(nearest));
  program_.set("sea_color", glm::pow(appearance.sea_color, glm::vec3(2.2F)));
  program_.set("regolith", appearance.regolith);
  program_.set("exposure", eye.exposure);
  set_patterns(list);
  set_stars(list, eye, skies_.of(list.setting).air());

  std::vector<glm::vec4> boxes;
  for (const Cascade& cascade : cascades) boxes.emplace_back(cascade.center, 1.0 / cascade.half);
  program_.set("cascade_count", static_cast<int>(boxes.size()));
  if (!boxes.empty()) {
    program_.set("cascades", boxes);
    program_.set("light_from_body", glm::mat3(glm::transpose(cascades.front().body_from_light)));
    program_.set("shadow_texel", cascades.front().texel / cascades.front().half);
  }

  program_.set("has_backdrop", static_cast<int>(!list.beyond.empty()));
  program_.set("cloud_samples", 1.0 * clouds_.samples);
  glBindTextureUnit(backdrop_unit + 1, clouds_.light.name());
  glBindTextureUnit(backdrop_unit + 2, clouds_.distance.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace stillpoint::engine::render

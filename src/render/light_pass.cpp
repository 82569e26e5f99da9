#include "render/light_pass.h"

#include <array>
#include <bit>
#include <cmath>

#include <glm/exponential.hpp>

#include "view/air_tables.h"
#include "view/detail_textures.h"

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
constexpr std::string_view sea_source =
#include "sea.glsl.inc"
    ;
constexpr std::string_view light_source =
#include "light.glsl.inc"
    ;

/// Meters after which each of `detail.glsl`'s scales repeats. None is a small multiple of another.
constexpr std::array<double, 4> detail_periods{1.63, 17.9, 331.0, 4730.0};

Object upload(const LightTable& table) {
  return make_table(GL_RGBA32F, {table.columns, table.rows, 1}, GL_RGB, GL_FLOAT, table.values.data());
}

}  // namespace

LightPass::LightPass()
    : program_({screen_source}, {sky_source, detail_source, sea_source, light_source}),
      vertex_array_(make_vertex_array()),
      details_(make_texture(GL_TEXTURE_2D_ARRAY, GL_RGBA8, {detail_side, detail_side, detail_count}, GL_LINEAR,
                            std::bit_width(unsigned{detail_side}))) {
  glTextureParameteri(details_.name(), GL_TEXTURE_WRAP_S, GL_REPEAT);
  glTextureParameteri(details_.name(), GL_TEXTURE_WRAP_T, GL_REPEAT);
  for (int layer = 0; layer < detail_count; ++layer) {
    const auto levels = make_detail(static_cast<Detail>(layer));
    for (int level = 0; level < std::ssize(levels); ++level) {
      const int side = detail_side >> level;
      glTextureSubImage3D(details_.name(), level, 0, 0, layer, side, side, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                          levels[level].data());
    }
  }
}

void LightPass::prepare_detail(const Eye& eye) const {
  // The shader adds small offsets from the eye to these, so a pattern is as steady far out as at the origin.
  std::array<glm::vec4, detail_periods.size()> scales{};
  for (std::size_t k = 0; k < scales.size(); ++k) {
    const std::int64_t period = std::llround(detail_periods[k] * Position::units_per_meter);
    const glm::dvec3 phase(eye.position.x % period, eye.position.y % period, eye.position.z % period);
    scales[k] = glm::dvec4(phase, Position::units_per_meter) / static_cast<double>(period);
  }
  program_.set("detail_scales", scales);
}

void LightPass::prepare_sky(const DrawList& list, const RoundEye& eye) {
  const Air air(list.setting);
  if (!light_ || air_ != air) {
    air_ = air;
    light_.emplace(air);
    sunlight_ = upload(light_->sunlight);
    skylight_ = upload(light_->skylight);
  }
  const AirTables tables(air, *light_, eye.height, glm::dot(list.sun, eye.up));
  radiance_ = make_table(GL_RGBA32F, {AirTables::slices, AirTables::columns, AirTables::rows}, GL_RGB, GL_FLOAT,
                         tables.radiance.data());
  optical_depth_ =
      make_table(GL_RGBA32F, {AirTables::slices, AirTables::rows, 1}, GL_RGB, GL_FLOAT, tables.optical_depth.data());

  const double radius = air.radius() + eye.height;
  const auto below_eye = [&](double level) {
    return (eye.height - level) * (radius + air.radius() + level) / radius / radius;
  };
  const double sea = list.setting.sea_level.value_or(0.0);
  program_.set("air_shell", glm::vec4(below_eye(tables.floor), below_eye(air.top()), radius, tables.far_crowding));
  program_.set("radius_ratios", glm::vec3((air.radius() + glm::dvec3(tables.floor, air.top(), sea)) / radius));
  program_.set("air_angles", glm::vec3(tables.horizon_angle, tables.limb_angle, 0.0));
  program_.set("air_levels", glm::vec3(air.bottom() - sea, 1.0 / (air.top() - air.bottom()), eye.height - sea));
  // A plane's sea is flat, unlike its air.
  const double curvature = list.setting.shape.flat() ? 0.0 : 1.0 / radius;
  program_.set("sea_shell",
               glm::vec3(curvature, list.setting.shape.flat() ? 2.0 * (eye.height - sea) : below_eye(sea) * radius,
                         list.setting.sea_level ? 1.0 : 0.0));
}

void LightPass::prepare(const DrawList& list) {
  const Setting& setting = list.setting;
  const Shape& shape = setting.shape;
  // Stretching z makes the sea's ellipsoid a sphere, on which one set of tables serves every latitude.
  const double sea = setting.sea_level.value_or(0.0);
  const double stretch = shape.flat() ? 1.0 : (shape.radius() + sea) / (shape.polar_radius() + sea);
  const glm::dvec3 point = (list.eye.position - Position{}) * glm::dvec3(1.0, 1.0, stretch);
  const double distance = glm::length(point);
  const bool round = !shape.flat() && distance > 0.0;
  const RoundEye eye{round ? point / distance : glm::dvec3(0.0, 0.0, 1.0),
                     shape.flat() ? point.z : std::max(distance, 0.1 * shape.radius()) - shape.radius()};

  program_.use();
  program_.set("body_from_eye", glm::mat3(list.eye.body_from_eye));
  program_.set("eye_up", glm::vec3(eye.up));
  program_.set("stretch", stretch);
  program_.set("sun", glm::vec3(list.sun));
  program_.set("near_distance", near_distance);
  program_.set("sea_color", glm::pow(setting.appearance.sea_color, glm::vec3(2.2F)));
  program_.set("regolith", setting.appearance.regolith);
  // As an eye would, the picture adapts about half way to the height of the sun.
  program_.set("exposure", setting.appearance.exposure * std::sqrt(0.48 / std::max(glm::dot(list.sun, eye.up), 0.1)));
  prepare_sky(list, eye);
  prepare_detail(list.eye);
}

void LightPass::draw(const Lens& lens, const Window& window) const {
  program_.use();
  // From a sample's coordinates to the eye's x and y at a distance of 1.
  const double step = 1.0 / (lens.focal_length() * window.samples);
  const glm::dvec2 corner =
      (glm::dvec2(window.corner) - glm::dvec2(lens.width, lens.height) / 2.0) / lens.focal_length();
  program_.set("rays", glm::vec3(corner, step));
  program_.set("samples", window.samples);
  const std::array<GLuint, 5> textures{details_.name(), sunlight_.name(), skylight_.name(), radiance_.name(),
                                       optical_depth_.name()};
  glBindTextures(first_own_unit, textures.size(), textures.data());
  glBindVertexArray(vertex_array_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace stillpoint::engine::render

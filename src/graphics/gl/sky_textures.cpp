#include "graphics/gl/sky_textures.h"

#include <algorithm>

#include "ground/drawing/cloud_maps.h"

namespace stillpoint::engine::render {
namespace {

/// A new LUT is 2.6 MB, so its upload is spread over the frames of this many seconds.
constexpr std::chrono::duration<double> upload_time(0.2);

Handle upload_light(const LightLut& table) {
  Handle texture = make_texture(GL_TEXTURE_2D, GL_RGBA32F, {table.columns, table.rows, 1}, GL_LINEAR);
  glTextureSubImage2D(texture.name(), 0, 0, 0, table.columns, table.rows, GL_RGB, GL_FLOAT, table.values.data());
  return texture;
}

Handle radiance_table() {
  return make_texture(GL_TEXTURE_3D, GL_RGBA32F, {AerialLut::slices, AerialLut::columns, AerialLut::rows}, GL_LINEAR);
}

}  // namespace

SkyTextures::SkyTextures(const BodyParameters& body)
    : seed_(body.seed),
      luts_(AtmosphereModel(body)),
      transmittance_(upload_light(luts_.transmittance)),
      skylight_(upload_light(luts_.skylight)),
      radiance_(radiance_table()),
      next_radiance_(radiance_table()),
      optical_depth_(make_texture(GL_TEXTURE_2D, GL_RGBA32F, {AerialLut::slices, AerialLut::rows, 1}, GL_LINEAR)) {}

GLuint SkyTextures::weather() {
  if (weather_.name() == 0) {
    weather_ = make_texture(GL_TEXTURE_CUBE_MAP, GL_R8, {weather_side, weather_side, 1}, GL_LINEAR);
    glTextureSubImage3D(weather_.name(), 0, 0, 0, 0, weather_side, weather_side, 6, GL_RED, GL_UNSIGNED_BYTE,
                        make_weather_map(seed_).data());
  }
  return weather_.name();
}

std::array<GLuint, 4> SkyTextures::luts() const {
  return {transmittance_.name(), skylight_.name(), radiance_.name(), optical_depth_.name()};
}

void SkyTextures::upload(int rows) {
  if (!uploading_) return;
  rows = std::min(rows, AerialLut::rows - uploaded_rows_);
  glTextureSubImage3D(next_radiance_.name(), 0, 0, 0, uploaded_rows_, AerialLut::slices, AerialLut::columns, rows,
                      GL_RGBA, GL_FLOAT,
                      &uploading_->radiance[std::size_t{AerialLut::slices} * AerialLut::columns * uploaded_rows_]);
  uploaded_rows_ = (uploaded_rows_ + rows) % AerialLut::rows;
  if (uploaded_rows_ > 0) return;
  std::swap(radiance_, next_radiance_);
  glTextureSubImage2D(optical_depth_.name(), 0, 0, 0, AerialLut::slices, AerialLut::rows, GL_RGB, GL_FLOAT,
                      uploading_->optical_depth.data());
  uploading_.reset();
}

void SkyTextures::update(double eye_height, double sun_cosine, bool realtime) {
  const glm::dvec2 wanted(eye_height, sun_cosine);
  const auto now = std::chrono::steady_clock::now();
  const double fraction = realtime ? std::min((now - std::exchange(last_update_, now)) / upload_time, 1.0) : 1.0;
  if (!computed_for_ ||
      AerialLut::mismatch(atmosphere(), *computed_for_, wanted) > (realtime ? AerialLut::jump_mismatch : 0.0) ||
      (!realtime && pending_.valid())) {
    pending_ = {};
    computed_for_ = wanted;
    uploading_.emplace(luts_, eye_height, sun_cosine);
    uploaded_rows_ = 0;
    return upload(AerialLut::rows);
  }
  if (!uploading_ && pending_.valid() && pending_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    uploading_ = pending_.get();
  upload(std::max(static_cast<int>(fraction * AerialLut::rows), 1));
  if (pending_.valid() || AerialLut::mismatch(atmosphere(), computed_for_.value(), wanted) <= 1.0) return;
  computed_for_ = wanted;
  pending_ = std::async(std::launch::async, [this, wanted] { return AerialLut(luts_, wanted.x, wanted.y); });
}

}  // namespace stillpoint::engine::render

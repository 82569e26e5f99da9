#include "graphics/gl/skies.h"

#include <algorithm>

#include "graphics/sky/cloud_maps.h"

namespace stillpoint::engine::render {
namespace {

constexpr std::size_t max_skies = 32;
/// An eye that is this far from its tables has jumped, and waits for new ones.
constexpr double jump = 150.0;
/// New tables are 2.6 MB, and go up over the frames of this time.
constexpr std::chrono::duration<double> upload_time(0.2);

Object upload_light(const LightTable& table) {
  return make_table(GL_RGBA32F, {table.columns, table.rows, 1}, GL_RGB, GL_FLOAT, table.values.data());
}

Object radiance_table() {
  return make_texture(GL_TEXTURE_3D, GL_RGBA32F, {AirTables::slices, AirTables::columns, AirTables::rows}, GL_LINEAR);
}

}  // namespace

Sky::Sky(const BodyParameters& setting)
    : air_(setting),
      seed_(setting.seed),
      light_(air_),
      sunlight_(upload_light(light_.sunlight)),
      skylight_(upload_light(light_.skylight)),
      radiance_(radiance_table()),
      next_radiance_(radiance_table()),
      optical_depth_(make_texture(GL_TEXTURE_2D, GL_RGBA32F, {AirTables::slices, AirTables::rows, 1}, GL_LINEAR)) {}

GLuint Sky::weather() {
  if (weather_.name() == 0) {
    weather_ = make_texture(GL_TEXTURE_CUBE_MAP, GL_R8, {weather_side, weather_side, 1}, GL_LINEAR);
    glTextureSubImage3D(weather_.name(), 0, 0, 0, 0, weather_side, weather_side, 6, GL_RED, GL_UNSIGNED_BYTE,
                        make_weather(seed_).data());
  }
  return weather_.name();
}

std::array<GLuint, 4> Sky::tables() const {
  return {sunlight_.name(), skylight_.name(), radiance_.name(), optical_depth_.name()};
}

double Sky::mismatch(const glm::dvec2& made, const glm::dvec2& wanted) const {
  const auto above = [&](double height) { return std::max(height - air_.bottom(), 0.0) + 1.0; };
  return std::max(std::abs(std::log(above(made.x) / above(wanted.x))) / 0.01, std::abs(made.y - wanted.y) / 0.001);
}

void Sky::upload(int rows) {
  if (!come_) return;
  rows = std::min(rows, AirTables::rows - uploaded_rows_);
  glTextureSubImage3D(next_radiance_.name(), 0, 0, 0, uploaded_rows_, AirTables::slices, AirTables::columns, rows,
                      GL_RGBA, GL_FLOAT,
                      &come_->radiance[std::size_t{AirTables::slices} * AirTables::columns * uploaded_rows_]);
  uploaded_rows_ = (uploaded_rows_ + rows) % AirTables::rows;
  if (uploaded_rows_ > 0) return;
  std::swap(radiance_, next_radiance_);
  glTextureSubImage2D(optical_depth_.name(), 0, 0, 0, AirTables::slices, AirTables::rows, GL_RGB, GL_FLOAT,
                      come_->optical_depth.data());
  come_.reset();
}

void Sky::fit(double eye_height, double sun_rise, bool moving) {
  const glm::dvec2 wanted(eye_height, sun_rise);
  const auto now = std::chrono::steady_clock::now();
  const double share = moving ? std::min((now - std::exchange(last_fit_, now)) / upload_time, 1.0) : 1.0;
  if (!made_for_ || mismatch(*made_for_, wanted) > (moving ? jump : 0.0) || (!moving && coming_.valid())) {
    coming_ = {};
    made_for_ = wanted;
    come_.emplace(air_, light_, eye_height, sun_rise);
    uploaded_rows_ = 0;
    return upload(AirTables::rows);
  }
  if (!come_ && coming_.valid() && coming_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    come_ = coming_.get();
  upload(std::max(static_cast<int>(share * AirTables::rows), 1));
  if (coming_.valid() || mismatch(made_for_.value(), wanted) <= 1.0) return;
  made_for_ = wanted;
  coming_ = std::async(std::launch::async, [this, wanted] { return AirTables(air_, light_, wanted.x, wanted.y); });
}

Sky& Skies::of(const BodyParameters& setting) {
  const auto found = std::ranges::find_if(skies_, [&](const Sky& sky) { return sky.is_of(setting); });
  if (found != skies_.end()) {
    skies_.splice(skies_.begin(), skies_, found);
  } else {
    if (skies_.size() == max_skies) skies_.pop_back();
    skies_.emplace_front(setting);
  }
  return skies_.front();
}

}  // namespace stillpoint::engine::render

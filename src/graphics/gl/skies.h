#pragma once

#include <future>
#include <list>

#include "graphics/gl/gl.h"
#include "graphics/sky/air_tables.h"

namespace stillpoint::engine::render {

/// The tables of one body's air, and its weather.
class Sky {
 public:
  explicit Sky(const BodyParameters& setting);

  [[nodiscard]] bool is_of(const BodyParameters& setting) const {
    return air_ == Air(setting) && seed_ == setting.seed;
  }

  /// Makes the tables fit an eye. For a moving one they are made on another thread, and lag by a few frames: their rows
  /// are counted from the horizon, so that does not show.
  void fit(double eye_height, double sun_rise, bool moving);

  [[nodiscard]] const Air& air() const { return air_; }
  /// The sunlight, the skylight, the radiance and the optical depth.
  [[nodiscard]] std::array<GLuint, 4> tables() const;
  /// Made when it is first asked for.
  GLuint weather();

 private:
  /// How far a table for one height and sun is from that for another. Under 1 they look the same.
  [[nodiscard]] double mismatch(const glm::dvec2& made, const glm::dvec2& wanted) const;
  /// Goes on with the tables that have come, and shows them once they are whole.
  void upload(int rows);

  Air air_;
  std::int64_t seed_;
  LightTables light_;
  Object sunlight_;
  Object skylight_;
  Object radiance_;
  Object next_radiance_;
  Object optical_depth_;
  Object weather_;
  std::optional<glm::dvec2> made_for_;
  std::optional<AirTables> come_;
  int uploaded_rows_ = 0;
  std::chrono::steady_clock::time_point last_fit_;
  std::future<AirTables> coming_;  ///< Last, so that it ends before what it reads does.
};

/// The skies of the bodies that were drawn last.
class Skies {
 public:
  Sky& of(const BodyParameters& setting);

 private:
  std::list<Sky> skies_;  ///< The latest first.
};

}  // namespace stillpoint::engine::render

#pragma once

#include "render/cascades.h"
#include "render/skies.h"
#include "render/window.h"

namespace stillpoint::engine::render {

/// Turns unlit samples into light: detail, sun and shadow, sea, air, clouds and stars.
class LightPass {
 public:
  /// The caller binds the unlit color, tilt, cover, height and depth to the units below this one, and these two.
  static constexpr GLuint first_own_unit = 5;
  static constexpr GLuint shadow_unit = 10;
  static constexpr GLuint backdrop_unit = 13;

  LightPass();

  /// Once a frame for each body, before it is drawn.
  void upload(const DrawList& list);
  /// A body behind the nearest: at each sample, its radiance and the share of what is behind it that shows.
  void draw_behind(const DrawList& list, const Window& window);
  /// The nearest, in finished pixels.
  void draw(const DrawList& list, const Window& window, std::span<const Cascade> cascades);

 private:
  /// An eye as seen in the space where the body is a sphere.
  struct RoundEye {
    explicit RoundEye(const DrawList& list);

    double stretch;  ///< Along z.
    glm::dvec3 up;
    double height;
  };

  void run(const DrawList& list, const Window& window, int samples, std::span<const Cascade> cascades);
  void set_air(const DrawList& list, const RoundEye& eye, const Air& air) const;
  void set_clouds(const DrawList& list, const RoundEye& eye, Sky& sky);
  void set_patterns(const DrawList& list) const;
  void set_stars(const DrawList& list, const RoundEye& eye, const Air& air) const;

  Program program_;
  Object vertex_array_;
  Object details_;
  Object puffs_;
  Object no_weather_;
  bool has_puffs_ = false;
  Skies skies_;
};

}  // namespace stillpoint::engine::render

#pragma once

#include "graphics/gl/cascades.h"
#include "graphics/gl/skies.h"
#include "graphics/gl/window.h"
#include "graphics/sky/round_eye.h"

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
  /// Between its unlit samples and its light. It leaves another framebuffer bound.
  void draw_clouds(const DrawList& list, const Window& window);
  /// A body behind the nearest: at each sample, its radiance and the share of what is behind it that shows.
  void draw_behind(const DrawList& list, const Window& window) { run(list, window, false, {}); }
  /// The nearest, in finished pixels.
  void draw(const DrawList& list, const Window& window, std::span<const Cascade> cascades) {
    run(list, window, true, cascades);
  }

 private:
  struct CloudTarget {
    glm::ivec2 size{0};
    int samples = 1;  ///< Along each side of a texel.
    Object light;
    Object distance;
    Object frame;
  };

  /// What both programs take.
  void begin(const Program& program, const DrawList& list, const Window& window, int samples);
  void run(const DrawList& list, const Window& window, bool nearest, std::span<const Cascade> cascades);
  static void set_air(const Program& program, const DrawList& list, const RoundEye& eye, const Air& air);
  void set_clouds(const Program& program, const DrawList& list, const RoundEye& eye, Sky& sky);
  void set_patterns(const DrawList& list) const;
  void set_stars(const DrawList& list, const RoundEye& eye, const Air& air) const;

  Program program_;
  Program cloud_program_;
  CloudTarget clouds_;
  Object vertex_array_;
  Object details_;
  Object puffs_;
  Object no_weather_;
  bool has_puffs_ = false;
  Skies skies_;
};

}  // namespace stillpoint::engine::render

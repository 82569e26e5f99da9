#pragma once

#include "graphics/gl/gl.h"
#include "graphics/scene/draw_list.h"
#include "shaders.inc"

// Helpers shared by the passes that draw geometry.
namespace stillpoint::engine::render {

/// A position's 64-bit coordinates split into 32-bit halves, as `origin.glsl` takes them.
struct SplitPosition {
  glm::uvec3 low;
  glm::uvec3 high;
};

inline SplitPosition split_position(const Position& position) {
  const glm::vec<3, std::uint64_t> bits(position.x, position.y, position.z);
  return {glm::uvec3(bits), glm::uvec3(bits >> std::uint64_t{32})};
}

/// Makes a program current, and sets the uniforms of `origin.glsl`, which its vertex shader must include.
inline void use_with_origin(const Program& program, const DrawList& list, const glm::mat4& projection) {
  const SplitPosition eye = split_position(list.eye.position);
  const glm::vec3 rounded = list.eye_from_origin;
  program.use();
  program.set("eye_low", eye.low);
  program.set("eye_high", eye.high);
  program.set("projection", projection);
  program.set("eye_float", rounded);
  program.set("eye_remainder", glm::vec3(list.eye_from_origin - glm::dvec3(rounded)));
}

/// Returns the debug tint for a level of detail, with its blend weight in alpha. Adjacent levels differ widely in hue.
inline glm::vec4 level_color(int level) {
  const glm::vec3 hue =
      glm::abs(glm::fract(0.38F * static_cast<float>(level) + glm::vec3(0.0F, 0.667F, 0.333F)) * 6.0F - 3.0F);
  return {0.2F + 0.55F * glm::clamp(hue - 1.0F, 0.0F, 1.0F), 0.8F};
}

}  // namespace stillpoint::engine::render

#pragma once

#include "graphics/gl/gl.h"
#include "graphics/scene/draw_list.h"

// What the passes that draw geometry share.
namespace stillpoint::engine::render {

/// To go before a vertex shader.
inline constexpr std::string_view origin_source =
#include "origin.glsl.inc"
    ;

/// A position's 64-bit integers as 32-bit halves.
struct Halves {
  glm::uvec3 low;
  glm::uvec3 high;
};

inline Halves halves_of(const Position& position) {
  const glm::vec<3, std::uint64_t> bits(position.x, position.y, position.z);
  return {glm::uvec3(bits), glm::uvec3(bits >> std::uint64_t{32})};
}

/// Makes a program that has that source the current one.
inline void use_with_origin(const Program& program, const DrawList& list, const glm::mat4& projection) {
  const Halves eye = halves_of(list.eye.position);
  const glm::vec3 rounded = list.eye_from_origin;
  program.use();
  program.set("eye_low", eye.low);
  program.set("eye_high", eye.high);
  program.set("projection", projection);
  program.set("eye_float", rounded);
  program.set("eye_rest", glm::vec3(list.eye_from_origin - glm::dvec3(rounded)));
}

/// With its share. Neighboring levels are far apart in hue.
inline glm::vec4 level_color(int level) {
  const glm::vec3 hue =
      glm::abs(glm::fract(0.38F * static_cast<float>(level) + glm::vec3(0.0F, 0.667F, 0.333F)) * 6.0F - 3.0F);
  return {0.2F + 0.55F * glm::clamp(hue - 1.0F, 0.0F, 1.0F), 0.8F};
}

}  // namespace stillpoint::engine::render

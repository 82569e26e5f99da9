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

/// Makes a program and a vertex array current, and sets the uniforms of `origin.glsl`, which the program must include.
inline void use_with_origin(const Program& program, const Handle& vertex_array, const DrawList& list,
                            const glm::mat4& projection) {
  const SplitPosition eye = split_position(list.eye.position);
  const glm::vec3 rounded = list.eye_from_origin;
  glBindVertexArray(vertex_array.name());
  program.use();
  program.set("eye_low", eye.low);
  program.set("eye_high", eye.high);
  program.set("projection", projection);
  program.set("eye_float", rounded);
  program.set("eye_remainder", glm::vec3(list.eye_from_origin - glm::dvec3(rounded)));
}

/// A program in two variants, each of which is compiled when it is first needed. The one for a body with inland water
/// has `INLAND_WATER` defined, so other bodies do not pay for that water on a software renderer.
class WaterVariants {
 public:
  /// `make(prefix)` compiles a program with `prefix` before the source of each stage.
  explicit WaterVariants(Program (*make)(std::string_view prefix)) : make_(make) {}

  const Program& for_body(const BodyParameters& body) {
    std::optional<Program>& variant = variants_[body.has_inland_water ? 1 : 0];
    return variant ? *variant : variant.emplace(make_(body.has_inland_water ? "#define INLAND_WATER\n" : "\n"));
  }

 private:
  Program (*make_)(std::string_view);
  std::array<std::optional<Program>, 2> variants_;
};

/// Returns the debug tint for a level of detail, with its blend weight in alpha. Adjacent levels differ widely in hue.
inline glm::vec4 level_color(int level) {
  const glm::vec3 hue =
      glm::abs(glm::fract(0.38F * static_cast<float>(level) + glm::vec3(0.0F, 0.667F, 0.333F)) * 6.0F - 3.0F);
  return {0.2F + 0.55F * glm::clamp(hue - 1.0F, 0.0F, 1.0F), 0.8F};
}

/// Limits the memory that Mesa's software renderer uses for a still. That renderer queues every triangle of a frame in
/// main memory unless it is forced to finish. Real-time frames and GPUs are never throttled.
class DrawThrottle {
 public:
  explicit DrawThrottle(bool software) : software_(software) {}

  /// Counts the triangles of a draw call. Returns true if it waited for all queued work to finish.
  bool add(const DrawList& list, std::int64_t triangles) {
    if (!software_ || list.realtime) return false;
    triangles_ += triangles;
    if (triangles_ < max_triangles) return false;
    glFinish();
    triangles_ = 0;
    return true;
  }

 private:
  static constexpr std::int64_t max_triangles = 80000;

  bool software_;
  std::int64_t triangles_ = 0;
};

}  // namespace stillpoint::engine::render

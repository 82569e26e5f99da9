#pragma once

#include "ground/drawing/aerial_lut.h"
#include "stillpoint/shaders.h"

// The uniforms of the shaders in drawing/shaders, which the OpenGL renderer and the reference shaders have in common.
namespace stillpoint::engine {

/// A list of uniforms. The names must be string literals.
struct Uniforms {
  std::vector<Uniform> list;

  void set(const char* name, double value) { list.push_back({name, 1, {static_cast<float>(value)}}); }
  template <glm::length_t Size>
  void set(const char* name, const glm::vec<Size, float>& value) {
    add(name, Size, &value, 1);
  }
  void set(const char* name, const glm::mat3& value) { add(name, 9, &value, 1); }
  void set(const char* name, std::span<const glm::vec4> values) { add(name, 4, values.data(), values.size()); }

 private:
  void add(const char* name, int components, const void* first, std::size_t count) {
    const auto* const floats = static_cast<const float*>(first);
    list.push_back({name, components, {floats, floats + components * count}});
  }
};

/// Returns the uniforms of atmosphere.glsl and clouds.glsl, and those that say where the sea is.
Uniforms sky_uniforms(const BodyView& view, const AtmosphereModel& atmosphere);
/// Returns the uniforms that shade the ground and the water, and the exposure.
Uniforms surface_uniforms(const BodyView& view);
/// Returns whether the sky is dark enough for stars.
bool shows_stars(const BodyView& view, const AtmosphereModel& atmosphere);

}  // namespace stillpoint::engine

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stillpoint/error.h"

// The reference shaders, and descriptions of their inputs. A `Scenery` supplies those inputs. See docs/scenery.md.
namespace stillpoint {

enum class ShaderProgram : std::uint8_t { terrain, scatter, sky };
enum class ShaderStage : std::uint8_t { vertex, fragment };

/// Returns a shader's source, which is valid as GLSL 3.30 and as GLSL ES 3.00. It has no `#version` line and no
/// precisions, and it calls three functions that the host must define.
STILLPOINT_API std::string reference_shader(ShaderProgram program, ShaderStage stage);

/// The value of a uniform. Every name in this header is a string that lasts until the process ends.
struct Uniform {
  const char* name = "";
  int components = 1;           ///< From 1 for a `float` to 4 for a `vec4`, or 9 for a column-major `mat3`.
  std::vector<float> values{};  ///< An array has several times `components` values.
};

enum class TextureShape : std::uint8_t { plane, array, volume, cube };
/// The formats are OpenGL's of the same names. `srgba8` is its `SRGB8_ALPHA8`.
enum class TextureFormat : std::uint8_t { r8, rgba8, srgba8, r16f, rgba16f, rgba32ui };

/// Describes a texture. Its filter is linear, except that a texture of integers needs the nearest texel.
struct TextureInfo {
  const char* name = "";  ///< The name of its sampler in the shaders.
  TextureShape shape = TextureShape::plane;
  TextureFormat format = TextureFormat::rgba8;
  int width = 1;
  int height = 1;
  int depth = 1;         ///< The number of layers or slices. A cube has 6.
  bool repeats = false;  ///< Whether its coordinates wrap around, instead of being clamped.
  bool mipmaps = false;  ///< Whether the host must generate its mipmaps after an upload.
};

/// New texels for a box within a texture. For a cube, `z` is the face, in OpenGL's order.
struct TextureUpload {
  const char* name = "";
  int x = 0;
  int y = 0;
  int z = 0;
  int width = 1;
  int height = 1;
  int depth = 1;
  std::span<const std::byte> texels{};  ///< The rows have no padding.
};

}  // namespace stillpoint

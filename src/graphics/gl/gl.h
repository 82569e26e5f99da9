#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

#include <epoxy/gl.h>
#include <glm/mat4x4.hpp>

#include "base/space/vectors.h"

// Thin wrappers that own OpenGL objects. They all need a current context.
#include "stillpoint/shaders.h"

namespace stillpoint::engine::render {

/// Owns one OpenGL object of any type, and deletes it on destruction. The name 0 means that it is empty.
class Handle {
 public:
  using Delete = void (*)(GLuint);

  Handle() = default;
  Handle(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
  Handle(Handle&& other) noexcept { *this = std::move(other); }
  Handle& operator=(Handle&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Handle() {
    if (name_ != 0) destroy_(name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
  Delete destroy_ = nullptr;
};

Handle make_buffer(std::span<const std::byte> bytes);

/// Where a vertex attribute is in the buffer at `binding`. Bytes reach the shader as floats from 0 to 1, and other
/// integers as integers.
struct VertexAttribute {
  GLint size;
  GLenum type;
  GLuint offset;
  GLuint binding = 0;
};
/// Creates a vertex array whose attributes take the locations 0, 1, 2 and so on.
Handle make_vertex_array(std::initializer_list<VertexAttribute> attributes);
Handle make_framebuffer(std::initializer_list<const Handle*> colors, const Handle* depth);

/// Creates a texture with undefined contents, clamped at its edges. `size.z` is 1 for a 2D texture.
Handle make_texture(GLenum target, GLenum format, const glm::ivec3& size, GLint filter, int levels = 1);
/// Creates a 2D render target. It is cleared to zero, because filtering may read beyond the part that was drawn.
Handle make_target(GLenum format, const glm::ivec2& size, GLint filter);

/// A linked shader program. `set` assigns a uniform by name, and requires the program to be in use.
class Program {
 public:
  /// Compiles each stage from its parts, joined after a version line. Throws if the driver rejects the program.
  Program(std::initializer_list<std::string_view> vertex, std::initializer_list<std::string_view> fragment);

  void use() const { glUseProgram(program_.name()); }

  void set(const char* name, int value) const { glUniform1i(find(name), value); }
  void set(const char* name, double value) const { glUniform1f(find(name), static_cast<float>(value)); }
  void set(const char* name, const glm::vec2& value) const { glUniform2fv(find(name), 1, &value.x); }
  void set(const char* name, const glm::vec3& value) const { glUniform3fv(find(name), 1, &value.x); }
  void set(const char* name, const glm::vec4& value) const { glUniform4fv(find(name), 1, &value.x); }
  void set(const char* name, const glm::uvec3& value) const { glUniform3uiv(find(name), 1, &value.x); }
  void set(const char* name, const glm::mat3& value) const { glUniformMatrix3fv(find(name), 1, GL_FALSE, &value[0].x); }
  void set(const char* name, const glm::mat4& value) const { glUniformMatrix4fv(find(name), 1, GL_FALSE, &value[0].x); }
  void set(const char* name, std::span<const glm::vec4> values) const {
    glUniform4fv(find(name), static_cast<GLsizei>(values.size()), &values.front().x);
  }
  void set(const Uniform& uniform) const;

 private:
  [[nodiscard]] GLint find(const char* name) const { return glGetUniformLocation(program_.name(), name); }

  Handle program_;
};

/// Throws if any OpenGL call has failed since the last check.
void check_errors();

}  // namespace stillpoint::engine::render

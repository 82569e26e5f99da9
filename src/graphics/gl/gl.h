#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

#include <epoxy/gl.h>
#include <glm/mat4x4.hpp>

#include "base/space/vectors.h"

// OpenGL's objects, each with one owner.
namespace stillpoint::engine::render {

class Object {
 public:
  using Delete = void (*)(GLuint);

  Object() = default;
  Object(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
  Object(Object&& other) noexcept { *this = std::move(other); }
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) destroy_(name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
  Delete destroy_ = nullptr;
};

Object make_buffer(std::span<const std::byte> bytes);
Object make_vertex_array();
Object make_framebuffer(std::initializer_list<const Object*> colors, const Object* depth);

/// Of undefined texels, and clamped at its edges. `size.z` is 1 for a 2D texture.
Object make_texture(GLenum target, GLenum format, const glm::ivec3& size, GLint filter, int levels = 1);
/// A 2D texture to draw into, of zeros: a filter or a neighbor's look-up may reach past what was drawn.
Object make_target(GLenum format, const glm::ivec2& size, GLint filter);
/// A 2D texture with linear filtering, or a 3D one if `size.z` is over 1.
Object make_table(GLenum format, const glm::ivec3& size, GLenum layout, GLenum type, const void* values);

class Program {
 public:
  /// Each stage is its parts joined, after the version line.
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

 private:
  [[nodiscard]] GLint find(const char* name) const { return glGetUniformLocation(program_.name(), name); }

  Object program_;
};

/// Throws if any call since the last check failed.
void check_errors();

}  // namespace stillpoint::engine::render

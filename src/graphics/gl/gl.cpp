#include "graphics/gl/gl.h"

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/errors.h"

namespace stillpoint::engine::render {
namespace {

/// Throws with the driver's log if a shader failed to compile or a program failed to link.
void check_built(const char* kind, const Handle& object, GLenum status, const auto& get_value, const auto& get_log) {
  GLint built = GL_FALSE;
  get_value(object.name(), status, &built);
  if (built != GL_FALSE) return;
  std::array<char, 4096> log{};
  get_log(object.name(), log.size(), nullptr, log.data());
  throw_error<std::runtime_error>("the OpenGL driver refused a {}: {}", kind, log.data());
}

void attach(GLuint program, GLenum stage, std::initializer_list<std::string_view> parts) {
  std::string source = "#version 450 core\n#define BINDING(unit) layout(binding = unit)\n";
  for (const std::string_view part : parts) source += part;
  const Handle shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
  const char* text = source.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  check_built("shader", shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader(program, shader.name());
}

}  // namespace

Handle make_buffer(std::span<const std::byte> bytes) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferStorage(buffer, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_DYNAMIC_STORAGE_BIT);
  return {buffer, [](GLuint name) { glDeleteBuffers(1, &name); }};
}

Handle make_vertex_array(std::initializer_list<VertexAttribute> attributes) {
  GLuint array = 0;
  glCreateVertexArrays(1, &array);
  for (GLuint location = 0; const auto& [size, type, offset, binding] : attributes) {
    if (type == GL_INT || type == GL_UNSIGNED_INT) {
      glVertexArrayAttribIFormat(array, location, size, type, offset);
    } else {
      glVertexArrayAttribFormat(array, location, size, type, type == GL_FLOAT ? GL_FALSE : GL_TRUE, offset);
    }
    glVertexArrayAttribBinding(array, location, binding);
    glEnableVertexArrayAttrib(array, location++);
  }
  return {array, [](GLuint name) { glDeleteVertexArrays(1, &name); }};
}

Handle make_framebuffer(std::initializer_list<const Handle*> colors, const Handle* depth) {
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  std::vector<GLenum> attachments;
  for (const Handle* color : colors) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
    glNamedFramebufferTexture(framebuffer, attachments.back(), color->name(), 0);
  }
  glNamedFramebufferDrawBuffers(framebuffer, static_cast<GLsizei>(attachments.size()), attachments.data());
  if (depth != nullptr) glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth->name(), 0);
  return {framebuffer, [](GLuint name) { glDeleteFramebuffers(1, &name); }};
}

Handle make_texture(GLenum target, GLenum format, const glm::ivec3& size, GLint filter, int levels) {
  GLuint texture = 0;
  glCreateTextures(target, 1, &texture);
  if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP) {
    glTextureStorage2D(texture, levels, format, size.x, size.y);
  } else {
    glTextureStorage3D(texture, levels, format, size.x, size.y, size.z);
  }
  glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
  glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : filter);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTextureParameteri(texture, axis, GL_CLAMP_TO_EDGE);
  return {texture, [](GLuint name) { glDeleteTextures(1, &name); }};
}

Handle make_target(GLenum format, const glm::ivec2& size, GLint filter) {
  Handle texture = make_texture(GL_TEXTURE_2D, format, {size, 1}, filter);
  glClearTexImage(texture.name(), 0, format == GL_DEPTH_COMPONENT32F ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
  return texture;
}

Program::Program(std::initializer_list<std::string_view> vertex, std::initializer_list<std::string_view> fragment)
    : program_(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); }) {
  attach(program_.name(), GL_VERTEX_SHADER, vertex);
  attach(program_.name(), GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(program_.name());
  check_built("program", program_, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
}

void Program::set(const Uniform& uniform) const {
  const auto count = static_cast<GLsizei>(uniform.values.size()) / uniform.components;
  if (uniform.components == 9) return glUniformMatrix3fv(find(uniform.name), count, GL_FALSE, uniform.values.data());
  const std::array setters{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
  setters.at(uniform.components - 1)(find(uniform.name), count, uniform.values.data());
}

void check_errors() {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw std::runtime_error("OpenGL ran out of memory: lower the size or the detail");
  if (error != GL_NO_ERROR) throw_error<std::runtime_error>("OpenGL failed with error {:#x}", error);
}

}  // namespace stillpoint::engine::render

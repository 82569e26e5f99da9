#include "graphics/gl/bintree_pass.h"

#include <cstddef>

#include "graphics/gl/geometry.h"

namespace stillpoint::engine::render {
namespace {

constexpr std::string_view bintree_vertex_source =
#include "bintree_vertex.glsl.inc"
    ;
constexpr std::string_view bintree_fragment_source =
#include "bintree_fragment.glsl.inc"
    ;

using BintreeVertex = BintreeMesh::Vertex;

void draw_triangles(std::size_t count) {
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT, nullptr);
}

}  // namespace

BintreePass::BintreePass()
    : program_({origin_source, bintree_vertex_source}, {bintree_fragment_source}),
      shadow_program_({origin_source, bintree_vertex_source}, {"void main() {}"}),
      vertex_array_(make_vertex_array()) {
  const GLuint array = vertex_array_.name();
  GLuint location = 0;
  for (const GLuint offset : {offsetof(Position, x), offsetof(Position, y), offsetof(Position, z)})
    glVertexArrayAttribIFormat(array, location++, 2, GL_UNSIGNED_INT, offset);
  glVertexArrayAttribFormat(array, location++, 1, GL_FLOAT, GL_FALSE, offsetof(BintreeVertex, over_geoid));
  for (const GLuint offset :
       {offsetof(BintreeVertex, color), offsetof(BintreeVertex, tilt), offsetof(BintreeVertex, cover)})
    glVertexArrayAttribFormat(array, location++, 4, GL_UNSIGNED_BYTE, GL_TRUE, offset);
  glVertexArrayAttribIFormat(array, location++, 1, GL_INT, offsetof(BintreeVertex, grade));
  while (location-- > 0) {
    glVertexArrayAttribBinding(array, location, 0);
    glEnableVertexArrayAttrib(array, location);
  }
  std::array<glm::vec4, 50> colors{};
  for (int grade = 0; grade < std::ssize(colors); ++grade) colors[grade] = level_color(grade);
  program_.use();
  program_.set("level_colors", colors);
}

void BintreePass::bind(const Program& program, const DrawList& list, const glm::mat4& projection) {
  const BintreeMesh& mesh = *list.terrain.bintree;
  const Buffers& buffers = meshes_.of(list.terrain.bintree, [&] {
    return Buffers{make_buffer(std::as_bytes(std::span(mesh.vertices))),
                   make_buffer(std::as_bytes(std::span(mesh.indices)))};
  });
  use_with_origin(program, list, projection);
  glBindVertexArray(vertex_array_.name());
  glVertexArrayVertexBuffer(vertex_array_.name(), 0, buffers.vertices.name(), 0, sizeof(BintreeVertex));
  glVertexArrayElementBuffer(vertex_array_.name(), buffers.indices.name());
}

void BintreePass::draw(const DrawList& list, const Window& window, const RenderOptions& options) {
  bind(program_, list, window.projection(list.eye));
  program_.set("sea_level", list.setting.sea_level ? *list.setting.sea_level - list.setting.geoid : 0.0);
  program_.set("levels", static_cast<int>(options.levels));
  program_.set("lines", 0);
  draw_triangles(list.terrain.triangles);
  if (!options.wireframe) return;
  program_.set("lines", 1);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glEnable(GL_POLYGON_OFFSET_LINE);
  glPolygonOffset(1.0F, 0.0F);
  draw_triangles(list.terrain.triangles);
  glDisable(GL_POLYGON_OFFSET_LINE);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void BintreePass::draw_shadows(const DrawList& list, const Cascade& cascade) {
  bind(shadow_program_, list, cascade.projection());
  glCullFace(GL_FRONT);
  draw_triangles(list.terrain.bintree->indices.size() / 3);
  glCullFace(GL_BACK);
}

}  // namespace stillpoint::engine::render

#include "graphics/gl/bintree_pass.h"

#include <cstddef>

#include "graphics/gl/geometry.h"

namespace stillpoint::engine::render {
namespace {

using BintreeVertex = BintreeMesh::Vertex;

void draw_triangles(std::size_t count) {
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT, nullptr);
}

}  // namespace

BintreePass::BintreePass()
    : program_({origin_source, bintree_vertex_source}, {inland_water_source, bintree_fragment_source}),
      shadow_program_({origin_source, bintree_vertex_source}, {"void main() {}"}),
      vertex_array_(make_vertex_array({{2, GL_UNSIGNED_INT, offsetof(Position, x)},
                                       {2, GL_UNSIGNED_INT, offsetof(Position, y)},
                                       {2, GL_UNSIGNED_INT, offsetof(Position, z)},
                                       {1, GL_FLOAT, offsetof(BintreeVertex, over_geoid)},
                                       {4, GL_UNSIGNED_BYTE, offsetof(BintreeVertex, color)},
                                       {4, GL_UNSIGNED_BYTE, offsetof(BintreeVertex, tilt)},
                                       {4, GL_UNSIGNED_BYTE, offsetof(BintreeVertex, cover)},
                                       {1, GL_INT, offsetof(BintreeVertex, detail)},
                                       {2, GL_FLOAT, offsetof(BintreeVertex, water)}})) {
  std::array<glm::vec4, 50> colors{};
  for (int grade = 0; grade < std::ssize(colors); ++grade) colors[grade] = level_color(grade);
  program_.use();
  program_.set("level_colors", colors);
}

void BintreePass::bind(const Program& program, const DrawList& list, const glm::mat4& projection) {
  const BintreeMesh& mesh = *list.terrain.bintree;
  const Buffers& buffers = meshes_.get(list.terrain.bintree, [&] {
    return Buffers{make_buffer(std::as_bytes(std::span(mesh.vertices))),
                   make_buffer(std::as_bytes(std::span(mesh.indices)))};
  });
  use_with_origin(program, vertex_array_, list, projection);
  glVertexArrayVertexBuffer(vertex_array_.name(), 0, buffers.vertices.name(), 0, sizeof(BintreeVertex));
  glVertexArrayElementBuffer(vertex_array_.name(), buffers.indices.name());
}

void BintreePass::draw(const DrawList& list, const Viewport& viewport, const RenderOptions& options) {
  bind(program_, list, viewport.projection(list.eye));
  program_.set("sea_level", list.body.sea_level ? *list.body.sea_level - list.body.geoid : 0.0);
  program_.set("eye_up", glm::vec3(list.body.shape.up(list.body.shape.locate(list.eye.position).site)));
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

void BintreePass::draw_shadows(const DrawList& list, const ShadowCascade& cascade) {
  bind(shadow_program_, list, cascade.projection());
  glCullFace(GL_FRONT);
  draw_triangles(list.terrain.bintree->indices.size() / 3);
  glCullFace(GL_BACK);
}

}  // namespace stillpoint::engine::render

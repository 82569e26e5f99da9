#include "formats/exports/tile_model.h"

#include <functional>
#include <sstream>

#include "formats/exports/mesh/tile_mesh.h"
#include "formats/gltf/glb.h"
#include "ground/mesh/relief_map.h"

namespace stillpoint::engine::tiles {
namespace {

constexpr int steps = TileMesh::steps;

/// Builds a cell's color texture, whose outermost texels lie on the cell's edges. Ground under water gets the water's
/// color.
Image build_texture(const Ground& ground, const Cell& cell) {
  Sampler sampler(ground);
  Grid& grid = sampler.spare_grid();
  sampler.sample(cell, TileModel::texels, terrain::Wanted::heights_and_surface, grid);
  Shading shading = shade(ground, grid);
  for (int k = 0; k < std::ssize(shading.color); ++k) {
    const int sample = (k / shading.columns + 1) * grid.columns + k % shading.columns + 1;
    Texel& texel = shading.color[k];
    texel = {
        map_color(grid.water_at(ground, sample), glm::dvec3(texel) / 255.0 * (0.5 + texel.a / 510.0)) * 255.0 + 1e-6,
        255};
  }
  return {shading.columns, shading.rows, std::move(shading.color)};
}

/// Adds a strip of triangles that hangs down from the mesh's border. It relies on the border having a vertex at every
/// sample.
void add_skirt(const TileMesh& mesh, const std::function<glm::vec3(const glm::ivec2&)>& drop_at, ModelPart& part) {
  std::array<std::uint32_t, std::size_t{4} * steps> border{};
  for (std::uint32_t k = 0; k < mesh.triangles.vertices.size(); ++k) {
    const glm::ivec2 at = mesh.triangles.vertices[k];
    if (at.y == 0 || at.x == steps) border[at.x + at.y] = k;
    if ((at.y == steps || at.x == 0) && at.x + at.y > 0) border[4 * steps - at.x - at.y] = k;
  }
  const auto first = static_cast<std::uint32_t>(part.vertices.size());
  for (std::uint32_t k = 0; k < border.size(); ++k) {
    ModelVertex lower = part.vertices[border[k]];
    lower.position += drop_at(mesh.triangles.vertices[border[k]]);
    part.vertices.push_back(lower);
    const std::uint32_t next = (k + 1) % border.size();
    part.levels[0].insert(part.levels[0].end(),
                          {border[k], first + k, first + next, border[k], first + next, border[next]});
  }
}

}  // namespace

TileFrame cell_frame(const Shape& shape, const Cell& cell) {
  const Site middle = shape.site(cell.face, cell.face_point(0.5, 0.5));
  const glm::dvec3 up = shape.up(middle);
  const glm::dvec3 across =
      glm::normalize(glm::cross(up, shape.site(cell.face, cell.face_point(1.0, 0.5)).at - middle.at));
  return {shape.point({middle, 0.0}), {glm::cross(across, up), across, up}};
}

TileModel::TileModel(const Ground& ground, const Cell& cell, bool sea, double error) {
  const Shape& shape = ground.shape();
  const auto site_at = [&](const glm::ivec2& at) {
    return shape.site(cell.face, cell.face_point(1.0 * at.x / steps, 1.0 * at.y / steps));
  };
  std::vector<Site> sites(std::size_t{TileMesh::side} * TileMesh::side);
  for (int k = 0; k < std::ssize(sites); ++k) sites[k] = site_at({k % TileMesh::side - 1, k / TileMesh::side - 1});
  const TileMesh mesh(ground, sites, sea, error);

  const glm::dvec3 origin = shape.point({site_at(glm::ivec2(steps / 2)), mesh.heights.front()});
  GlbScene scene{.nodes = {{"terrain", 0, origin}}};
  ModelPart& part = scene.meshes.emplace_back().emplace_back(ModelPart{.levels = {mesh.triangles.indices}});
  part.material.textures[Material::color_map] = {std::make_shared<Image>(build_texture(ground, cell)),
                                                 {Texture::Wrap::clamp, Texture::Wrap::clamp}};
  for (std::size_t k = 0; k < mesh.points.size(); ++k) {
    const glm::dvec2 uv = (glm::dvec2(mesh.triangles.vertices[k]) * (1.0 * texels / steps) + 0.5) / (texels + 1.0);
    part.vertices.push_back({mesh.points[k] - origin, mesh.normals[k], uv});
  }
  const double depth = 1.5 * shape.cell_width(cell.level) / steps + 2.0 * error;
  add_skirt(mesh, [&](const glm::ivec2& at) { return shape.up(site_at(at)) * -depth; }, part);

  const TileFrame frame = cell_frame(shape, cell);
  for (const ModelVertex& vertex : part.vertices)
    box.include(frame.local_from_body(origin + glm::dvec3(vertex.position)));
  std::ostringstream stream;
  write_glb(scene, stream);
  bytes = std::move(stream).str();
}

}  // namespace stillpoint::engine::tiles

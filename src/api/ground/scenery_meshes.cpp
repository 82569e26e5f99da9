#include "api/ground/scenery_meshes.h"

#include "api/ground/model_parts.h"
#include "base/checks.h"
#include "ground/lod/stitch.h"
#include "ground/models/plant_textures.h"

namespace stillpoint {
namespace {

void append_floats(std::vector<float>& floats, std::initializer_list<float> more) {
  for (const float value : more) floats.push_back(value);
}

/// A vertex has only its column and its row. The shader finds its position in a texture.
SceneryMesh patch_grid() {
  SceneryMesh mesh{.indices = engine::stitched_indices(0)};
  for (int j = 0; j < patch_vertices; ++j) {
    for (int i = 0; i < patch_vertices; ++i)
      append_floats(mesh.vertices, {static_cast<float>(i), static_cast<float>(j), 0.0F, 0.0F});
  }
  return mesh;
}

SceneryMesh sky_box() {
  const engine::ModelPart box = engine::unit_sphere(1);
  SceneryMesh mesh{.indices = {box.levels.front().begin(), box.levels.front().end()}};
  for (const engine::ModelVertex& vertex : box.vertices)
    append_floats(mesh.vertices, {vertex.position.x, vertex.position.y, vertex.position.z, 0.0F});
  return mesh;
}

float foliage_layer(const engine::Material& material) {
  const auto& image = material.textures[engine::Material::color_map].image;
  for (int layer = 0; image && layer < engine::plant_textures; ++layer) {
    if (engine::plant_texture(static_cast<engine::PlantTexture>(layer)).image == image)
      return static_cast<float>(layer);
  }
  return -1.0F;
}

/// Merges a model's parts. Each vertex has its layer of the texture `foliage`, or -1 if it is of stone.
SceneryMesh merged_model(engine::ScatterMeshId id) {
  SceneryMesh mesh{.attributes = 3};
  for (const engine::ModelPart& source : engine::scatter_model(id.kind(), id.variant())->parts) {
    const ModelPart part = public_part(source, id.level());
    const float layer = foliage_layer(source.material);
    const std::size_t first = mesh.vertices.size() / 12;
    for (const std::uint32_t index : part.indices) mesh.indices.push_back(static_cast<std::uint16_t>(first + index));
    for (std::size_t k = 0; 2 * k < part.uvs.size(); ++k) {
      const auto add = [&](const std::vector<float>& vectors, float last) {
        append_floats(mesh.vertices, {vectors[3 * k], vectors[3 * k + 1], vectors[3 * k + 2], last});
      };
      add(part.positions, layer);
      add(part.normals, part.uvs[2 * k]);
      add(part.colors, part.uvs[2 * k + 1]);
    }
  }
  return mesh;
}

}  // namespace

SceneryMesh scenery_mesh(int mesh) {
  engine::check_range("the mesh", mesh, 0, sky_mesh);
  return mesh == patch_mesh ? patch_grid() : mesh == sky_mesh ? sky_box() : merged_model({mesh});
}

SceneryDraw scenery_draw(const engine::ScatterMeshGroup& group) {
  SceneryDraw draw{ShaderProgram::scatter, engine::ScatterMeshId::of(group.model, group.level).number, 3,
                   std::vector<float>(12 * group.most), group.batches.front()->nearest};
  auto next = draw.instances.begin();
  group.for_each([&](const engine::Instance& instance) {
    // A dissolve range either starts at 0 or ends at 1, so one signed number holds it.
    const float dissolve = instance.dissolve.x > 0.0F ? -instance.dissolve.x : instance.dissolve.y;
    const auto tint = static_cast<float>(instance.tint.r | instance.tint.g << 8 | instance.tint.b << 16);
    const std::array<glm::vec4, 3> packed{{{instance.offset, dissolve}, instance.rotation, {instance.scale, tint}}};
    next = std::ranges::copy(std::bit_cast<std::array<float, 12>>(packed), next).out;
  });
  draw.instances.erase(next, draw.instances.end());
  return draw;
}

}  // namespace stillpoint

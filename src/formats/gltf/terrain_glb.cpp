#include "formats/files/output_file.h"
#include "formats/gltf/glb.h"
#include "formats/models/mesh_files.h"

namespace stillpoint::engine {

bool is_terrain_glb(std::string_view start) {
  // The asset of a file from `export` has extras, so it does not match. Nor does an edited file, because the editor
  // names itself as the generator or formats the JSON differently.
  const auto has = [&](std::string_view text) { return start.find(text) != std::string_view::npos; };
  return start.starts_with("glTF") && has(R"("asset":{"generator":"Stillpoint","version":"2.0"})") &&
         has(R"("nodes":[{"mesh":0,"name":"terrain",)");
}

void write_glb(const WeldedMesh& mesh, const Position& origin, const std::filesystem::path& path) {
  GlbScene scene{.nodes = {{"terrain", 0, origin - Position{}}}};
  ModelPart& part = scene.meshes.emplace_back().emplace_back(ModelPart{.levels = {mesh.indices}});
  part.vertices.reserve(mesh.positions.size());
  for (std::size_t k = 0; k < mesh.positions.size(); ++k)
    part.vertices.push_back(
        {mesh.positions[k] - origin, mesh.normals[k], {}, linear_color(glm::vec3(mesh.colors[k]) / 255.0F)});
  OutputFile file(path);
  write_glb(scene, file.stream());
  file.commit();
}

}  // namespace stillpoint::engine

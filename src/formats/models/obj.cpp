#include <fmt/ostream.h>

#include "formats/files/output_file.h"
#include "formats/models/mesh_files.h"

namespace stillpoint::engine {
namespace {

constexpr std::string_view obj_header = "# Stillpoint terrain: meters, in the body's frame\n";

}  // namespace

bool is_terrain_obj(std::string_view start) { return start.starts_with(obj_header); }

void write_obj(const WeldedMesh& mesh, const std::filesystem::path& path) {
  OutputFile file(path);
  file.stream() << obj_header;
  for (const Position& position : mesh.positions) {
    const glm::dvec3 point = position - Position{};
    fmt::print(file.stream(), "v {:.6f} {:.6f} {:.6f}\n", point.x, point.y, point.z);
  }
  for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
    const std::uint32_t* corner = &mesh.indices[k];
    fmt::print(file.stream(), "f {} {} {}\n", corner[0] + 1, corner[1] + 1, corner[2] + 1);
  }
  file.commit();
}

}  // namespace stillpoint::engine

// An application that draws the planet itself. Two maps stand in for its GPU, and it writes its last frame to an OBJ
// file.
//
//   streaming moon crater frame.obj

#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <thread>

#include <stillpoint/view.h>

using namespace stillpoint;

namespace {

/// Does the work of the vertex shader. A vertex that two patches share gets the same bits from both, so there are no
/// cracks.
Float3 place_vertex(const ViewFrame& frame, const PatchDraw& draw, const MeshData& mesh, std::size_t index) {
  const float toward_target = 1.0F - draw.morph[mesh.morph_slots[index]];
  Float3 result{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float from_eye =
        (mesh.high[index][axis] - frame.eye_high[axis]) + (mesh.low[index][axis] - frame.eye_low[axis]);
    const float morphed = from_eye + mesh.morph_offsets[index][axis] * toward_target;
    for (std::size_t row = 0; row < 3; ++row) result[row] += frame.rotation[3 * axis + row] * morphed;
  }
  return result;
}

void draw_all(const View& view, const ViewFrame& frame, const std::map<PatchId, MeshData>& meshes, std::ostream& file) {
  file.precision(9);
  for (const PatchDraw& draw : frame.draws) {
    const MeshData& mesh = meshes.at(draw.mesh);
    for (std::size_t index = 0; index < mesh.high.size(); ++index) {
      const Float3 vertex = place_vertex(frame, draw, mesh, index);
      file << "v " << vertex[0] << ' ' << vertex[1] << ' ' << vertex[2] << '\n';
    }
    int corner = 0;
    for (const int index : view.indices(draw.stitch)) {
      file << (corner++ % 3 == 0 ? "\nf " : " ") << index - patch_vertices * patch_vertices;
    }
    file << '\n';
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count != 4) throw Error("give a world, one of its viewpoints, and a file: streaming moon crater frame.obj");
  const World world = World::open(words[1]);
  const Motion landing = world.viewpoint(words[2]);
  const Ground ground = world.ground(landing.frame.body);
  const Quat level = ground.rotation(ground.locate(landing.position).where);

  // With culling off, the view covers the whole closed body, which shadows and reflections need.
  View view(world, {.body = landing.frame.body, .axes = {HostAxes::Layout::y_up_right_handed}, .cull = false});
  std::map<PatchId, MeshData> meshes;
  std::map<PatchId, TileData> tiles;

  constexpr int frames = 240;
  for (int number = 1; number <= frames; ++number) {
    const double above = std::pow(1e6, 1.0 - 1.0 * number / frames) - 1.0;
    const Camera camera{.position = landing.position + level * Vec3{0, 0, above},
                        .rotation = landing.rotation,
                        .width = 320,
                        .height = 180,
                        .scene = level};
    const ViewFrame& frame = view.update(camera, 1.0 / 60);
    for (const PatchId id : frame.dropped_meshes) meshes.erase(id);
    for (const PatchId id : frame.dropped_tiles) tiles.erase(id);
    for (const PatchId id : frame.added_meshes) meshes.emplace(id, view.mesh(id));
    for (const PatchId id : frame.added_tiles) tiles.emplace(id, view.tile(id));
    if (number % 40 == 0) {
      std::printf("%7.0f m: %zu patches drawn; %zu meshes and %zu tiles kept\n", above, frame.draws.size(),
                  meshes.size(), tiles.size());
    }
    if (number == frames) {
      std::ofstream file(words[3]);
      draw_all(view, frame, meshes, file);
      if (!file.flush()) throw Error(std::string("cannot write ") + words[3]);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

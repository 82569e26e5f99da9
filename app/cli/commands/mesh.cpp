#include "cli/options/camera.h"
#include "cli/options/output.h"
#include "cli/options/picture.h"
#include "formats/models/mesh_files.h"

namespace stillpoint::engine::app {
namespace {

/// A mesh, and the origin for its single-precision vertices, which is the point where precision matters most.
using MeshAndOrigin = std::pair<WeldedMesh, Position>;

struct MeshCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  OutputOptions output{parser, "FILE", ".obj or .glb"};
  Option<int> level{parser, "--level", "N", integer(INT_MIN, INT_MAX),
                    "In place of a view: the whole bintree, split N times evenly"};
  CameraOptions camera_options{*this};
  DetailOptions detail{*this};

  [[nodiscard]] MeshAndOrigin mesh_whole_body(const World& world, const LodOptions& options) const {
    for (const OptionBase* other : std::initializer_list<const OptionBase*>{
             &camera_options.viewpoint_name, &camera_options.at, &camera_options.position, &detail.triangles,
             &detail.distance_priority})
      allow_one({&level, other});
    const Ground& ground = ground_of(world);
    return {weld(ground.shape(), uniform_mesh(ground, *level, options.exaggeration)), {}};
  }

  [[nodiscard]] MeshAndOrigin mesh_view(const World& world, const LodOptions& options) const {
    const Camera camera = camera_options.resolve(world);
    const Ground& ground = world.bodies[camera.viewpoint.body].ground;
    WorldTransform transform;
    transform.center_on(ground.shape(), camera.viewpoint);
    Eye eye = transform.eye(camera.lens());
    Selection selection;
    if (options.rule == LodOptions::Rule::bintree) {
      Roam roam(ground, options);
      eye.position = lift_for_exaggeration(ground, eye.position, options.exaggeration);
      roam.update(eye);
      selection = roam.selection();
    } else {
      ThreadPool pool(thread_count());
      selection = TerrainLod(ground, pool, options).settle(eye);
    }
    if (selection.triangles == 0) throw Error("the camera sees no ground: turn it with --pitch, or add --no-cull");
    detail.note_if_coarsened(selection);
    WeldedMesh mesh = weld(ground.shape(), selection);
    const Position nearest =
        selection.bintree
            ? std::ranges::min(mesh.positions, {}, [&](const Position& at) { return glm::length(at - eye.position); })
            : selection.patches.front().box.center;
    return {std::move(mesh), nearest};
  }

  void run() const {
    const World world = source.open();
    LodOptions options = detail.resolve(level.given);
    options.for_picture = false;
    const bool as_obj = check_output("-o", output.path.file(), {".obj", ".glb"}) == 0;
    OutputGuard(output, source, world).check(output.path.file(), {"mesh", as_obj ? is_terrain_obj : is_terrain_glb});
    const auto [mesh, origin] = level ? mesh_whole_body(world, options) : mesh_view(world, options);
    as_obj ? write_obj(mesh, output.path.file()) : write_glb(mesh, origin, output.path.file());
  }
};

}  // namespace

void add_mesh_command(const Parser& program) {
  program.add_command<MeshCommand>("mesh", "Write a view's terrain as a mesh",
                                   "moon --at 10,20,500 --no-cull -o moon.glb");
}

}  // namespace stillpoint::engine::app

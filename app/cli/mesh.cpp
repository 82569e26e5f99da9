#include "cli/camera.h"
#include "cli/option_values.h"
#include "cli/outputs.h"
#include "formats/models/mesh_files.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::app {
namespace {

/// With the point where its precision matters most.
using Export = std::pair<WeldedMesh, Position>;

Export even_export(const Arguments& arguments, const World& world, const LodOptions& options) {
  for (const auto& other : {std::pair("--viewpoint", &arguments.viewpoint),
                            {"--at", &arguments.at},
                            {"--position", &arguments.position},
                            {"--triangles", &arguments.triangles},
                            {"--priority", &arguments.priority}})
    allow_one({{"--level", &arguments.level}, other});
  const Ground& ground = world.bodies[body_index(arguments, world)].ground;
  const auto level = static_cast<int>(integer("--level", arguments.level, 0, INT_MIN, INT_MAX));
  return {weld(ground.shape(), uniform_mesh(ground, level, options.exaggeration)), {}};
}

Export view_export(const Arguments& arguments, const World& world, const LodOptions& options) {
  const Camera camera = choose_camera(arguments, world);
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
    ThreadPool pool(thread_count(arguments));
    selection = TerrainLod(ground, pool, options).settle(eye);
  }
  if (selection.triangles == 0) throw Error("the camera sees no ground: turn it with --pitch, or add --no-cull");
  note_budget(arguments, selection);
  WeldedMesh mesh = weld(ground.shape(), selection);
  const Position nearest =
      selection.bintree
          ? std::ranges::min(mesh.positions, {}, [&](const Position& at) { return glm::length(at - eye.position); })
          : selection.patches.front().box.center;
  return {std::move(mesh), nearest};
}

}  // namespace

void run_mesh(const Arguments& arguments) {
  const World world = open_world(arguments);
  LodOptions options = lod_options(arguments);
  options.for_picture = false;
  const bool as_obj = check_output("-o", arguments.output, {".obj", ".glb"}) == 0;
  OutputGuard(arguments, world).check(arguments.output, {"mesh", as_obj ? is_terrain_obj : is_terrain_glb});
  const auto [mesh, origin] = (arguments.level ? even_export : view_export)(arguments, world, options);
  as_obj ? write_obj(mesh, arguments.output) : write_glb(mesh, origin, arguments.output);
}

}  // namespace stillpoint::engine::app

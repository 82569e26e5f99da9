#include "assets/mesh_files.h"
#include "camera.h"
#include "option_values.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::app {

void run_mesh(const Arguments& arguments) {
  const World world = open_world(arguments);
  const Camera camera = choose_camera(arguments, world);
  const Body& body = world.bodies[camera.viewpoint.body];
  LodOptions options = lod_options(arguments);
  options.for_picture = false;
  const bool as_obj = check_output("-o", arguments.output, {".obj", ".glb"}) == 0;

  ThreadPool pool(thread_count(arguments));
  WorldTransform transform;
  transform.center_on(body.ground.shape(), camera.viewpoint);
  const Selection selection = TerrainLod(body.ground, pool, options).settle(transform.eye(camera.lens()));
  if (selection.patches.empty()) throw Error("the camera sees no ground: turn it with --pitch, or add --no-cull");
  note_budget(arguments, selection);
  const WeldedMesh mesh = weld(body.ground.shape(), selection);
  if (as_obj) {
    write_obj(mesh, arguments.output);
  } else {
    write_glb(mesh, selection.patches.front().box.center, arguments.output);
  }
}

}  // namespace stillpoint::engine::app

#include <iostream>

#include <fmt/format.h>

#include "cli/option_values.h"
#include "cli/studio.h"
#include "stillpoint/error.h"
#include "viewer/viewer.h"
#include "world/file/world_file.h"

#ifdef STILLPOINT_NET
#include "cli/net/network.h"
#include "viewer/online.h"
#endif

namespace stillpoint::engine::app {

void run_view(const Arguments& given) {
  Arguments arguments = given;
  if (arguments.connect && !arguments.world.empty())
    throw Error("the server has the world: give WORLD or --connect, not both");
  if (!arguments.connect && (arguments.token_file || arguments.name || arguments.ca_file))
    throw Error("--token-file, --name and --ca-file go with --connect");
  if (casts_rays(arguments)) throw Error("the ray caster is too slow for a window: use it with render or tour");
  if (arguments.world.empty()) arguments.world = "system";
  viewer::Session::Start start;
#ifdef STILLPOINT_NET
  if (arguments.connect) start = viewer::join(client_options(arguments));
#endif
  if (!start.party) start.world = open_world(arguments);
  start.file = start.party || is_preset_name(arguments.world) ? "" : arguments.world;
  start.encoding = world_encoding(arguments);
  start.lod = lod_options(arguments);
  start.threads = thread_count(arguments);
  const Camera camera = choose_camera(arguments, start.world);
  if (!start.party) start.viewpoint = camera.viewpoint;
  if (start.party && (arguments.viewpoint || arguments.at || arguments.position)) start.destination = camera.viewpoint;
  start.viewpoint.fov = camera.viewpoint.fov;

  viewer::Options options{.render = render_options(arguments), .screenshots = arguments.screenshots.value_or("")};
  if (arguments.size) options.size = camera.size;
  if (arguments.samples) options.samples = options.render.samples;
  std::error_code ignored;
  if (arguments.screenshots && !std::filesystem::is_directory(options.screenshots, ignored))
    throw Error(fmt::format("--screenshots is '{}': give a folder that exists", *arguments.screenshots));
  viewer::run(std::move(start), options, std::cout);
}

}  // namespace stillpoint::engine::app

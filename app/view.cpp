#include <iostream>

#include <fmt/core.h>

#include "option_values.h"
#include "stillpoint/error.h"
#include "studio.h"
#include "viewer/viewer.h"
#include "world/world_file.h"

namespace stillpoint::engine::app {

void run_view(const Arguments& given) {
  Arguments arguments = given;
  if (arguments.world.empty()) arguments.world = "system";
  viewer::Session::Start start;
  start.world = open_world(arguments);
  start.file = names_preset(arguments.world) ? "" : arguments.world;
  start.lod = lod_options(arguments);
  start.threads = thread_count(arguments);
  const Camera camera = choose_camera(arguments, start.world);
  start.viewpoint = camera.viewpoint;

  viewer::Options options{
      .size = camera.size, .render = render_options(arguments), .screenshots = arguments.screenshots.value_or("")};
  if (arguments.samples) options.samples = options.render.samples;
  std::error_code ignored;
  if (arguments.screenshots && !std::filesystem::is_directory(options.screenshots, ignored))
    throw Error(fmt::format("--screenshots is '{}': give a folder that exists", *arguments.screenshots));
  viewer::run(std::move(start), options, std::cout);
}

}  // namespace stillpoint::engine::app

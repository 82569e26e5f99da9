#include <iostream>

#include "cli/option_values.h"
#include "cli/point_file.h"
#include "stillpoint/error.h"
#include "world/query/height_table.h"

namespace stillpoint::engine::app {

void run_height(const Arguments& arguments) {
  allow_one({{"--at", &arguments.at}, {"--points", &arguments.points}});
  const World world = open_world(arguments);
  const Ground& ground = world.bodies[body_index(arguments, world)].ground;
  if (arguments.at) {
    const std::vector<double> at = numbers("--at", *arguments.at, "LAT,LON");
    std::cout << height_text(ground.height(ground.shape().site({at[0], at[1]}))) << '\n';
    return;
  }
  if (!arguments.points) throw Error("give a place with --at LAT,LON, or a list of them with --points FILE");
  PointFile file(arguments, *arguments.points, ground.shape());
  ThreadPool pool(thread_count(arguments));
  write_height_table(ground, file.list, pool, std::cout);
}

}  // namespace stillpoint::engine::app

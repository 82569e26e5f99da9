#include <iostream>

#include "cli/options/point_file.h"
#include "world/query/height_table.h"

namespace stillpoint::engine::app {
namespace {

struct HeightCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  Option<Coordinates> at{parser, "--at", "LAT,LON", lat_lon, "One place; on a plane, meters east and north"};
  Text points{parser, "--points", "FILE", "A CSV file with latitude and longitude columns; - for standard input"};
  Flag water{parser, "--water",
             "Add the water's level, which is empty where it is dry, and its flow to the east and north"};

  void run() const {
    allow_one({&at, &points});
    const World world = source.open(points.given);
    const Ground& ground = ground_of(world);
    if (at) {
      const Site site = ground.shape().site(*at);
      std::cout << (water ? water_text(ground.shape(), *at, ground.water(site)) : height_text(ground.height(site)))
                << '\n';
      return;
    }
    if (!points) throw Error("give a place with --at LAT,LON, or a list of them with --points FILE");
    PointFile file(*this, *points, ground.shape());
    ThreadPool pool(thread_count());
    (water ? write_water_table : write_height_table)(ground, file.list, pool, std::cout);
  }
};

}  // namespace

void add_height_command(const Parser& program) {
  program.add_command<HeightCommand>("height", "Print the ground's height above the datum",
                                     "earthlike --at -33.9,151.2");
}

}  // namespace stillpoint::engine::app

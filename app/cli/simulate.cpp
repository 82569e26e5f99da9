#include <iostream>

#include "cli/option_values.h"
#include "cli/progress.h"
#include "stillpoint/error.h"
#include "world/physics/simulation.h"
#include "world/physics/track_table.h"

namespace stillpoint::engine::app {

void run_simulate(const Arguments& arguments) {
  if (!arguments.seconds) throw Error("give the time to simulate, as in --seconds 10");
  constexpr double longest = 1e6;
  const auto rate = static_cast<int>(integer("--rate", arguments.rate, Simulation::default_rate, 10, 10000));
  const double seconds = number("--seconds", arguments.seconds, 0.0, 0.0, longest);
  const double every = std::max(number("--every", arguments.every, longest, 1e-6, 1e300) * rate, 1.0);
  World world = open_world(arguments);
  if (world.objects.all().empty())
    note(arguments, "the world has no objects: add an [[object]] with a mass to its file");

  Simulation simulation(world, rate);
  const std::int64_t steps = std::llround(seconds * rate);
  Progress progress(arguments, static_cast<std::size_t>(steps));
  std::cout << track_header;
  std::int64_t printed = 0;
  for (std::int64_t step = 0; step <= steps && std::cout; ++step) {
    if (step > 0) {
      simulation.step();
      progress.advance();
    }
    if (step < steps && static_cast<double>(step) + 0.5 <= static_cast<double>(printed) * every) continue;
    write_tracks(world, std::cout);
    ++printed;
  }
}

}  // namespace stillpoint::engine::app

#include <iostream>

#include "cli/progress.h"
#include "world/physics/simulation.h"
#include "world/physics/track_table.h"

namespace stillpoint::engine::app {
namespace {

struct SimulateCommand : Command {
  using Command::Command;

  static constexpr double max_duration = 1e6;
  WorldOptions source{*this};
  Option<double> seconds{parser, "--seconds", "S", number(0.0, 0.0, max_duration), "How long to run it for (required)"};
  Option<double> every{parser, "--every", "S", number(max_duration, 1e-6),
                       "How often to print (default: at the start and the end)"};
  Option<int> step_rate{parser, "--rate", "N", integer(10, 10000), "Steps per second (default: 60)"};

  void run() const {
    if (!seconds) throw Error("give the time to simulate, as in --seconds 10");
    const int rate = step_rate.value_or(Simulation::default_rate);
    const double steps_per_print = std::clamp(every.value_or(max_duration) * rate, 1.0, max_duration * rate);
    World world = source.open();
    if (world.objects.all().empty()) note("the world has no objects: add an [[object]] with a mass to its file");

    Simulation simulation(world, rate);
    const std::int64_t steps = std::llround(*seconds * rate);
    Progress progress(*this, static_cast<std::size_t>(steps));
    std::cout << track_header;
    write_tracks(world, std::cout);
    for (std::int64_t step = 0, printed = 1; step < steps && std::cout; ++printed) {
      // Print at the step nearest to each multiple of --every, and at the last step.
      const std::int64_t next =
          std::min<std::int64_t>(std::llround(static_cast<double>(printed) * steps_per_print), steps);
      for (std::int64_t count = 0; step < next; step += count) {
        count = std::min<std::int64_t>(next - step, rate);
        simulation.step(count);
        progress.advance(count);
      }
      write_tracks(world, std::cout);
    }
  }
};

}  // namespace

void add_simulate_command(const Parser& program) {
  program.add_command<SimulateCommand>("simulate", "Run the physics, and print where the objects are",
                                       "home.toml --seconds 10 --every 0.5");
}

}  // namespace stillpoint::engine::app

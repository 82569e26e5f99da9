#include <algorithm>
#include <cmath>
#include <mutex>

#include "cli/option_values.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "formats/images/picture.h"
#include "formats/images/png.h"
#include "ground/mesh/relief_map.h"

namespace stillpoint::engine::app {
namespace {

constexpr std::string_view map_maker = "stillpoint map";
constexpr OutputKind map_output{"map", [](std::string_view start) { return is_png_from(start, map_maker); }};

constexpr double default_pixels = 2048.0 * 1024.0;
constexpr int task_rows = 32;

}  // namespace

void run_map(const Arguments& arguments) {
  const World world = open_world(arguments);
  const Ground& ground = world.bodies[body_index(arguments, world)].ground;
  const Region region = region_of(arguments, ground.shape());
  const glm::dvec2 meters = region.meters();
  const glm::dvec2 fitting = glm::round(meters * std::sqrt(default_pixels / (meters.x * meters.y)));
  const glm::ivec2 size = picture_size(arguments, glm::clamp(fitting, 1.0, double{Lens::max_side}));
  check_output("-o", arguments.output, {".png"});
  OutputGuard(arguments, world).check(arguments.output, map_output);

  const ReliefMap map{region, size.x, size.y};
  Progress progress(arguments, size.y);
  std::mutex progress_mutex;
  ThreadPool pool(thread_count(arguments));
  const auto draw = [&](const Rows& rows) {
    Picture band(size.x, rows.count_in(size.y));
    pool.for_each((band.height + task_rows - 1) / task_rows, [&](int task, int /*thread*/) {
      const int row = task * task_rows;
      const int count = std::min(task_rows, band.height - row);
      Sampler sampler(ground);
      map.draw_rows(sampler, rows.top + row, {&band.rgb[band.index(0, row)], band.index(0, count)});
      const std::scoped_lock lock(progress_mutex);
      progress.advance(count);
    });
    return band;
  };
  write_png(size.x, size.y, draw, arguments.output, map_maker);
}

}  // namespace stillpoint::engine::app

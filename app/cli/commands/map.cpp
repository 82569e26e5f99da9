#include <algorithm>
#include <cmath>
#include <mutex>

#include "cli/options/output.h"
#include "cli/options/region.h"
#include "cli/progress.h"
#include "formats/images/picture.h"
#include "formats/images/png.h"
#include "ground/mesh/relief_map.h"

namespace stillpoint::engine::app {
namespace {

/// This is written into the PNG, so that a later run can recognize its own output.
constexpr std::string_view map_signature = "stillpoint map";
constexpr OutputKind map_output{"map", [](std::string_view start) { return is_png_from(start, map_signature); }};

constexpr double default_pixels = 2048.0 * 1024.0;
constexpr int rows_per_task = 32;

struct MapCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  OutputOptions output{parser, "FILE.png", "The map"};
  RegionOptions region_options{parser};
  Option<glm::ivec2> size_option{parser, "--size", "WxH", picture_size(),
                                 "Pixels (default: about two million, in the region's proportions)"};

  void run() const {
    const World world = source.open();
    const Ground& ground = ground_of(world);
    const Region region = region_options.resolve(ground.shape());
    const glm::dvec2 meters = region.meters();
    const glm::dvec2 fitting = glm::round(meters * std::sqrt(default_pixels / (meters.x * meters.y)));
    const glm::ivec2 size = size_option.value_or(glm::clamp(fitting, 1.0, double{Lens::max_side}));
    check_output("-o", output.path.file(), {".png"});
    OutputGuard(output, source, world).check(output.path.file(), map_output);

    const ReliefMap map{region, size.x, size.y};
    Progress progress(*this, size.y);
    std::mutex progress_mutex;
    ThreadPool pool(thread_count());
    const auto draw = [&](const Rows& rows) {
      Picture band(size.x, rows.count_in(size.y));
      pool.for_each((band.height + rows_per_task - 1) / rows_per_task, [&](int task, int /*thread*/) {
        const int row = task * rows_per_task;
        const int count = std::min(rows_per_task, band.height - row);
        Sampler sampler(ground);
        map.draw_rows(sampler, rows.top + row, {&band.rgb[band.index(0, row)], band.index(0, count)});
        const std::scoped_lock lock(progress_mutex);
        progress.advance(count);
      });
      return band;
    };
    write_png(size.x, size.y, draw, output.path.file(), map_signature);
  }
};

}  // namespace

void add_map_command(const Parser& program) {
  program.add_command<MapCommand>("map", "Draw a shaded relief map",
                                  "earthlike --center 46.5,8 --extent 50000 -o map.png");
}

}  // namespace stillpoint::engine::app

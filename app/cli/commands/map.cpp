#include <algorithm>
#include <cmath>
#include <iostream>
#include <mutex>

#include <fmt/format.h>

#include "cli/options/output.h"
#include "cli/options/region.h"
#include "cli/progress.h"
#include "formats/images/picture.h"
#include "formats/images/png.h"
#include "ground/mesh/relief_map.h"
#include "ground/mesh/signal_map.h"
#include "ground/query/signals.h"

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
  Text signal{parser, "--signal", "NAME",
              "Show a named layer or field, or height, slope or latitude, in place of the relief"};
  Option<Range> range{parser, "--range", "LOW,HIGH", rising_pair,
                      "The signal's values for the darkest and the lightest color (default: its range on the map)"};

  void run() const {
    const World world = source.open();
    const Ground& ground = ground_of(world);
    const Region region = region_options.resolve(ground.shape());
    const glm::dvec2 meters = region.meters();
    const glm::dvec2 fitting = glm::round(meters * std::sqrt(default_pixels / (meters.x * meters.y)));
    const glm::ivec2 size = size_option.value_or(glm::clamp(fitting, 1.0, double{Lens::max_side}));
    check_output("-o", output.path.file(), {".png"});
    OutputGuard(output, source, world).check(output.path.file(), map_output);

    if (range && !signal) throw Error("--range is for a signal: add --signal NAME");

    const ReliefMap map{region, size.x, size.y};
    std::optional<SignalMap> signal_map;
    if (signal) {
      signal_map = SignalMap{region, size.x, size.y, signal_named(ground, *signal)};
      signal_map->range = range ? *range : signal_map->sampled_range(ground);
    }
    Progress progress(*this, size.y);
    std::mutex progress_mutex;
    ThreadPool pool(thread_count());
    const auto draw = [&](const Rows& rows) {
      Picture band(size.x, rows.count_in(size.y));
      pool.for_each((band.height + rows_per_task - 1) / rows_per_task, [&](int task, int /*thread*/) {
        const int row = task * rows_per_task;
        const int count = std::min(rows_per_task, band.height - row);
        Sampler sampler(ground);
        const std::span rgb(&band.rgb[band.index(0, row)], band.index(0, count));
        signal_map ? signal_map->draw_rows(ground, rows.top + row, rgb) : map.draw_rows(sampler, rows.top + row, rgb);
        const std::scoped_lock lock(progress_mutex);
        progress.advance(count);
      });
      return band;
    };
    write_png(size.x, size.y, draw, output.path.file(), map_signature);
    if (signal_map)
      std::cout << fmt::format("Dark purple is {:.4g}, and yellow is {:.4g}.\n", signal_map->range.low,
                               signal_map->range.high);
  }
};

}  // namespace

void add_map_command(const Parser& program) {
  program.add_command<MapCommand>("map", "Draw a shaded relief map, or a map of a signal",
                                  "earthlike --center 46.5,8 --extent 50000 -o map.png");
}

}  // namespace stillpoint::engine::app

#include <algorithm>
#include <cmath>
#include <mutex>

#include "assets/picture.h"
#include "assets/png.h"
#include "option_values.h"
#include "outputs.h"
#include "progress.h"
#include "terrain/relief_map.h"

namespace stillpoint::engine::app {
namespace {

constexpr std::string_view map_maker = "stillpoint map";
constexpr OutputKind map_output{"map", [](std::string_view start) { return is_png_from(start, map_maker); }};

constexpr double default_pixels = 2048.0 * 1024.0;
constexpr int band_rows = 32;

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
  Picture picture(size.x, size.y);
  const int bands = (size.y + band_rows - 1) / band_rows;
  Progress progress(arguments, bands);
  std::mutex progress_mutex;
  ThreadPool(thread_count(arguments)).for_each(bands, [&](int band, int /*thread*/) {
    const int row = band * band_rows;
    Sampler sampler(ground);
    map.draw_rows(sampler, row,
                  {&picture.rgb[picture.index(0, row)], picture.index(0, std::min(band_rows, size.y - row))});
    const std::scoped_lock lock(progress_mutex);
    progress.advance();
  });
  write_png(picture, arguments.output, map_maker);
}

}  // namespace stillpoint::engine::app

#include <chrono>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/paths.h"
#include "cli/option_values.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/studio.h"
#include "formats/files/output_file.h"
#include "formats/images/png.h"

namespace stillpoint::engine::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view render_maker = "stillpoint render";
constexpr OutputKind picture_output{"picture", [](std::string_view start) { return is_png_from(start, render_maker); }};
constexpr OutputKind depth_output{"depth picture", is_depth_pfm};

bool is_render_stats(std::string_view start) {
  const auto stats = nlohmann::ordered_json::parse(start, nullptr, false);
  return stats.contains("culled_horizon") && stats.contains("terrain_seconds") && stats.contains("device");
}

/// view.png becomes view-0000.png for the first of a list of poses.
std::filesystem::path numbered(const std::filesystem::path& path, std::optional<std::size_t> pose) {
  if (!pose) return path;
  return path.parent_path() / fmt::format("{}-{:04}{}", utf8(path.stem()), *pose, utf8(path.extension()));
}

void shoot(const Arguments& arguments, Studio& studio, const Camera& camera, std::optional<std::size_t> pose) {
  const Clock::time_point start = Clock::now();
  Clock::time_point last = start;
  const auto lap = [&] {
    return std::chrono::duration<double>(Clock::now() - std::exchange(last, Clock::now())).count();
  };

  const DrawList list = studio.compose(camera);
  const double terrain_seconds = lap();
  double render_seconds = 0.0;
  double write_seconds = 0.0;
  const auto timed = [&](const auto& draw) {
    write_seconds += lap();
    auto band = draw();
    render_seconds += lap();
    return band;
  };
  // The depth of the last band comes with its colors, which costs the ray caster nothing, and is the first to be
  // written.
  DepthPicture last_depth;
  const auto is_last = [&](const Rows& rows) { return rows.top + rows.count >= camera.size.y; };
  const auto draw_colors = [&](const Rows& rows) {
    return timed([&] { return studio.picture(list, rows, arguments.depth && is_last(rows) ? &last_depth : nullptr); });
  };
  const auto draw_depths = [&](const Rows& rows) {
    return timed([&] { return is_last(rows) ? std::move(last_depth) : studio.depth(list, rows); });
  };
  write_png(camera.size.x, camera.size.y, draw_colors, numbered(arguments.output, pose), render_maker);
  if (arguments.depth) write_pfm(camera.size.x, camera.size.y, draw_depths, numbered(*arguments.depth, pose));
  if (!arguments.stats) return;

  const nlohmann::ordered_json stats{{"triangles", list.terrain.triangles},
                                     {"patches", list.terrain.patches.size()},
                                     {"culled_horizon", list.terrain.culled_horizon},
                                     {"culled_view", list.terrain.culled_view},
                                     {"objects", list.objects},
                                     {"scattered", list.scattered},
                                     {"bodies", 1 + list.distant_bodies.size()},
                                     {"relaxed", list.terrain.relaxed},
                                     {"terrain_seconds", terrain_seconds},
                                     {"render_seconds", render_seconds},
                                     {"write_seconds", write_seconds + lap()},
                                     {"total_seconds", std::chrono::duration<double>(last - start).count()},
                                     {"device", studio.device()}};
  OutputFile file(numbered(*arguments.stats, pose));
  file.stream() << stats.dump(2) << '\n';
  file.commit();
}

}  // namespace

void run_render(const Arguments& arguments) {
  World world = open_world(arguments);
  const std::vector<Camera> cameras =
      arguments.poses ? read_poses(arguments, world) : std::vector{choose_camera(arguments, world)};
  check_output("-o", arguments.output, {".png"});
  if (arguments.depth) check_output("--depth", *arguments.depth, {".pfm"});
  if (arguments.stats) check_output("--stats", *arguments.stats, {".json"});
  OutputGuard guard(arguments, world);
  for (std::size_t index = 0; index < cameras.size(); ++index) {
    const std::optional<std::size_t> pose = arguments.poses ? std::optional(index) : std::nullopt;
    guard.check(numbered(arguments.output, pose), picture_output);
    if (arguments.depth) guard.check(numbered(*arguments.depth, pose), depth_output);
    if (arguments.stats) guard.check(numbered(*arguments.stats, pose), {"set of statistics", is_render_stats});
  }

  Studio studio(arguments, world);
  Progress progress(arguments, cameras.size());
  for (std::size_t index = 0; index < cameras.size(); ++index) {
    shoot(arguments, studio, cameras[index], arguments.poses ? std::optional(index) : std::nullopt);
    progress.advance();
  }
}

}  // namespace stillpoint::engine::app

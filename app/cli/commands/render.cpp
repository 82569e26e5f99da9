#include <chrono>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/paths.h"
#include "cli/offscreen_renderer.h"
#include "cli/options/output.h"
#include "cli/progress.h"
#include "formats/files/output_file.h"
#include "formats/images/png.h"

namespace stillpoint::engine::app {
namespace {

using Clock = std::chrono::steady_clock;

/// This is written into the PNG, so that a later run can recognize its own output.
constexpr std::string_view render_signature = "stillpoint render";
constexpr OutputKind picture_output{"picture",
                                    [](std::string_view start) { return is_png_from(start, render_signature); }};
constexpr OutputKind depth_output{"depth picture", is_depth_pfm};

bool is_render_stats(std::string_view start) {
  const auto stats = nlohmann::ordered_json::parse(start, nullptr, false);
  return stats.contains("culled_horizon") && stats.contains("terrain_seconds") && stats.contains("device");
}

struct RenderCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  OutputOptions output{parser, "FILE.png", "The picture"};
  Text depth{parser, "--depth", "FILE.pfm", "Meters along the view axis to the solid surface"};
  Text stats{parser, "--stats", "FILE.json", "Counts and times"};
  Text poses{parser, "--poses", "FILE", "A CSV file of cameras; the outputs' names are numbered"};
  OffscreenOptions options{*this};

  /// With --poses, adds the pose's number to a name: view.png becomes view-0000.png.
  [[nodiscard]] std::filesystem::path numbered(const std::filesystem::path& path, std::size_t pose) const {
    if (!poses) return path;
    return path.parent_path() / fmt::format("{}-{:04}{}", utf8(path.stem()), pose, utf8(path.extension()));
  }

  /// Writes one camera's outputs. The picture is drawn and written in bands of rows, so it is never in memory whole.
  void render(OffscreenRenderer& renderer, const Camera& camera, std::size_t pose) const {
    const Clock::time_point start = Clock::now();
    Clock::time_point last = start;
    const auto lap = [&] {
      return std::chrono::duration<double>(Clock::now() - std::exchange(last, Clock::now())).count();
    };

    const DrawList list = renderer.build_draw_list(camera);
    const double terrain_seconds = lap();
    double render_seconds = 0.0;
    double write_seconds = 0.0;
    const auto timed = [&](const auto& draw) {
      write_seconds += lap();
      auto band = draw();
      render_seconds += lap();
      return band;
    };
    // A PFM file begins with the bottom rows, which are the last band of the PNG. That band's depth is drawn together
    // with its colors, which costs the ray caster nothing.
    DepthPicture last_depth;
    const auto is_last = [&](const Rows& rows) { return rows.top + rows.count >= camera.size.y; };
    const auto draw_colors = [&](const Rows& rows) {
      return timed([&] { return renderer.picture(list, rows, depth && is_last(rows) ? &last_depth : nullptr); });
    };
    const auto draw_depths = [&](const Rows& rows) {
      return timed([&] { return is_last(rows) ? std::move(last_depth) : renderer.depth(list, rows); });
    };
    write_png(camera.size.x, camera.size.y, draw_colors, numbered(*output.path, pose), render_signature);
    if (depth) write_pfm(camera.size.x, camera.size.y, draw_depths, numbered(*depth, pose));
    if (!stats) return;

    const nlohmann::ordered_json report{{"triangles", list.terrain.triangles},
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
                                        {"device", renderer.device()}};
    OutputFile file(numbered(*stats, pose));
    file.stream() << report.dump(2) << '\n';
    file.commit();
  }

  void run() const {
    World world = source.open(poses.given);
    const std::vector<Camera> cameras =
        poses ? options.camera.read_poses(poses, world) : std::vector{options.camera.resolve(world)};
    check_output("-o", *output.path, {".png"});
    if (depth) check_output("--depth", *depth, {".pfm"});
    if (stats) check_output("--stats", *stats, {".json"});
    OutputGuard guard(output, source, world);
    if (poses) guard.add_input(*poses);
    for (std::size_t pose = 0; pose < cameras.size(); ++pose) {
      guard.check(numbered(*output.path, pose), picture_output);
      if (depth) guard.check(numbered(*depth, pose), depth_output);
      if (stats) guard.check(numbered(*stats, pose), {"set of statistics", is_render_stats});
    }

    OffscreenRenderer renderer(options, world);
    Progress progress(*this, cameras.size());
    for (std::size_t pose = 0; pose < cameras.size(); ++pose) {
      render(renderer, cameras[pose], pose);
      progress.advance();
    }
  }
};

}  // namespace

void add_render_command(const Parser& program) {
  program.add_command<RenderCommand>("render", "Render a picture; no display or GPU is needed",
                                     "earthlike --at 46.5,8,10000 --heading 90 --pitch -20 -o view.png");
}

}  // namespace stillpoint::engine::app

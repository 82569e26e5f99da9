#include "graphics/scene/tour.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/paths.h"
#include "cli/offscreen_renderer.h"
#include "cli/options/output.h"
#include "cli/progress.h"
#include "formats/files/output_file.h"
#include "formats/images/png.h"
#include "graphics/scene/default_sun.h"

namespace stillpoint::engine::app {
namespace {

/// The contact sheet, which shows all the frames side by side, is at most this many pixels wide.
constexpr double max_sheet_side = 1920.0;

/// This is written into each PNG, so that a later run can recognize its own outputs.
constexpr std::string_view tour_signature = "stillpoint tour";
constexpr OutputKind tour_output{"picture", [](std::string_view start) { return is_png_from(start, tour_signature); }};

std::filesystem::path frame_path(const std::filesystem::path& folder, int index) {
  return folder / path_from_utf8(fmt::format("frame-{:04}.png", index));
}

std::string altitude_text(double meters) {
  return meters < 999.5 ? fmt::format("{:.0f} m", meters) : fmt::format("{:.0f} km", meters / 1000.0);
}

struct TourCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  OutputOptions output{parser, "DIR", "The folder for the pictures and sheet.png"};
  Option<int> frame_count{parser, "--frames", "N", integer(1, 10000), "How many pictures (default: 9)"};
  OffscreenOptions options{*this};

  void run() const {
    World world = source.open();
    Camera camera = options.camera.resolve(world);
    const Body& body = world.bodies[camera.viewpoint.body];
    const int frames = frame_count.value_or(9);
    const std::vector<TourStop> stops = plan_tour(body, camera.viewpoint, frames);
    OffscreenRenderer renderer(options, world);

    const std::filesystem::path folder(output.path.file());
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw_error("cannot make the folder '{}': {}; choose another", *output.path, error.message());
    OutputFile::check(folder / "sheet.png");
    OutputGuard guard(output, source, world);
    guard.check(folder / "sheet.png", tour_output);
    for (int index = 0; index < frames; ++index) guard.check(frame_path(folder, index), tour_output);

    const auto columns = static_cast<int>(std::ceil(std::sqrt(frames)));
    const double shrink = std::min(1.0, max_sheet_side / columns / std::max(camera.size.x, camera.size.y));
    const glm::ivec2 thumbnail = glm::max(glm::ivec2(glm::dvec2(camera.size) * shrink), 1);
    Picture sheet(thumbnail.x * columns, thumbnail.y * ((frames + columns - 1) / columns));
    const std::optional<glm::dvec3> landing_sun = camera.sun;
    Progress progress(*this, frames);
    for (int index = 0; index < frames; ++index) {
      camera.viewpoint = stops[index].viewpoint;
      camera.sun = landing_sun;
      if (!options.camera.sun && landing_sun && index + 1 < frames) {
        camera.sun = sun_from_orbit(body.ground.shape(), *landing_sun, camera.viewpoint.place.position);
      }
      const DrawList list = renderer.build_draw_list(camera);
      const auto draw = [&](const Rows& rows) {
        Picture band = renderer.draw(list, {.color = true}, rows).color;
        paste_downsampled(band, rows, camera.size.y, sheet, index % columns * thumbnail.x,
                          index / columns * thumbnail.y, thumbnail.x, thumbnail.y);
        return band;
      };
      const std::filesystem::path path = frame_path(folder, index);
      write_png(camera.size.x, camera.size.y, draw, path, tour_signature);
      note(fmt::format("{}  {}", utf8(path), altitude_text(stops[index].altitude)));
      progress.advance();
    }
    // A video encoder would take an earlier tour's surplus frames as the end of this one.
    for (int index = frames; is_earlier_output(frame_path(folder, index), tour_output); ++index)
      std::filesystem::remove(frame_path(folder, index), error);
    write_png(sheet, folder / "sheet.png", tour_signature);
    note(utf8(folder / "sheet.png"));
  }
};

}  // namespace

void add_tour_command(const Parser& program) {
  program.add_command<TourCommand>("tour", "Fly from orbit down to the camera, and keep pictures", "moon -o moon-tour");
}

}  // namespace stillpoint::engine::app

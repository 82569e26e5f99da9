#include "graphics/scene/tour.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/paths.h"
#include "cli/option_values.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/studio.h"
#include "formats/files/output_file.h"
#include "formats/images/png.h"
#include "graphics/sky/default_sun.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::app {
namespace {

constexpr int max_frames = 10000;
constexpr double max_sheet_side = 1920.0;

constexpr std::string_view tour_maker = "stillpoint tour";
constexpr OutputKind tour_output{"picture", [](std::string_view start) { return is_png_from(start, tour_maker); }};

std::filesystem::path frame_path(const std::filesystem::path& folder, int index) {
  return folder / fmt::format("frame-{:04}.png", index);
}

std::string altitude_text(double meters) {
  return meters < 999.5 ? fmt::format("{:.0f} m", meters) : fmt::format("{:.0f} km", meters / 1000.0);
}

}  // namespace

void run_tour(const Arguments& arguments) {
  World world = open_world(arguments);
  Camera camera = choose_camera(arguments, world);
  const Body& body = world.bodies[camera.viewpoint.body];
  const auto frames = static_cast<int>(integer("--frames", arguments.frames, 9, 1, max_frames));
  const std::vector<TourStop> stops = plan_tour(body, camera.viewpoint, frames);
  Studio studio(arguments, world);

  const std::filesystem::path folder(arguments.output);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw Error(fmt::format("cannot make the folder '{}': {}; choose another", arguments.output, error.message()));
  OutputFile::check(folder / "sheet.png");
  OutputGuard guard(arguments, world);
  guard.check(folder / "sheet.png", tour_output);
  for (int index = 0; index < frames; ++index) guard.check(frame_path(folder, index), tour_output);

  const auto columns = static_cast<int>(std::ceil(std::sqrt(frames)));
  const double shrink = std::min(1.0, max_sheet_side / columns / std::max(camera.size.x, camera.size.y));
  const glm::ivec2 cell = glm::max(glm::ivec2(glm::dvec2(camera.size) * shrink), 1);
  Picture sheet(cell.x * columns, cell.y * ((frames + columns - 1) / columns));
  const std::optional<glm::dvec3> landing_sun = camera.sun;
  Progress progress(arguments, frames);
  for (int index = 0; index < frames; ++index) {
    camera.viewpoint = stops[index].viewpoint;
    camera.sun = landing_sun;
    if (!arguments.sun && landing_sun && index + 1 < frames) {
      camera.sun = sun_from_orbit(body.ground.shape(), *landing_sun, camera.viewpoint.place.position);
    }
    const DrawList list = studio.compose(camera);
    const auto draw = [&](const Rows& rows) {
      Picture band = studio.picture(list, rows);
      paste_shrunk(band, rows, camera.size.y, sheet, index % columns * cell.x, index / columns * cell.y, cell.x,
                   cell.y);
      return band;
    };
    const std::filesystem::path path = frame_path(folder, index);
    write_png(camera.size.x, camera.size.y, draw, path, tour_maker);
    note(arguments, fmt::format("{}  {}", utf8(path), altitude_text(stops[index].altitude)));
    progress.advance();
  }
  // A video encoder would take an earlier tour's surplus frames as the end of this one.
  for (int index = frames; is_earlier_output(frame_path(folder, index), tour_output); ++index)
    std::filesystem::remove(frame_path(folder, index), error);
  write_png(sheet, folder / "sheet.png", tour_maker);
  note(arguments, utf8(folder / "sheet.png"));
}

}  // namespace stillpoint::engine::app

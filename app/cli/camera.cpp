#include "cli/camera.h"

#include <fmt/format.h>

#include "cli/option_values.h"
#include "cli/point_file.h"
#include "cli/progress.h"
#include "graphics/scene/framing.h"
#include "graphics/sky/default_sun.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::app {
namespace {

constexpr std::size_t max_poses = 1000000;
constexpr double min_clearance = 0.02;
/// Above this a level camera would see little or nothing of the body.
constexpr double level_ceiling = 20000.0;

Viewpoint viewpoint_at(const World& world, std::size_t body, const Place& place) {
  const Shape& shape = world.bodies[body].ground.shape();
  const double height = shape.locate(place.position).height;
  return {
      .body = body, .place = place, .attitude = {.pitch = height > level_ceiling ? framing_pitch(shape, height) : 0.0}};
}

Viewpoint starting_viewpoint(const Arguments& arguments, const World& world) {
  const std::size_t index = body_index(arguments, world);
  const Body& body = world.bodies[index];
  if (arguments.above && !arguments.at) throw Error("--above is for the altitude in --at: add that, or leave it out");
  if (arguments.at) {
    const std::vector<double> at = numbers("--at", *arguments.at, "LAT,LON,ALT");
    return viewpoint_at(world, index, body.place({at[0], at[1]}, at[2], altitude_reference(arguments)));
  }
  if (arguments.position) {
    const std::vector<double> at = numbers("--position", *arguments.position, "X,Y,Z");
    return viewpoint_at(world, index, body.place(Position{} + glm::dvec3(at[0], at[1], at[2])));
  }
  if (!arguments.viewpoint) return default_viewpoint(world, index);
  const Viewpoint& viewpoint = world.find_viewpoint(*arguments.viewpoint);
  if (arguments.body && viewpoint.body != index) {
    throw Error(fmt::format("the viewpoint '{}' is not on '{}': leave out --body", viewpoint.name, body.name));
  }
  return viewpoint;
}

void apply_options(const Arguments& arguments, Viewpoint& viewpoint) {
  allow_one({{"--viewpoint", &arguments.viewpoint},
             {"--at", &arguments.at},
             {"--position", &arguments.position},
             {"--poses", &arguments.poses}});
  allow_one({{"--time", &arguments.time}, {"--sun", &arguments.sun}});
  Attitude& attitude = viewpoint.attitude;
  attitude = {number("--heading", arguments.heading, attitude.heading),
              number("--pitch", arguments.pitch, attitude.pitch), number("--roll", arguments.roll, attitude.roll)};
  viewpoint.fov = number("--fov", arguments.fov, viewpoint.fov, min_fov, max_fov);
  if (arguments.time) viewpoint.time = world_time(number("--time", arguments.time, 0.0));
  if (!arguments.sun) return;
  viewpoint.time.reset();
  const std::vector<double> sun = numbers("--sun", *arguments.sun, "AZIMUTH,ELEVATION");
  if (std::abs(sun[1]) > 90.0) throw Error(fmt::format("the elevation in --sun is {}: give -90 to 90", sun[1]));
  viewpoint.sun = {sun[0], sun[1]};
}

Camera camera_at(const Arguments& arguments, const World& world, const Viewpoint& viewpoint) {
  const Body& body = world.bodies[viewpoint.body];
  const Location eye = body.ground.shape().locate(viewpoint.place.position);
  if (body.altitude(viewpoint.place.position) < min_clearance &&
      eye.height - body.ground.height(eye.site) < min_clearance) {
    note(arguments, "the camera is on or under the ground, which cannot be seen from there: raise it");
  }
  return {viewpoint, picture_size(arguments),
          viewpoint.time ? std::nullopt : std::optional(viewpoint_sun(body.ground.shape(), viewpoint))};
}

}  // namespace

Above altitude_reference(const Arguments& arguments) {
  return static_cast<Above>(choice("--above", arguments.above, above_names));
}

Viewpoint choose_viewpoint(const Arguments& arguments, const World& world) {
  Viewpoint viewpoint = starting_viewpoint(arguments, world);
  apply_options(arguments, viewpoint);
  return viewpoint;
}

Camera choose_camera(const Arguments& arguments, const World& world) {
  return camera_at(arguments, world, choose_viewpoint(arguments, world));
}

std::vector<Camera> read_poses(const Arguments& arguments, const World& world) {
  const std::size_t index = body_index(arguments, world);
  const Body& body = world.bodies[index];
  PointFile file(arguments, arguments.poses.value_or("-"), body.ground.shape(), ",alt");
  PointList& list = file.list;
  const PointList::Column altitude = list.altitude_column();
  const std::array columns{list.find_column({"heading", "yaw", "azimuth"}, Quantity::angle),
                           list.find_column({"pitch"}, Quantity::angle), list.find_column({"roll"}, Quantity::angle),
                           list.find_column({"fov"}, Quantity::angle)};
  const auto time_column = list.find_column({"time"}, Quantity::time);

  std::vector<Camera> cameras;
  const Above above = altitude_reference(arguments);
  while (list.next()) {
    if (cameras.size() == max_poses) list.fail("one pose too many: the limit is 1,000,000");
    Viewpoint viewpoint = viewpoint_at(world, index, body.place(list.coordinates(), list.altitude(altitude), above));
    apply_options(arguments, viewpoint);
    const std::array targets{&viewpoint.attitude.heading, &viewpoint.attitude.pitch, &viewpoint.attitude.roll,
                             &viewpoint.fov};
    for (std::size_t k = 0; k < columns.size(); ++k) *targets[k] = list.number(columns[k]).value_or(*targets[k]);
    if (viewpoint.fov < min_fov || viewpoint.fov > max_fov)
      list.fail(fmt::format("give a 'fov' from {} to {}", min_fov, max_fov));
    Camera& camera = cameras.emplace_back(camera_at(arguments, world, viewpoint));
    if (arguments.sun) continue;
    if (const std::optional<double> time = list.number(time_column)) {
      if (std::abs(*time) > max_seconds) list.fail(fmt::format("give a 'time' within {} s", max_seconds));
      camera.viewpoint.time = world_time(*time);
      camera.sun.reset();
    }
  }
  if (cameras.empty()) list.fail("the file has no poses: add a row under the header");
  return cameras;
}

void note_budget(const Arguments& arguments, const Selection& selection) {
  if (selection.relaxed == 1.0) return;
  note(arguments, "to fit the memory budget, the terrain is coarser than asked: raise --memory for more");
}

}  // namespace stillpoint::engine::app

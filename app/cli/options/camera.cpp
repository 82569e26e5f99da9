#include "cli/options/camera.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "cli/options/point_file.h"
#include "graphics/scene/framing.h"
#include "graphics/sky/default_sun.h"

namespace stillpoint::engine::app {
namespace {

constexpr std::size_t max_poses = 1000000;
/// A camera that is less than this many meters above the ground gets a note.
constexpr double min_clearance = 0.02;
/// Above this height in meters, a level camera would see little or nothing of the body.
constexpr double level_ceiling = 20000.0;

Viewpoint viewpoint_at(const World& world, std::size_t body, const Place& place) {
  const Shape& shape = world.bodies[body].ground.shape();
  const double height = shape.locate(place.position).height;
  return {
      .body = body, .place = place, .attitude = {.pitch = height > level_ceiling ? framing_pitch(shape, height) : 0.0}};
}

Viewpoint starting_viewpoint(const CameraOptions& options, const World& world) {
  const std::size_t index = options.command.body_index(world);
  const Body& body = world.bodies[index];
  if (options.above && !options.at) throw Error("--above is for the altitude in --at: add that, or leave it out");
  if (const auto& at = options.at)
    return viewpoint_at(world, index, body.place({at->x, at->y}, at->z, options.altitude_reference()));
  if (options.position) return viewpoint_at(world, index, body.place(Position{} + *options.position));
  if (!options.viewpoint_name) return default_viewpoint(world, index);
  const Viewpoint& viewpoint = world.find_viewpoint(*options.viewpoint_name);
  if (options.command.body_name && viewpoint.body != index)
    throw_error("the viewpoint '{}' is not on '{}': leave out --body", viewpoint.name, body.name);
  return viewpoint;
}

/// Overrides a viewpoint's attitude, field of view and lighting with the options that were given.
Viewpoint with_overrides(const CameraOptions& options, Viewpoint viewpoint) {
  allow_one({&options.time, &options.sun});
  Attitude& attitude = viewpoint.attitude;
  attitude = {angle_or(options.heading, attitude.heading), angle_or(options.pitch, attitude.pitch),
              angle_or(options.roll, attitude.roll)};
  viewpoint.fov = angle_or(options.fov, viewpoint.fov, min_fov, max_fov);
  if (options.time) viewpoint.time = world_time(*options.time);
  if (options.sun) {
    viewpoint.time.reset();
    viewpoint.sun = {options.sun->x, options.sun->y};
  }
  return viewpoint;
}

Camera camera_at(const CameraOptions& options, const World& world, const Viewpoint& viewpoint) {
  const Body& body = world.bodies[viewpoint.body];
  const Location eye = body.ground.shape().locate(viewpoint.place.position);
  if (body.altitude(viewpoint.place.position) < min_clearance &&
      eye.height - body.ground.height(eye.site) < min_clearance)
    options.command.note("the camera is on or under the ground, which cannot be seen from there: raise it");
  return {viewpoint, options.size.value_or({1280, 720}),
          viewpoint.time ? std::nullopt : std::optional(viewpoint_sun(body.ground.shape(), viewpoint))};
}

}  // namespace

glm::dvec2 sun_angles(const OptionBase& option) {
  const glm::dvec2 angles = numbers(option);
  if (std::abs(angles.y) > 90.0) throw_error("the elevation in --sun is {}: give -90 to 90", angles.y);
  return angles;
}

Viewpoint CameraOptions::resolve_viewpoint(const World& world) const {
  allow_one({&viewpoint_name, &at, &position});
  return with_overrides(*this, starting_viewpoint(*this, world));
}

Camera CameraOptions::resolve(const World& world) const { return camera_at(*this, world, resolve_viewpoint(world)); }

std::vector<Camera> CameraOptions::read_poses(const Text& poses, const World& world) const {
  allow_one_place(poses);
  const std::size_t index = command.body_index(world);
  const Body& body = world.bodies[index];
  PointFile file(command, *poses, body.ground.shape(), &above);
  PointList& list = file.list;
  const PointList::Column altitude = list.altitude_column();
  const std::array columns{list.find_column({"heading", "yaw", "azimuth"}, Quantity::angle),
                           list.find_column({"pitch"}, Quantity::angle), list.find_column({"roll"}, Quantity::angle),
                           list.find_column({"fov"}, Quantity::angle)};
  const auto time_column = list.find_column({"time"}, Quantity::time);

  std::vector<Camera> cameras;
  while (list.next()) {
    if (cameras.size() == max_poses) list.fail("one pose too many: the limit is 1,000,000");
    const Place place = body.place(list.coordinates(), list.altitude(altitude), altitude_reference());
    Viewpoint viewpoint = with_overrides(*this, viewpoint_at(world, index, place));
    const std::array targets{&viewpoint.attitude.heading, &viewpoint.attitude.pitch, &viewpoint.attitude.roll,
                             &viewpoint.fov};
    for (std::size_t k = 0; k < columns.size(); ++k) *targets[k] = list.number(columns[k]).value_or(*targets[k]);
    if (viewpoint.fov < min_fov || viewpoint.fov > max_fov)
      list.fail(fmt::format("give a 'fov' from {} to {}", min_fov, max_fov));
    Camera& camera = cameras.emplace_back(camera_at(*this, world, viewpoint));
    if (sun) continue;
    if (const std::optional<double> seconds = list.number(time_column)) {
      if (std::abs(*seconds) > max_seconds) list.fail(fmt::format("give a 'time' within {} s", max_seconds));
      camera.viewpoint.time = world_time(*seconds);
      camera.sun.reset();
    }
  }
  if (cameras.empty()) list.fail("the file has no poses: add a row under the header");
  return cameras;
}

}  // namespace stillpoint::engine::app

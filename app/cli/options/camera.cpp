#include "cli/options/camera.h"

#include "base/errors.h"
#include "graphics/scene/default_sun.h"
#include "graphics/scene/framing.h"
#include "world/query/pinhole.h"

namespace stillpoint::engine::app {
namespace {

/// A camera that is less than this many meters above the ground gets a note.
constexpr double min_clearance = 0.02;
/// Above this height in meters, a level camera would see little or nothing of the body.
constexpr double level_ceiling = 20000.0;

Viewpoint default_viewpoint_at(const World& world, std::size_t body, const Place& place) {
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
    return default_viewpoint_at(world, index, body.place({at->x, at->y}, at->z, options.altitude_reference()));
  if (options.position) return default_viewpoint_at(world, index, body.place(Position{} + *options.position));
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

}  // namespace

Lens Camera::lens() const {
  return calibration ? PinholeModel(*calibration).covering_lens() : Lens{viewpoint.fov, size.x, size.y};
}

SensorPose Camera::pose(const World& world) const {
  const Shape& shape = world.bodies[viewpoint.body].ground.shape();
  return {viewpoint.place.position - Position{},
          glm::quat_cast(shape.body_from_local(viewpoint.place.where) * local_from_object(viewpoint.attitude))};
}

Viewpoint viewpoint_at(const CameraOptions& options, const World& world, std::size_t body, const Place& place) {
  return with_overrides(options, default_viewpoint_at(world, body, place));
}

bool is_buried(const World& world, const Viewpoint& viewpoint) {
  const Body& body = world.bodies[viewpoint.body];
  const Location eye = body.ground.shape().locate(viewpoint.place.position);
  return body.altitude(viewpoint.place.position) < min_clearance &&
         eye.height - body.ground.height(eye.site) < min_clearance;
}

Camera camera_at(const CameraOptions& options, const World& world, const Viewpoint& viewpoint) {
  const Body& body = world.bodies[viewpoint.body];
  return {viewpoint, options.size.value_or({1280, 720}),
          viewpoint.time ? std::nullopt : std::optional(viewpoint_sun(body.ground.shape(), viewpoint))};
}

glm::dvec2 sun_angles(const OptionBase& option) {
  const glm::dvec2 angles = numbers(option);
  if (std::abs(angles.y) > 90.0) throw_error("the elevation in --sun is {}: give -90 to 90", angles.y);
  return angles;
}

Viewpoint CameraOptions::resolve_viewpoint(const World& world) const {
  allow_one({&viewpoint_name, &at, &position});
  return with_overrides(*this, starting_viewpoint(*this, world));
}

Camera CameraOptions::resolve(const World& world) const {
  const Viewpoint viewpoint = resolve_viewpoint(world);
  if (is_buried(world, viewpoint))
    command.note("the camera is on or under the ground, which cannot be seen from there: raise it");
  return camera_at(*this, world, viewpoint);
}

}  // namespace stillpoint::engine::app

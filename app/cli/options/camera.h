#pragma once

#include "cli/options/command.h"
#include "graphics/scene/display.h"
#include "stillpoint/sensors.h"
#include "world/query/site_frame.h"

namespace stillpoint::engine::app {

/// All that is needed to take one picture of a world.
struct Camera {
  Viewpoint viewpoint;
  glm::ivec2 size{0};
  /// The direction to the sun in the body's frame. If it is empty, the viewpoint's time places the sun.
  std::optional<glm::dvec3> sun;
  std::optional<Pinhole> calibration{};  ///< If this is set, it replaces the viewpoint's field of view.

  [[nodiscard]] Lens lens() const;
  /// Returns the pose of an object with the viewpoint's attitude, in the body's frame.
  [[nodiscard]] SensorPose pose(const World& world) const;
};

/// Parses AZIMUTH,ELEVATION in degrees.
glm::dvec2 sun_angles(const OptionBase& option);

/// The options that place and aim a camera. The methods throw `Error` for options that contradict each other.
struct CameraOptions {
  /// Throws if more than one of --viewpoint, --at, --position and `other` was given.
  void allow_one_place(const OptionBase& other) const { allow_one({&viewpoint_name, &at, &position, &other}); }
  [[nodiscard]] Above altitude_reference() const { return above.value_or(Above::surface); }
  [[nodiscard]] Viewpoint resolve_viewpoint(const World& world) const;
  [[nodiscard]] Camera resolve(const World& world) const;

  const Command& command;
  Parser parser = command.parser.under("Camera");
  Text viewpoint_name{parser, "--viewpoint", "NAME",
                      "One of the world's viewpoints (default: the body's first, or a scenic one)"};
  Option<glm::dvec3> at{parser, "--at", "LAT,LON,ALT", numbers,
                        "Degrees, and meters above the surface; on a plane, meters east and north"};
  Option<glm::dvec3> position{parser, "--position", "X,Y,Z", numbers, "Meters in the body's frame"};
  Option<Above> above{parser, "--above", "WHAT", choice<Above>(above_names),
                      "What ALT is above: surface (default), ground, sea or datum"};
  // The defaults of these four, which their error messages quote, come from the viewpoint. So `angle_or` parses them
  // once the viewpoint is known.
  Text heading{parser, "--heading", "DEGREES", "Clockwise from north"};
  Text pitch{parser, "--pitch", "DEGREES",
             "0 is level, -90 straight down (default: level; from 20 km up, at the body)"};
  Text roll{parser, "--roll", "DEGREES", "Right side down"};
  Text fov{parser, "--fov", "DEGREES", "Vertical field of view (default: 60)"};
  Option<glm::ivec2> size{parser, "--size", "WxH", picture_size(), "Pixels (default: 1280x720)"};
  Option<double> time{parser, "--time", "SECONDS", number(0.0), "World time, which places the sun and the bodies"};
  Option<glm::dvec2> sun{
      parser, "--sun", "AZIMUTH,ELEVATION", sun_angles,
      "Degrees: a compass azimuth, and an elevation above the horizon at the camera's location (default: daylight)"};
};

/// Returns a level viewpoint at a place or, from high up, one that looks at the body. The options override its angles.
Viewpoint viewpoint_at(const CameraOptions& options, const World& world, std::size_t body, const Place& place);
/// Returns the camera of a viewpoint, with its size and its sun.
Camera camera_at(const CameraOptions& options, const World& world, const Viewpoint& viewpoint);
/// Whether a viewpoint is on or under the ground.
bool is_buried(const World& world, const Viewpoint& viewpoint);

/// Returns the value of one of the camera's angle options, or `fallback` if it was not given.
inline double angle_or(const Text& option, double fallback, double low = -1e300, double high = 1e300) {
  return option ? number(fallback, low, high)(option) : fallback;
}

}  // namespace stillpoint::engine::app

#pragma once

#include "graphics/scene/camera_controller.h"

namespace stillpoint::engine::viewer {

/// Returns whether a vehicle has inputs for pitch and roll, which then take the arrow keys and the left stick.
bool can_fly(const Object& vehicle);

/// Turns the user's input into a vehicle's. A key is all or nothing, so it eases the steering in, and lets it go less
/// far at speed. Engines have a lever, which stays where it is put.
class Pilot {
 public:
  /// Starts from the input that a vehicle already has.
  explicit Pilot(const Control& control = {}) : control_(control) {}

  Control steer(const World& world, const Object& vehicle, const CameraInput& input, double seconds);

  /// Whether the attitude control keeps the engines pointed against the vehicle's motion, as a landing needs.
  bool holds_retrograde = false;

 private:
  Control control_;
};

/// Returns a vehicle's motion set back on its wheels, at rest, a little above the surface. It must be in a spinning
/// frame.
Motion righted(const World& world, const Object& vehicle);

}  // namespace stillpoint::engine::viewer

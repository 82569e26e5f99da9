#pragma once

#include "graphics/scene/world_transform.h"
#include "world/scene/world.h"

namespace stillpoint::engine {

/// Follows a vehicle from behind and above. It stays level with the horizon whatever the vehicle does, and comes closer
/// where the ground is in the way.
class ChaseCamera {
 public:
  /// Swings the camera around the vehicle by degrees to the right and upward, and moves it closer by notches of the
  /// mouse wheel.
  void adjust(const glm::dvec2& look, double zoom);
  /// Places the eye for a frame of `seconds`. `motion` is the vehicle's motion as it is drawn.
  void follow(const World& world, const Object& vehicle, const Motion& motion, double seconds,
              WorldTransform& transform);

 private:
  std::optional<Frame> frame_;  ///< The frame of the two vectors below.
  glm::dvec3 heading_{0.0};
  glm::dvec3 smooth_velocity_{0.0};
  glm::dvec2 look_{0.0};
  double idle_seconds_ = 0.0;  ///< Since the user last swung it.
  double zoom_ = 1.0;
};

}  // namespace stillpoint::engine

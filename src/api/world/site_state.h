#pragma once

#include "api/world/state.h"
#include "stillpoint/site.h"
#include "world/query/site_frame.h"

namespace stillpoint {

/// The data behind a public `Site`. It is not nested in that class, because the libraries would then export it.
struct detail::SiteState {
  static const std::shared_ptr<const SiteState>& of(const Site& handle) { return handle.state_; }

  std::shared_ptr<WorldState> world;
  int body = 0;
  engine::SiteFrame frame;

  [[nodiscard]] engine::Frame body_frame() const { return {body, true}; }
  /// Returns the body's present ground.
  [[nodiscard]] std::shared_ptr<const GroundState> ground() const {
    return GroundState::of(world->snapshot()->grounds[body]);
  }
  /// Checks a point of the site, and converts it to the body's frame.
  [[nodiscard]] glm::dvec3 point_in_body(const Vec3& point) const;
  /// Returns a pose in the body's frame, after its carrier has moved on for `seconds`. Hold the world's read lock.
  [[nodiscard]] engine::SensorPose pose_in_body(const Pose& pose, double seconds = 0.0) const;
};
using detail::SiteState;

}  // namespace stillpoint

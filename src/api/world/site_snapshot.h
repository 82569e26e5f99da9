#pragma once

#include "api/world/site_state.h"
#include "world/site/site_ground.h"

namespace stillpoint {

/// A site's world at one moment. It needs no lock, so a long export does not hold up the physics.
class SiteSnapshot {
 public:
  explicit SiteSnapshot(const SiteState& site) : site_(site) {
    const auto lock = site.world->read();
    bodies_ = site.world->snapshot();
    time_ = site.world->world.time;
  }

  [[nodiscard]] engine::Ephemeris ephemeris() const { return {bodies_->bodies, time_}; }
  [[nodiscard]] engine::SiteGround ground() const {
    return {bodies_->bodies[site_.body].ground, static_cast<std::size_t>(site_.body), site_.frame,
            site_.world->workers};
  }
  /// Does the same, but throws `Pending` if a client lacks edits within a distance of a place.
  [[nodiscard]] engine::SiteGround ground_around(const EastNorth& center, double radius) const {
    const GroundState& state = *GroundState::of(bodies_->grounds[site_.body]);
    if (state.edit_check && radius >= 0.0) {
      const auto [middle, reach] =
          ground().disc_around(center, std::min(radius, 3.0 * state.body.ground.shape().radius()));
      state.require_edits({&middle, 1}, reach);
    }
    return ground();
  }

 private:
  const SiteState& site_;
  std::shared_ptr<const WorldState::Snapshot> bodies_;
  engine::WorldTime time_{};
};

}  // namespace stillpoint

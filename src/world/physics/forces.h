#pragma once

#include "world/physics/rigid_body.h"

// What pushes a dynamic object, apart from gravity and contacts. All of these act over one step of `seconds`.
namespace stillpoint::engine::physics {

/// The air and the water around a rigid body.
struct Fluids {
  Fluids(const Ephemeris& ephemeris, const RigidBody& rigid_body);

  /// Returns how far under water a point is that is `offset` from the rigid body's position. It is negative above it.
  [[nodiscard]] double depth_at(const glm::dvec3& offset) const { return depth - glm::dot(offset, up); }

  double air_density = 0.0;
  double water_density = 0.0;
  double depth = -HUGE_VAL;  ///< Of the rigid body's position.
  glm::dvec3 up{0.0};
  glm::dvec3 current{0.0};
};

/// Samples the water under each pushable rigid body that has moved since it was last sampled.
void sample_water(std::span<const Body> bodies, std::span<RigidBody* const> rigid_bodies);

/// Adds the forces of a vehicle's engines, wings and attitude control to `force` and `torque`, and burns fuel.
void apply_vehicle_forces(const Ephemeris& ephemeris, RigidBody& rigid_body, const Fluids& fluids, double seconds);

/// Changes the velocities by buoyancy and drag, and sets `submerged`. Call it after `integrate_velocity`. Both are
/// implicit, so they are stable however light the object is.
void apply_fluids(const Ephemeris& ephemeris, RigidBody& rigid_body, const Fluids& fluids, double seconds);

}  // namespace stillpoint::engine::physics

#pragma once

#include "world/physics/rigid_body.h"

namespace stillpoint::engine::physics {

/// Returns the contact points of two rigid bodies that are within `speculative_margin` of each other.
///
/// If they are farther apart, it sweeps the first by `travel`, its displacement relative to the second, and returns a
/// swept contact for the impact, if there is one. That lets the solver stop them at any closing speed. Advancing both
/// only to the time of impact would lose the rest of their step, which in orbit is a hundred meters.
std::vector<ContactPoint> find_contacts(const RigidBody& first, const RigidBody& second, const glm::dvec3& travel);

}  // namespace stillpoint::engine::physics

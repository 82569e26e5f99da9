#pragma once

#include "world/physics/rigid_body.h"

namespace stillpoint::engine::physics {

/// The contacts of two actors that are within `skin` of each other. For two that are not, the contact that the
/// first's `travel` past the second would bring about, which lets the solver stop one at the other however fast they
/// close. Moving them only as far as that would cost both the rest of the step, which in orbit is a hundred meters.
std::vector<Contact> pair_contacts(const RigidBody& first, const RigidBody& second, const glm::dvec3& travel);

}  // namespace stillpoint::engine::physics

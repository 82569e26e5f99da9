#pragma once

#include "world/physics/rigid_body.h"

namespace stillpoint::engine::physics {

/// Returns the factor that the ground's material puts on the friction of a rigid body that touches it. That is 1 for
/// the built-in materials. The surface is sampled again once the rigid body has moved a little.
inline double ground_friction_factor(const Ground& ground, RigidBody& rigid_body) {
  constexpr double sample_distance = 0.25;
  const std::shared_ptr<const Materials>& materials = ground.definition().materials;
  if (materials == standard_materials()) return 1.0;
  if (!rigid_body.surface_point || glm::distance(*rigid_body.surface_point, rigid_body.point()) > sample_distance) {
    rigid_body.surface_point = rigid_body.point();
    rigid_body.surface = ground.surface(ground.shape().locate(rigid_body.point()).site).type;
  }
  return (*materials)[static_cast<int>(rigid_body.surface)].friction / SurfaceMaterial::usual_friction;
}

}  // namespace stillpoint::engine::physics

#pragma once

#include "world/physics/constraints.h"

namespace stillpoint::engine::physics {

/// A group of rigid bodies that coasts as one, above the air. Its motion is a closed-form function of time.
struct Coast {
  struct Member {
    RigidBody* rigid_body;
    glm::dvec3 position;  ///< This and the rotation are on the group's axes, from its center of mass.
    glm::dquat rotation;
  };

  /// Returns the group of a rigid body: all that it is joined to, carries, or is carried by. Returns nothing unless
  /// they are all unpowered and at rest relative to each other.
  static std::optional<Coast> around(const Ephemeris& ephemeris, RigidBody& rigid_body);

  /// Returns the motion of the center of mass and of the group's axes, in the non-rotating frame of `body`.
  [[nodiscard]] Motion motion_at(WorldTime time) const;
  [[nodiscard]] glm::dvec3 point_at(WorldTime time) const;

  std::vector<Member> members;
  int body = 0;
  double attraction = 0.0;
  double radius = 0.0;  ///< Around the center of mass, it contains all members.
  WorldTime epoch{};
  Motion start;         ///< At the epoch.
  WorldTime updated{};  ///< The time for which the members' objects have their motion.

  // The group turns as a symmetric top: steadily about its angular momentum, and steadily about its own axis of
  // symmetry. That is exact if two of its moments of inertia are equal, or if it spins about a principal axis.
  glm::dvec3 precession{0.0};  ///< On the inertial axes.
  glm::dvec3 own_spin{0.0};    ///< On the group's axes.

  std::array<glm::dvec3, 2> chord{};  ///< Its points at the ends of the time that `Rails` has planned.
  double sag = 0.0;                   ///< The farthest that its path is from that chord.
};

}  // namespace stillpoint::engine::physics

#pragma once

#include <algorithm>

#include "world/physics/rigid_body.h"

// What the solver works on: contacts, wheels on a surface, and joints. Each is between the roots of two rigid bodies,
// and its arms run from their centers of mass.
namespace stillpoint::engine::physics {

/// A point at which two shapes touch, or may touch during this step.
struct ContactPoint {
  glm::dvec3 arm{0.0};
  glm::dvec3 other_arm{0.0};
  glm::dvec3 normal{0.0};   ///< It points toward the first rigid body.
  double separation = 0.0;  ///< The distance along the normal, negative for penetration.
  glm::dvec3 place{0.0};    ///< Where the shapes will meet, relative to the first root's present position.
  /// Whether it acts through a center of mass and without friction, to stop a shape that is too fast for its corners.
  bool swept = false;
  double time_of_impact = 0.0;  ///< As a fraction of the step.
  double approach_speed = 0.0;  ///< The closing speed along the normal as the shapes meet.
  double impulse = 0.0;         ///< The accumulated impulse along the normal.
  glm::dvec3 friction_impulse{0.0};
};

/// Keeps the deepest contact, and then those that differ most in place or normal from the ones kept, up to `limit`. It
/// drops any that is within a small share of `size` from a kept one.
void reduce_contacts(std::vector<ContactPoint>& contacts, std::size_t limit, double size);

/// The contact points between two shapes, or between one shape and the ground.
struct ContactManifold {
  RigidBody* first = nullptr;   ///< It is always pushable.
  RigidBody* second = nullptr;  ///< It is null for the ground, a rock or a plant.
  ObjectId first_id;            ///< The ids of the shapes' own objects, which may be attachments.
  ObjectId second_id;
  double friction = 0.0;
  double restitution = 0.0;
  double rolling_lever = 0.0;  ///< The lever arm at which the load resists rolling.
  std::vector<ContactPoint> contacts;
  /// The impulse needed to stop the approach. The solver may apply a part of it only in the next step.
  double total_impulse = 0.0;
};

/// Returns a manifold with no points, and with the combined material of two rigid bodies. A null `second` stands for
/// the ground if `scatter` is empty.
ContactManifold make_manifold(RigidBody& first, RigidBody* second, const ObjectId& scatter = {});

/// A wheel that touches a surface.
struct WheelContact {
  RigidBody* first = nullptr;   ///< The vehicle.
  RigidBody* second = nullptr;  ///< It is null for the ground, a rock or a plant.
  ObjectId second_id;
  std::size_t wheel = 0;
  glm::dvec3 arm{0.0};
  glm::dvec3 other_arm{0.0};
  glm::dvec3 normal{0.0};
  glm::dvec3 forward{0.0};   ///< The direction in which it rolls, which is across the normal.
  double compression = 0.0;  ///< Of the spring, in meters. It is negative if the wheel is about to land.
  double clearance = 0.0;    ///< The distance along the normal until the bump stop.
  double stiffness = 0.0;
  double damping = 0.0;
  double max_damping_force = 0.0;
  double friction = 0.0;
  double resistance = 0.0;  ///< The force of the brake and of rolling, as a share of the load.
  double drive = 0.0;       ///< The force of the drive, forward.
};

/// A joint whose two objects both exist.
struct JointLink {
  RigidBody* first = nullptr;  ///< These two may be attachments.
  RigidBody* second = nullptr;
  std::uint64_t number = 0;
  std::array<double, 12> impulses{};  ///< Those of the solver's rows in the last step.
  double force = 0.0;
  double torque = 0.0;

  [[nodiscard]] Joint& joint() const { return *std::ranges::find(second->object->joints, number, &Joint::number); }
};

/// The constraints that connect a set of pushable rigid bodies of one depth. Any other rigid body in them is treated as
/// immovable, and may appear in several islands.
struct Island {
  int depth = 0;
  std::vector<ContactManifold*> manifolds;
  std::vector<WheelContact*> wheels;
  std::vector<JointLink*> joints;

  [[nodiscard]] bool moves(const RigidBody* rigid_body) const {
    return rigid_body != nullptr && rigid_body->is_pushable() && rigid_body->depth == depth;
  }
};

}  // namespace stillpoint::engine::physics

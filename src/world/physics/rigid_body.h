#pragma once

#include <vector>

#include "ground/scatter/scatter_search.h"
#include "stillpoint/object.h"
#include "world/scene/object.h"

namespace stillpoint::engine::physics {

/// Shapes closer than this many meters get a speculative contact: the solver lets them close the distance, but no more.
inline constexpr double speculative_margin = 0.02;
/// The greatest error of a ground collider's triangles, in meters. `ground_tolerance` lowers it for very small shapes.
inline constexpr double collider_tolerance = 0.01;

struct ScatterCollider;

/// An object together with the state that the simulation keeps for it. It points to the object, and must not outlive
/// it. All vectors are on the axes of the object's frame, unless stated otherwise.
struct RigidBody {
  explicit RigidBody(Object& own);

  Object* object;
  RoundedBox solid;
  double inverse_mass = 0.0;  ///< It is zero if the object is not pushable.
  glm::dvec3 inertia{0.0};    ///< The principal moments, on its own axes. Zero unless it is dynamic.

  glm::dvec3 remainder{0.0};  ///< The part of the position that is too fine for the integer `Position`.
  bool awake = false;
  double sleep_time = 0.0;  ///< How long it has been at rest, in seconds.
  Position sleep_position;  ///< The pose that it has stayed close to during `sleep_time`.
  glm::dquat sleep_rotation = no_rotation;

  /// The pose at which a kinematic object is to stop.
  struct KinematicTarget {
    Position position;
    glm::dquat rotation;
    double seconds;  ///< The time left. It is negative once the object has arrived.
  };
  std::optional<KinematicTarget> target;
  double clear_distance = 0.0;  ///< How far `Simulation::guide` may move it before looking again for objects to push.

  /// A sphere that is known to contain no ground. Ground queries are skipped while the rigid body stays inside it.
  terrain::Area ground_free_sphere;
  std::optional<glm::dvec2> beyond_rim;  ///< Its horizontal position, while that is beyond the rim of a plane.

  /// The colliders of all rocks and plants within `scatter_region`. A negative radius marks the region as invalid.
  std::vector<std::shared_ptr<ScatterCollider>> scatter_colliders;
  Probe scatter_region{.radius = -1.0};

  // The state of the character controller.
  Footing ground_state = Footing::none;
  ObjectId support;                  ///< The object that it stands on. It is empty on the ground and in the air.
  glm::dvec3 support_velocity{0.0};  ///< The velocity of the surface that it last stood on.

  // The values below are set anew in each step.
  glm::dvec3 start_velocity{0.0};
  glm::dvec3 acceleration{0.0};
  glm::dvec3 flight_correction{0.0};    ///< The Runge-Kutta displacement minus the final velocity times the step.
  glm::dvec3 predicted_travel{0.0};     ///< The value of `travel` before the contact solver ran.
  glm::dvec3 travel{0.0};               ///< The displacement in this step.
  glm::dvec3 position_correction{0.0};  ///< The split impulse's depenetration, which adds no velocity.
  glm::dvec3 rotation_correction{0.0};  ///< The same for the orientation, as a rotation vector.
  bool on_ground = false;
  bool in_active_island = false;  ///< Whether it is in an island that cannot sleep yet.
  bool supported = false;         ///< Whether its island touches the ground or an object that is not pushable.
  bool can_sleep = false;         ///< Whether its island is supported and wholly at rest.
  int island = 0;                 ///< Its index in the union-find forest that builds the islands.
  int solver_index = -1;          ///< Its index among the solver's Bullet bodies, or -1 outside `Solver::solve`.

  [[nodiscard]] const ObjectId& id() const { return object->id; }
  [[nodiscard]] Frame frame() const { return object->frame; }
  [[nodiscard]] Motion& motion() const { return object->motion; }
  /// Returns the object's own z axis.
  [[nodiscard]] glm::dvec3 up() const { return motion().rotation * glm::dvec3(0.0, 0.0, 1.0); }
  [[nodiscard]] bool is_pushable() const { return object->is_pushable(); }
  /// Tests the motion type that the simulation uses, which for a ghost is kinematic.
  [[nodiscard]] bool is(Mobility mobility) const {
    return (object->network.ghost ? Mobility::kinematic : object->mobility) == mobility;
  }
  /// Returns the position in meters from the frame's origin.
  [[nodiscard]] glm::dvec3 point() const { return (motion().position - Position{}) + remainder; }
  [[nodiscard]] bool stays_clear_of_ground(const glm::dvec3& offset) const {
    return glm::distance(point(), ground_free_sphere.center) + glm::length(offset) + solid.outer_radius() +
               3 * speculative_margin <
           ground_free_sphere.radius;
  }
  /// Returns the vector from this center to the other's. Its precision does not depend on the distance from the origin.
  [[nodiscard]] glm::dvec3 offset_to(const RigidBody& other) const;

  [[nodiscard]] glm::dvec3 velocity_at(const glm::dvec3& arm) const {
    return motion().velocity + glm::cross(motion().spin, arm);
  }
  /// Returns the change of angular velocity that an angular impulse causes.
  [[nodiscard]] glm::dvec3 apply_inverse_inertia(const glm::dvec3& angular_impulse) const;
  /// `arm` runs from the center to the point at which the impulse acts.
  void apply_impulse(const glm::dvec3& impulse, const glm::dvec3& arm) const;
};

/// One convex part of a rock or a plant, as a fixed object that belongs to no world. A part has the same id each time
/// that it is created, so its contacts persist.
struct ScatterCollider {
  explicit ScatterCollider(Object own) : object(std::move(own)) {}
  ScatterCollider(const ScatterCollider&) = delete;
  ScatterCollider& operator=(const ScatterCollider&) = delete;

  Object object;
  RigidBody rigid_body{object};
};

/// A point at which two shapes touch, or may touch during this step.
struct ContactPoint {
  glm::dvec3 arm{0.0};          ///< From the center of the first rigid body to the point.
  glm::dvec3 other_arm{0.0};    ///< From the center of the second rigid body to the point.
  glm::dvec3 normal{0.0};       ///< It points toward the first rigid body.
  double separation = 0.0;      ///< The distance along the normal, negative for penetration.
  bool swept = false;           ///< Whether it is a continuous collision contact, reached later in the step.
  double time_of_impact = 0.0;  ///< As a fraction of the step.
  double approach_speed = 0.0;  ///< The closing speed along the normal at the start of the step.
  double impulse = 0.0;         ///< The accumulated impulse along the normal.
};

/// The contact points between two rigid bodies, or between one rigid body and the ground.
struct ContactManifold {
  RigidBody* first = nullptr;   ///< It is always pushable.
  RigidBody* second = nullptr;  ///< It is null for the ground.
  std::vector<ContactPoint> contacts;
  /// The impulse needed to stop the approach. The solver may apply a part of it only in the next step.
  double total_impulse = 0.0;
};

}  // namespace stillpoint::engine::physics

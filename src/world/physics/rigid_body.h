#pragma once

#include <vector>

#include "ground/scatter/scatter_search.h"
#include "world/scene/object.h"

namespace stillpoint::engine::physics {

/// Shapes closer than this many meters get a speculative contact: the solver lets them close the distance, but no more.
inline constexpr double speculative_margin = 0.02;

struct Coast;
struct JointLink;

/// One convex part of a rock or a plant. It has the same id each time that it is created, so its contacts persist.
struct ScatterCollider {
  ObjectId id;
  Convex piece;  ///< In meters from the frame's origin.
};

/// An object together with the state that the simulation keeps for it. It points to the object, and must not outlive
/// it. All vectors are on the axes of the object's frame, unless stated otherwise.
struct RigidBody {  // NOLINT(clang-analyzer-optin.performance.Padding): the fields are grouped by topic.
  explicit RigidBody(Object& own);
  RigidBody(const RigidBody&) = delete;
  RigidBody& operator=(const RigidBody&) = delete;

  /// Derives the mass properties, `reach` and `core`, and sizes `tires`. Call it after the object's shape, mass or
  /// mobility has changed.
  void measure();

  Object* object;
  double inverse_mass = 0.0;  ///< It is zero if the object is not pushable.
  glm::dvec3 center{0.0};     ///< The center of mass, on its own axes.
  glm::dvec3 inertia{0.0};    ///< The principal moments. They are zero unless it is dynamic.
  glm::dquat own_from_principal = no_rotation;
  double volume = 0.0;
  double reach = 0.0;  ///< The object's bounding radius.
  Convex core;         ///< The thickest piece of its shape, on its own axes.

  glm::dvec3 remainder{0.0};  ///< The part of the position that is too fine for the integer `Position`.
  bool awake = false;
  double sleep_time = 0.0;  ///< How long it has been at rest, in seconds.
  Position sleep_position;  ///< The pose that it has stayed close to during `sleep_time`.
  glm::dquat sleep_rotation = no_rotation;
  Coast* coast = nullptr;  ///< The group with which it is on rails. It is then not awake.
  double free_time = 0.0;  ///< How long it has been in free flight since it last tried to go on rails.

  RigidBody* parent = nullptr;
  std::vector<RigidBody*> children;
  RigidBody* root = this;  ///< The rigid body that forces on this one act on. It is another only for an attachment.
  int depth = 0;           ///< The number of passengers among it and its ancestors.
  std::vector<JointLink*> joints;

  /// The pose at which a kinematic object is to stop.
  struct KinematicTarget {
    Position position;
    glm::dquat rotation;
    double seconds;  ///< The time left. It is negative once the object has arrived.
  };
  std::optional<KinematicTarget> target;
  double clear_distance = 0.0;  ///< How far `Simulation::guide` may move it before looking again for objects to push.

  /// What `BroadPhase` keeps for a rigid body that is not fixed.
  struct Proxy {
    Frame frame;
    Position anchor;
    double slack = -1.0;  ///< How far it may move from the anchor. It is negative if there is no proxy.
    double radius = 0.0;
    bool stale = false;  ///< Whether the two values below must be found again.
    bool alone = false;  ///< Whether no other proxy overlaps this one.
    std::vector<RigidBody*> fixed;
  } proxy;

  /// A sphere that is known to contain no ground. Ground queries are skipped while the rigid body stays inside it.
  terrain::Area ground_free_sphere;
  std::optional<glm::dvec2> beyond_rim;  ///< Its horizontal position, while that is beyond the rim of a plane.

  /// The colliders of all rocks and plants within `scatter_region`. A negative radius marks the region as invalid.
  std::vector<ScatterCollider> scatter_colliders;
  Probe scatter_region{.radius = -1.0};

  Water water;
  std::optional<glm::dvec3> water_point;  ///< Where `water` was sampled.
  double submerged = 0.0;                 ///< The share of its volume that is under water.

  // The state of the character controller.
  Footing ground_state = Footing::none;
  ObjectId support;                  ///< The object that it stands on. It is empty on the ground and in the air.
  glm::dvec3 support_velocity{0.0};  ///< The velocity of the surface that it last stood on.
  terrain::Area gentle_area;         ///< A sphere in which the ground is known not to block it.

  /// The material of the ground under it, which is sampled only in a world that has materials of its own.
  SurfaceType surface = SurfaceType::rock;
  std::optional<glm::dvec3> surface_point;  ///< Where that was sampled.

  /// What each wheel keeps from step to step.
  struct Tire {
    std::array<double, 4> impulses{};
    glm::dvec2 surface{1.0, 0.015};  ///< The grip and the rolling resistance of the ground. The defaults are rock's.
    std::optional<glm::dvec3> surface_point;  ///< Where `surface` was sampled.
  };
  std::vector<Tire> tires;

  // These act in the next step alone.
  glm::dvec3 force{0.0};
  glm::dvec3 torque{0.0};
  /// The linear and the angular impulse that a deferred object has been given, the second about its position.
  std::pair<glm::dvec3, glm::dvec3> deferred_impulse{glm::dvec3(0.0), glm::dvec3(0.0)};

  // The values below are set anew in each step.
  bool low = false;   ///< Whether it is near enough to its body to meet the ground.
  Location location;  ///< This and the datum's normal are valid for a pushable one in a spinning frame.
  glm::dvec3 zenith{0.0};
  std::vector<RigidBody*> nearby;  ///< The rigid bodies that it may touch. They are valid only during the step.
  glm::dvec3 acceleration{0.0};
  glm::dvec3 flight_correction{0.0};    ///< The Runge-Kutta displacement minus the final velocity times the step.
  glm::dvec3 predicted_travel{0.0};     ///< The value of `travel` before the solver ran.
  glm::dvec3 travel{0.0};               ///< The displacement of the center of mass in this step.
  glm::dvec3 position_correction{0.0};  ///< The split impulse's depenetration, which adds no velocity.
  glm::dvec3 rotation_correction{0.0};  ///< The same for the orientation, as a rotation vector.
  glm::dvec3 moved{0.0};                ///< How far its position moved in the step, and how far it turned.
  glm::dquat turned = no_rotation;
  double cost = 0.0;  ///< The seconds that were spent on it, if the simulation has a clock.
  bool on_ground = false;
  bool searched = false;        ///< Whether it has looked for its contacts with everything that is near it.
  std::size_t order = 0;        ///< Its index among the awake rigid bodies.
  std::size_t awake_count = 0;  ///< How many of those had been predicted when it looked.
  bool supported = false;       ///< Whether its island rests on something, hangs from it, or floats.
  bool can_sleep = false;       ///< Whether its island is supported and wholly at rest.
  int island = 0;               ///< Its index in the union-find forest that builds the islands.
  int solver_index = -1;        ///< Its index among the solver's Bullet bodies, or -1 outside `Solver::solve`.

  [[nodiscard]] const ObjectId& id() const { return object->id; }
  [[nodiscard]] Frame frame() const { return object->frame; }
  [[nodiscard]] Motion& motion() const { return object->motion; }
  /// Returns the object's own z axis.
  [[nodiscard]] glm::dvec3 up() const { return motion().rotation * glm::dvec3(0.0, 0.0, 1.0); }
  [[nodiscard]] bool is_pushable() const { return inverse_mass > 0.0; }
  [[nodiscard]] bool is_attached() const { return root != this; }
  [[nodiscard]] bool is_passenger() const { return parent != nullptr && !is_attached(); }
  /// Returns whether it is inside another object, and so out of the air and the water.
  [[nodiscard]] bool is_sheltered() const { return parent != nullptr && parent->object->interior; }
  /// Returns whether contacts with it move something.
  [[nodiscard]] bool responds() const { return root->is_pushable() && !object->filter.trigger; }
  /// Tests the motion type that the simulation uses, which is kinematic for what is simulated elsewhere.
  [[nodiscard]] bool is(Mobility mobility) const {
    return (object->network.is_simulated_elsewhere() ? Mobility::kinematic : object->mobility) == mobility;
  }
  [[nodiscard]] bool collides_with(const RigidBody& other) const;
  /// Returns the position in meters from the frame's origin.
  [[nodiscard]] glm::dvec3 point() const { return (motion().position - Position{}) + remainder; }
  /// These return the vectors from its position to its center of mass, and to the center of its core.
  [[nodiscard]] glm::dvec3 center_offset() const { return motion().rotation * center; }
  [[nodiscard]] glm::dvec3 core_offset() const { return motion().rotation * core.center; }
  [[nodiscard]] bool stays_clear_of_ground(const glm::dvec3& offset) const {
    return glm::distance(point(), ground_free_sphere.center) + glm::length(offset) + reach + 3 * speculative_margin <
           ground_free_sphere.radius;
  }
  /// Returns the vector from this position to the other's. Its precision does not depend on the distance from the
  /// origin.
  [[nodiscard]] glm::dvec3 offset_to(const RigidBody& other) const {
    return (other.motion().position - motion().position) + (other.remainder - remainder);
  }
  /// Returns the vector from its root's center of mass to a point that is `offset` from its own position.
  [[nodiscard]] glm::dvec3 arm_to(const glm::dvec3& offset) const {
    return (is_attached() ? root->offset_to(*this) + offset : offset) - root->center_offset();
  }
  /// Discards what it has cached about the ground around it.
  void forget_surroundings();
  /// Returns how far from it those surroundings extend.
  [[nodiscard]] double known_distance() const;

  // In these functions, `arm` runs from the center of mass.
  [[nodiscard]] glm::dvec3 velocity_at(const glm::dvec3& arm) const {
    return motion().velocity + glm::cross(motion().spin, arm);
  }
  /// Returns the change of angular velocity that an angular impulse causes.
  [[nodiscard]] glm::dvec3 apply_inverse_inertia(const glm::dvec3& angular_impulse) const;
  /// Returns the speed that a unit impulse along a unit direction gives to the point where it acts.
  [[nodiscard]] double inverse_mass_at(const glm::dvec3& arm, const glm::dvec3& direction) const;
  void apply_impulse(const glm::dvec3& impulse, const glm::dvec3& arm) const;
};

/// Returns the principal moments of an inertia tensor, and the rotation from its principal axes to its own.
std::pair<glm::dvec3, glm::dquat> principal_axes(const glm::dmat3& inertia);

/// Shortens a vector to at most `limit`. Returns zero for a vector that is not finite.
inline glm::dvec3 clamp_length(const glm::dvec3& vector, double limit) {
  const double length = glm::length(vector);
  // The result is slightly short, because a value rounded past the limit could be saved but not loaded again.
  return length <= limit ? vector : length < HUGE_VAL ? vector * (limit / length * (1.0 - 1e-12)) : glm::dvec3(0.0);
}

}  // namespace stillpoint::engine::physics

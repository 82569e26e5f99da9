#pragma once

#include "world/physics/physics_state.h"

namespace stillpoint::engine {

/// Simulates a world's objects in fixed steps, independently of any camera. It is not thread-safe, and must not outlive
/// the world. While it exists, objects must be added, removed and moved only through it. A function that is given
/// invalid input throws an `Error` and changes nothing.
class Simulation {
 public:
  static constexpr int default_rate = 60;
  static constexpr double max_advance = 3600.0;

  /// `rate` is in steps per second.
  explicit Simulation(World& world, int rate = default_rate);

  ObjectId add(Object object);
  void remove(const ObjectId& id);
  /// Teleports an object, ignoring whatever lies between.
  void place(const ObjectId& id, Frame frame, Motion motion);
  /// Makes a kinematic object arrive at a pose in `seconds` and stop there, pushing objects out of its way.
  void move_to(const ObjectId& id, const Position& position, const glm::dquat& rotation, double seconds);
  /// Updates an object whose motion comes from outside, such as the network. Near a pushable object, a kinematic one
  /// moves as by `move_to`. Otherwise the object is teleported, and a kinematic one costs nothing in a step.
  void guide(const ObjectId& id, Frame frame, const Motion& motion, double seconds);
  /// Hands the simulation of an object over to another server, or takes it back. The object must not be fixed.
  void set_ghost(const ObjectId& id, bool ghost);

  void set_control(const ObjectId& id, const Control& control);
  void set_thrust(const ObjectId& id, const Thrust& thrust);
  /// `arm` runs from the object's center to the point at which `impulse` acts.
  void apply_impulse(const ObjectId& id, const glm::dvec3& impulse, const glm::dvec3& arm,
                     const glm::dvec3& angular_impulse);

  /// Takes as many steps as fit in `seconds` plus the time left over from earlier calls, and returns their number.
  int advance(double seconds);
  void step();
  /// Sets the clock, which moves the bodies. Objects keep their motion relative to their frames.
  void set_time(WorldTime time);
  /// Returns the contact events of the last call of `advance` or `step`.
  [[nodiscard]] const std::vector<ContactEvent>& events() const { return state_.contact_cache.events; }

  [[nodiscard]] bool is_asleep(const ObjectId& id) const;
  [[nodiscard]] Footing ground_state(const ObjectId& id) const;
  /// Returns where `move_to` has sent an object that has not yet stopped there.
  [[nodiscard]] std::optional<physics::RigidBody::KinematicTarget> target_of(const ObjectId& id) const;
  [[nodiscard]] std::size_t collider_tiles() const;

 private:
  /// Returns an object's rigid body. Throws unless its motion type is one of `allowed`, which `needed` puts in words.
  physics::RigidBody& rigid_body_of_type(const ObjectId& id, std::initializer_list<Mobility> allowed,
                                         std::string_view needed);
  /// Wakes a rigid body that is new or was teleported, stands it upright if it is a walker, and lifts it out of the
  /// ground.
  void activate(physics::RigidBody& rigid_body);
  void drop_rigid_body(const ObjectId& id);
  void wake_around(const Object& object);
  void take_step();

  physics::PhysicsState state_;
  int rate_;
  WorldTime start_;
  std::int64_t steps_ = 0;
  double pending_steps_ = 0.0;  ///< The fraction of a step that `advance` has not yet simulated.
};

}  // namespace stillpoint::engine

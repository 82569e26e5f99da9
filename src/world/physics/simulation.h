#pragma once

#include "world/physics/physics_state.h"

namespace stillpoint::engine {

/// Moves a world's objects in fixed steps. It has no camera, serves one thread at a time, and must not outlive the
/// world. While it lives, objects are added, removed and moved through it alone. Bad input throws, and changes nothing.
class Simulation {
 public:
  static constexpr int default_rate = 60;
  static constexpr double max_advance = 3600.0;

  /// `rate` is in steps a second.
  explicit Simulation(World& world, int rate = default_rate);

  ObjectId add(Object object);
  void remove(const ObjectId& id);
  /// At once, through whatever is between.
  void place(const ObjectId& id, Frame frame, Motion motion);
  /// Has a kinematic object arrive in `seconds` and stop, pushing what is in its way.
  void move_to(const ObjectId& id, const Position& position, const glm::dquat& rotation, double seconds);
  /// For an object that is moved from elsewhere, step after step. Near something that yields, a kinematic one goes as
  /// by `move_to`. Otherwise it is there at once, and the steps cost nothing for it.
  void guide(const ObjectId& id, Frame frame, const Motion& motion, double seconds);
  /// Of an object that is not fixed: leaves it to another server, or takes it up.
  void set_ghost(const ObjectId& id, bool ghost);

  void set_control(const ObjectId& id, const Control& control);
  void set_thrust(const ObjectId& id, const Thrust& thrust);
  /// `arm` is from its center.
  void apply_impulse(const ObjectId& id, const glm::dvec3& impulse, const glm::dvec3& arm,
                     const glm::dvec3& angular_impulse);

  /// Takes the steps that fit in `seconds` and what earlier calls left over, and gives their number.
  int advance(double seconds);
  void step();
  /// Moves the clock, and with it the bodies. Objects stay as they are in their frames.
  void set_time(WorldTime time);
  /// Of the last call of `advance` or `step`.
  [[nodiscard]] const std::vector<ContactEvent>& events() const { return stage_.log.events; }

  [[nodiscard]] bool is_asleep(const ObjectId& id) const;
  [[nodiscard]] Footing footing(const ObjectId& id) const;
  [[nodiscard]] std::size_t collider_tiles() const;

 private:
  physics::RigidBody& actor_that_is(const ObjectId& id, std::initializer_list<Mobility> allowed,
                                    std::string_view needed);
  /// Of one that is new, or in a new place.
  void admit(physics::RigidBody& actor);
  void forget(const ObjectId& id);
  void wake_around(const Object& object);
  void take_step();
  [[nodiscard]] WorldTime time_after(std::int64_t steps) const;

  physics::PhysicsState stage_;
  int rate_;
  WorldTime start_;
  std::int64_t steps_ = 0;
  double owed_steps_ = 0.0;
};

}  // namespace stillpoint::engine

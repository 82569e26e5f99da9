#pragma once

#include "world/physics/physics_state.h"

namespace stillpoint::engine {

/// Simulates a world's objects in fixed steps, independently of any camera. It is not thread-safe, and must not outlive
/// the world. While it exists, objects must be added, removed and moved only through it. A function that is given
/// invalid input throws an `Error` and changes nothing.
class Simulation {
 public:
  static constexpr int default_rate = 60;
  static constexpr double max_advance = 86400.0;

  /// `rate` is in steps per second.
  explicit Simulation(World& world, int rate = default_rate);

  ObjectId add(Object object);
  /// Removes one object. The objects that refer to it keep its id, and are linked again if it comes back.
  void remove(const ObjectId& id);
  /// Removes an object for good, with its attachments and its joints. Its passengers lose their parent.
  void destroy(const ObjectId& id);
  /// Gives an object a new description, with the same id and pose. Its points keep their velocities. If its
  /// position is now another point of it, `shift` is what that adds to coordinates on its axes, and its children and
  /// its joints stay in place.
  void change(Object object, const glm::dvec3& shift = glm::dvec3(0.0));
  /// Teleports an object, ignoring whatever lies between. If that would tear a joint, the joined objects go along.
  void place(const ObjectId& id, Frame frame, Motion motion);
  /// Makes a kinematic object arrive at a pose in `seconds` and stop there, pushing objects out of its way.
  void move_to(const ObjectId& id, const Position& position, const glm::dquat& rotation, double seconds);
  /// Updates an object whose motion comes from outside, such as the network. Near a pushable object, a kinematic one
  /// moves as by `move_to`. Otherwise the object is teleported, and a kinematic one costs nothing in a step.
  void guide(const ObjectId& id, Frame frame, const Motion& motion, double seconds);
  /// Hands the simulation of an object over to another server, or takes it back. The object must not be fixed.
  void set_ghost(const ObjectId& id, bool ghost) { set_role(id, &NetworkRole::ghost, ghost); }
  /// Does the same for another thread. The impulses and forces on a deferred object are kept for that thread to take.
  void set_deferred(const ObjectId& id, bool deferred) { set_role(id, &NetworkRole::deferred, deferred); }
  std::pair<glm::dvec3, glm::dvec3> take_deferred_impulse(const ObjectId& id);
  /// Corrects an object's motion within its frame. Unlike `place`, it keeps the object's footing and its contacts.
  void shift(const ObjectId& id, const Motion& motion);

  void set_control(const ObjectId& id, const Control& control);
  void set_thrust(const ObjectId& id, const Thrust& thrust);
  /// In these two, `offset` runs from the object's position to the point at which the first vector acts. A force lasts
  /// for the next step.
  void apply_impulse(const ObjectId& id, const glm::dvec3& impulse, const glm::dvec3& offset,
                     const glm::dvec3& angular_impulse);
  void apply_force(const ObjectId& id, const glm::dvec3& force, const glm::dvec3& offset, const glm::dvec3& torque);

  /// Sets the mass of an object that has one, and how much of it is fuel.
  void set_mass(const ObjectId& id, double mass, double fuel);

  /// Throws an `Error` if an object is nested too deeply to become the parent of a new one.
  void check_room_on(const ObjectId& parent);
  /// Throws an `Error` if one object cannot become the parent of another.
  void check_parent(const ObjectId& id, const ObjectId& parent);
  /// Sets an object's parent, or clears it for an empty id. The object stays where it is.
  void set_parent(const ObjectId& id, const ObjectId& parent);
  JointKey add_joint(const ObjectId& first, const ObjectId& second, const stillpoint::Joint& settings);
  void remove_joint(const JointKey& key);
  void set_motor(const JointKey& key, double speed, double force, std::optional<double> target);
  /// Returns the joints whose two objects exist.
  [[nodiscard]] const std::map<JointKey, physics::JointLink>& joints() const { return state_.joints; }
  /// Throws `NotFound` for a joint that is not among those.
  [[nodiscard]] const physics::JointLink& joint(const JointKey& key) const;

  /// Takes as many steps as fit in `seconds` plus the time left over from earlier calls, and returns their number. If
  /// there is a `before_step`, it is called with the length of each step, and may change the objects.
  int advance(double seconds, const std::function<void(double)>& before_step = {});
  /// Returns by how much `advance` would move the clock, if it were called now with these seconds.
  [[nodiscard]] double stepped_seconds(double seconds) const;
  /// Makes the steps measure what they spend on each object, by a clock that returns seconds.
  void set_clock(double (*clock)()) { state_.clock = clock; }
  /// Has those costs for the current or the last call of `advance`, step after step.
  [[nodiscard]] const std::vector<std::pair<ObjectId, double>>& costs() const { return state_.costs; }
  /// Takes a number of steps. Those in which nothing is awake cost nothing.
  void step(std::int64_t count = 1);
  /// Sets the clock, which moves the bodies. Objects keep their motion relative to their frames.
  void set_time(WorldTime time);
  /// Returns the contact events of the last call of `advance` or `step`.
  [[nodiscard]] const std::vector<ContactEvent>& events() const { return state_.contact_cache.events; }
  /// Returns the joints that broke in that call.
  [[nodiscard]] const std::vector<JointKey>& broken_joints() const { return state_.broken_joints; }

  /// Returns an object's motion between its last two steps, by the time that `advance` has left over.
  [[nodiscard]] Motion interpolated(const ObjectId& id) const;
  /// Returns the center of mass whose velocity an object has, on its own axes.
  [[nodiscard]] glm::dvec3 center_of(const ObjectId& id) const;
  [[nodiscard]] bool is_on_rails(const ObjectId& id) const;
  [[nodiscard]] double submerged(const ObjectId& id) const;
  [[nodiscard]] bool is_asleep(const ObjectId& id) const;
  [[nodiscard]] Footing ground_state(const ObjectId& id) const;
  /// Returns the object that a walker stands on, or else its parent. An attachment counts as what it is attached to.
  [[nodiscard]] ObjectId carrier_of(const ObjectId& id) const;
  /// Returns the objects that name this one as their parent or in a joint.
  [[nodiscard]] const std::set<ObjectId>& dependents_of(const ObjectId& id) const;
  /// Returns where `move_to` has sent an object that has not yet stopped there.
  [[nodiscard]] std::optional<physics::RigidBody::KinematicTarget> target_of(const ObjectId& id) const;
  /// Returns how many tiles of ground are cached, so that tests can see that they are dropped.
  [[nodiscard]] std::size_t collider_tiles() const;

  /// Calls a function that adds many objects, and then clears the scatter under all of them at once, which is much
  /// faster.
  void load(const std::function<void()>& add_objects);

 private:
  /// Returns an object's rigid body. Throws unless its motion type is one of `allowed`, which `needed` puts in words.
  physics::RigidBody& rigid_body_of_type(const ObjectId& id, std::initializer_list<Mobility> allowed,
                                         std::string_view needed);
  void set_role(const ObjectId& id, bool NetworkRole::* role, bool value);
  void place_alone(const ObjectId& id, Frame frame, Motion motion);
  /// Wakes a rigid body that is new or was teleported, stands it upright if it is a walker, and lifts it out of the
  /// ground.
  void activate(physics::RigidBody& rigid_body);
  /// These make an object that is in the world known to the simulation, and undo that.
  void enter(const Object& object);
  void leave(const Object& object);
  [[nodiscard]] WorldTime time_of(std::int64_t step) const;
  void clear_events();
  void run(std::int64_t steps);

  physics::PhysicsState state_;
  int rate_;
  WorldTime start_;
  std::int64_t steps_ = 0;
  double pending_steps_ = 0.0;  ///< The fraction of a step that `advance` has not yet simulated.
  bool advancing_ = false;
  bool loading_ = false;
};

}  // namespace stillpoint::engine

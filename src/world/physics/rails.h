#pragma once

#include <list>
#include <set>

#include "world/physics/coast.h"

namespace stillpoint::engine::physics {

struct PhysicsState;

/// Keeps the objects that coast above the air out of the steps. It plans ahead to find when each must be simulated
/// again: before it meets the air, the edge of its body's attraction, or another object.
class Rails {
 public:
  explicit Rails(PhysicsState& state) : state_(state) {}

  /// Puts the group of an awake rigid body on rails, if it can coast. The caller must drop the members, which are no
  /// longer awake, from the list of awake rigid bodies.
  void try_start(RigidBody& rigid_body);
  /// Takes a group off its rails at the world's present time, and returns its members.
  std::vector<RigidBody*> release(Coast& coast);
  void release_all();

  /// Notes where an object is that may stand in the way without being awake. Call it when such an object is added,
  /// moved or put to sleep.
  void note_obstacle(const Object& object);
  void forget_obstacle(const ObjectId& id) { obstacles_.erase(id); }

  /// Wakes the groups that cannot stay on rails from the world's present time until `until`.
  void wake_due(WorldTime until);
  /// Returns a time up to which no group needs to wake, unless an awake object comes near. It is valid after
  /// `wake_due`.
  [[nodiscard]] WorldTime safe_until() const { return coasts_.empty() ? WorldTime::max() : safe_until_; }

  /// Gives the objects on rails their motion at the world's present time. Steps do not do that.
  void update_objects();

 private:
  /// An object that is not on rails, as a coasting group sees it.
  struct Track;

  void update_objects(Coast& coast);
  void plan(WorldTime min_end);
  void wake_near_awake(WorldTime until);
  /// Narrows `safe_until_` to the first time at which `is_safe(from, to)` cannot vouch for these groups.
  template <class IsSafe>
  void find_first_danger(WorldTime from, WorldTime to, std::initializer_list<Coast*> groups, const IsSafe& is_safe);

  PhysicsState& state_;
  std::list<Coast> coasts_;
  std::set<ObjectId> obstacles_;
  bool planned_ = false;
  WorldTime safe_until_{};
  std::vector<Coast*> due_;  ///< The groups that must wake at `safe_until_`.
};

}  // namespace stillpoint::engine::physics

#pragma once

#include <memory>

#include "net/server/budget/background_physics.h"
#include "net/server/commands/ownership.h"
#include "net/server/telemetry.h"

namespace stillpoint::engine::server {

/// Advances the server's physics within a budget for each tick. When the steps take longer, the costliest owners'
/// objects move to `BackgroundPhysics`, where they slow down alone, and they come back once they are cheap again.
///
/// One step cannot be interrupted, so objects that look as if a single step could take long go there from the start.
class PhysicsBudget {
 public:
  PhysicsBudget(World& world, Simulation& simulation, const Ownership& ownership, Telemetry& telemetry);
  ~PhysicsBudget();
  PhysicsBudget(const PhysicsBudget&) = delete;
  PhysicsBudget& operator=(const PhysicsBudget&) = delete;

  void on_object_changed(const Object& object, Objects::Change change);

  /// Advances the world by one tick, and returns the contact events. `before_step` is called before each step.
  std::vector<ContactEvent> advance(const std::function<void()>& before_step);

  /// These count the objects in the background, and those among them that are slower than real time.
  [[nodiscard]] std::size_t background_count() const;
  [[nodiscard]] std::size_t slowed_count() const;

 private:
  /// Returns those of an owner's objects that must not run on the server's thread, which are all or none.
  [[nodiscard]] std::vector<ObjectId> risky_objects(const std::string& owner) const;
  void defer(const std::string& group, std::span<const ObjectId> ids);
  void review_arrivals();
  /// Adds the latest step to the accounts, and defers the costliest groups if the steps are far over the budget.
  void account_for_step(double seconds);

  World& world_;
  Simulation& simulation_;
  const Ownership& ownership_;
  Telemetry& telemetry_;
  /// By the owner or, for objects that have none, by the place.
  std::map<std::string, std::unique_ptr<BackgroundPhysics>> groups_;
  std::set<std::string> changed_owners_;
  std::set<ObjectId> readded_;  ///< Objects that were added with their flag `deferred` set.

  double debt_ = 0.0;                 ///< By how many seconds the recent steps have exceeded their budget.
  std::map<ObjectId, double> costs_;  ///< What each object has cost since the debt began.
  std::size_t costs_read_ = 0;
};

}  // namespace stillpoint::engine::server

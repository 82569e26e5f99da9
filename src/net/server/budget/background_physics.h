#pragma once

#include <future>
#include <map>
#include <set>

#include "world/physics/simulation.h"

namespace stillpoint::engine::server {

/// Simulates one group of costly objects on a thread of its own, as fast as that thread can and at most in real time.
///
/// The members are deferred in the server's simulation, where they stay wherever this class puts them. The thread has a
/// private world with copies of the members and of what is around them. To each side, the other's objects are
/// immovable.
class BackgroundPhysics {
 public:
  /// The arguments are the server's, and must outlive this object.
  BackgroundPhysics(World& world, Simulation& simulation);

  /// Takes over an object, and everything with a mass that it carries, is carried by or is joined to.
  void add(const ObjectId& id);
  /// Gives all members back to the server's simulation.
  void release();
  /// Call it when an object was added, removed or described anew.
  void on_object_changed(const ObjectId& id);

  /// Call these two once in each tick. If the thread has finished, `finish` applies its results and appends its contact
  /// events. If it is idle, `start` sets it to work on the next steps.
  void finish(std::vector<ContactEvent>& events);
  void start();

  [[nodiscard]] const std::set<ObjectId>& members() const { return members_; }
  [[nodiscard]] bool is_idle() const { return !steps_.valid(); }
  /// Returns whether the members have recently fallen behind real time.
  [[nodiscard]] bool is_slowed() const { return ticks_on_time_ < 20; }
  /// Returns for how many ticks the members have been cheap enough for the server's own thread.
  [[nodiscard]] int cheap_ticks() const { return cheap_ticks_; }

 private:
  /// What has changed on the server since the previous steps.
  struct Changes {
    std::vector<Ground> grounds;
    WorldTime time{};
    std::vector<ObjectId> removed;
    std::vector<Object> added;
    std::vector<std::tuple<ObjectId, Frame, Motion>> moved;
    std::vector<std::tuple<ObjectId, Control, Thrust, std::pair<glm::dvec3, glm::dvec3>>> inputs;
  };
  struct Result {
    double seconds = 0.0;  ///< The processor time that it took.
    bool on_time = true;
    std::vector<ContactEvent> events;
  };
  /// What the thread was last told about an object, or has last said about it.
  struct Copy {
    Frame frame;
    Motion motion;
    bool simulated = false;
    Control control{};
    Thrust thrust{};
    bool stale = false;

    [[nodiscard]] bool is_at(const Object& object) const;
  };

  [[nodiscard]] std::set<ObjectId> surroundings() const;
  Changes collect_changes();
  void apply_results();
  Result take_steps(Changes changes);

  World& world_;
  Simulation& simulation_;
  std::set<ObjectId> members_;
  std::map<ObjectId, Copy> copies_;
  std::uint64_t edit_changes_ = 0;
  bool awake_ = true;
  int idle_ticks_ = 0;
  int ticks_on_time_ = 20;
  int cheap_ticks_ = 0;

  // Only the thread touches these while it runs.
  World own_world_;
  Simulation own_simulation_;
  std::future<Result> steps_;  ///< It is the last member, so that the thread ends first.
};

}  // namespace stillpoint::engine::server

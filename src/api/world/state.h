#pragma once

#include <mutex>
#include <shared_mutex>

#include "api/ground/state.h"
#include "api/world/values.h"
#include "stillpoint/world.h"
#include "world/physics/simulation.h"

namespace stillpoint {

/// Not nested in `World`, or the libraries would export it with that.
struct detail::WorldState {
  WorldState(engine::World opened, int step_rate);

  static const std::shared_ptr<WorldState>& of(const World& handle) { return handle.state_; }
  static World handle(std::shared_ptr<WorldState> state) { return World(std::move(state)); }
  /// Makes the body's ground insist, and gives a handle on a copy.
  Ground handle_of(engine::Body& body, std::size_t index) const;

  /// A query and a change, in turn. The turnstile keeps a stream of queries from holding a change off for ever.
  [[nodiscard]] std::shared_lock<std::shared_mutex> read() {
    const std::scoped_lock turn(turnstile);
    return std::shared_lock(mutex);
  }
  [[nodiscard]] std::unique_lock<std::shared_mutex> write() {
    const std::scoped_lock turn(turnstile);
    return std::unique_lock(mutex);
  }

  /// Copies of the bodies, for queries that take long or must not wait for a step.
  struct Snapshot {
    std::vector<engine::Body> bodies;
    std::vector<engine::Body> exact_bodies;  ///< Their grounds insist, as `grounds` do.
    std::vector<Ground> grounds;
    std::shared_ptr<const EditCheck> edit_check;
  };
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() {
    const std::scoped_lock lock(snapshot_mutex);
    return latest;
  }
  /// After whatever may have edited a ground, and under the lock for writing.
  void publish_edits();

  /// Both throw for a body that the world lacks.
  [[nodiscard]] std::size_t checked(int body) const;
  [[nodiscard]] engine::Frame checked(Frame frame) const;

  engine::World world;
  engine::Simulation simulation;
  std::shared_ptr<const EditCheck> edit_check;  ///< Null unless this is a client's world that lacks edits.
  std::mutex turnstile;
  std::shared_mutex mutex;
  std::mutex snapshot_mutex;
  std::shared_ptr<const Snapshot> latest;
  std::uint64_t published = 0;
};
using detail::WorldState;

// The larger values, which are checked on the way in. An object's model is left to the caller.
engine::Object in(const Object& object);
/// Whether the object leaves its shape to its model, as one in a world file does that gives none.
bool takes_shape_of_model(const Object& object);
engine::Flatten in(const Flatten& flatten);
std::optional<glm::vec3> in(const std::optional<std::array<float, 3>>& color);
std::vector<ContactEvent> out(const std::vector<engine::ContactEvent>& own);

}  // namespace stillpoint

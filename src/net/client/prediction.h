#pragma once

#include <deque>

#include "net/client/connection.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::client {

/// Predicts the vehicle that a client drives. The vehicle is a dynamic object in the client's own physics, so it
/// follows the driver's input at once. The server's state is compared with what was predicted for the same input, and a
/// share of the difference is corrected with each update.
class Prediction {
 public:
  Prediction(Connection& connection, World& world, Simulation& simulation)
      : connection_(connection), world_(world), simulation_(simulation) {}

  /// Returns the vehicle that is to be dynamic in the client's world, if any.
  [[nodiscard]] ObjectId vehicle() const;

  /// Corrects the vehicle, and sends the input that it has. Call it before the physics, and `record` afterward.
  void correct();
  void record();

 private:
  struct Past {
    WorldTime time;
    Frame frame;
    Motion motion;
  };

  /// Returns nothing for a time that the history does not cover.
  [[nodiscard]] std::optional<Past> past_at(WorldTime time) const;
  void reconcile(const Object& object, const Replica::Own::Driven& driven);

  Connection& connection_;
  World& world_;
  Simulation& simulation_;
  ObjectId predicted_;
  std::deque<Past> history_;
  WorldTime reconciled_{};  ///< The time of the last update that was used.
  std::optional<Control> sent_;
};

}  // namespace stillpoint::engine::client

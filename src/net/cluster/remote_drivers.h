#pragma once

#include <map>

#include "net/cluster/local_node.h"
#include "net/protocol/riding.h"

namespace stillpoint::engine::cluster {

/// Carries a driver's input from the node that the driver is connected to, to the node that simulates the vehicle. That
/// node follows one driver at a time, and brakes once the input stops.
class RemoteDrivers {
 public:
  explicit RemoteDrivers(LocalNode& local) : local_(local) {}

  void send(const Object& vehicle, const Control& control) {
    wire::Envelope envelope;
    wire::Steering& message = *envelope.mutable_steering();
    message.set_vehicle(text_of(vehicle.id));
    if (vehicle.network.driver) message.set_driver(text_of(vehicle.network.driver));
    protocol::encode(control, {}, *message.mutable_input());
    if (vehicle.network.copy)
      local_.messenger.send(local_.node_at(local_.holdings.home_of(vehicle)), std::move(envelope));
  }

  /// A message that names no driver says that the driver has left.
  void receive(const std::string& sender, const wire::Steering& message) {
    const ObjectId id = protocol::decode_id(message.vehicle());
    const Object* const vehicle = local_.world.objects.find(id);
    const auto known = drivers_.find(id);
    if (vehicle == nullptr || !vehicle->vehicle || vehicle->network.copy ||
        (known != drivers_.end() ? known->second.node != sender : static_cast<bool>(vehicle->network.driver)))
      return;
    if (message.driver().empty()) return stop(id);
    drivers_[id] = {sender, local_.interest.tick};
    local_.world.objects.at(id).network.driver = protocol::decode_id(message.driver());
    local_.simulation.set_control(id, protocol::decode(message.input()));
  }

  /// Call it in every tick.
  void update() {
    for (const auto& [id, driver] : std::map(drivers_)) {
      if (local_.interest.tick > driver.heard + timeout_ticks) stop(id);
    }
  }

 private:
  static constexpr std::uint64_t timeout_ticks = 20;

  struct Driver {
    std::string node;
    std::uint64_t heard = 0;
  };

  void stop(const ObjectId& id) {
    const Object* const vehicle = local_.world.objects.find(id);
    if (drivers_.erase(id) == 0 || vehicle == nullptr || !vehicle->vehicle || vehicle->network.copy) return;
    local_.world.objects.at(id).network.driver = {};
    local_.simulation.set_control(id, {.brake = 1.0});
  }

  LocalNode& local_;
  std::map<ObjectId, Driver> drivers_;
};

}  // namespace stillpoint::engine::cluster

#pragma once

#include <functional>
#include <map>
#include <thread>

#include <cluster.pb.h>

#include "net/cluster/bus.h"
#include "net/transport/loop.h"

namespace stillpoint::engine::cluster {

/// Carries `wire::Envelope` messages of any size from one node to another, or to all. Delivery is not guaranteed. A
/// message that a node sends to itself does not go through NATS.
class Messenger {
 public:
  using Receive = std::function<void(const wire::Envelope&)>;

  /// `receive` is called on the loop's thread.
  Messenger(const Bus& bus, net::Loop& loop, std::string node, Receive receive)
      : bus_(bus),
        loop_(loop),
        node_(std::move(node)),
        receive_(std::move(receive)),
        inboxes_{{{bus, subject_of(node_)}, {bus, subject_of(everyone)}}} {}

  /// Starts to deliver the messages from other nodes, including those that have arrived since construction.
  void start();
  void send(const std::string& node, wire::Envelope envelope);
  /// Sends a message to all other nodes.
  void broadcast(wire::Envelope envelope) { send(everyone, std::move(envelope)); }

 private:
  static constexpr const char* everyone = "all";

  [[nodiscard]] std::string subject_of(const std::string& node) const { return bus_.subject("letters." + node); }
  void read(Bus::Subscription& inbox, const std::stop_token& stop);
  void deliver(wire::Envelope envelope);

  const Bus& bus_;
  net::Loop& loop_;
  std::string node_;
  Receive receive_;
  std::array<Bus::Subscription, 2> inboxes_;
  std::array<std::jthread, 2> threads_;
};

}  // namespace stillpoint::engine::cluster

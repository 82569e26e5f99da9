#pragma once

#include <thread>

#include <cluster.pb.h>

#include "net/cluster/bus.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// Carries `wire::Envelope` messages from one node to another. Delivery is not guaranteed. A message that a node sends
/// to itself does not go through NATS.
class Messenger {
 public:
  using Receive = std::function<void(const wire::Envelope&)>;

  /// `receive` is called on the loop's thread.
  Messenger(const Bus& bus, net::Loop& loop, std::string node, Receive receive)
      : bus_(bus), loop_(loop), node_(std::move(node)), receive_(std::move(receive)), inbox_(bus, subject_of(node_)) {}

  /// Starts to deliver the messages from other nodes, including those that have arrived since construction.
  void start();
  void send(const std::string& node, std::string envelope);

 private:
  [[nodiscard]] std::string subject_of(const std::string& node) const { return bus_.subject("letters." + node); }
  void deliver(std::string bytes);

  const Bus& bus_;
  net::Loop& loop_;
  std::string node_;
  Receive receive_;
  Bus::Subscription inbox_;
  std::jthread thread_;
};

}  // namespace stillpoint::engine::cluster

#pragma once

#include "net/cluster/local_node.h"

namespace stillpoint::engine::cluster {

/// Sends this node's commands to the holders of their regions, so that each is executed exactly once.
///
/// A command is valid for one term, and its receipt is in the same record as its changes. So if the log shows a new
/// term and no receipt, the command was not executed and never will be, and the router sends it again under a new
/// number.
class CommandRouter {
 public:
  explicit CommandRouter(const LocalNode& local) : local_(local) {}

  void send(wire::ForwardedCommand command, server::Completion done);
  void handle(const wire::Receipt& receipt);
  void handle(const wire::Rejection& rejection);
  /// Sends or repeats the commands that are due, and fails those that are too old.
  void update();
  /// Fails every pending command. Call it when the node has skipped part of the log, and so may have missed receipts.
  void abandon_all();
  [[nodiscard]] bool is_idle() const { return pending_.empty(); }

 private:
  struct Pending {
    wire::ForwardedCommand command;  ///< Its term is set for as long as that term may still execute it.
    server::Completion done;
    net::Clock::time_point limit;  ///< When to give up.
    net::Clock::time_point due;    ///< When to send the command next.
    Area region;
  };

  void update(std::uint64_t number, net::Clock::time_point now);
  /// Returns the region whose holder must execute a command. Throws an `Error` if the command is to be rejected.
  [[nodiscard]] Area region_for(const wire::ForwardedCommand& command) const;
  void finish(std::uint64_t number, const server::Outcome& outcome);
  /// Prepares a command that is known not to have been executed to be routed again.
  void renumber(std::uint64_t number);

  const LocalNode& local_;
  std::map<std::uint64_t, Pending> pending_;
  std::uint64_t last_ = 0;
};

}  // namespace stillpoint::engine::cluster

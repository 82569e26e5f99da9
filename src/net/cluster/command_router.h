#pragma once

#include "net/cluster/local_node.h"

namespace stillpoint::engine::cluster {

/// Returns the existing object that an action concerns, which for a new object is its parent.
std::optional<ObjectId> object_of(const wire::ForwardedCommand::Action& action);
bool is_edit(const wire::ForwardedCommand::Action& action);

/// Sends this node's commands to the holders of their regions, so that each is executed exactly once.
///
/// A command is valid for one term, and its receipt is in the same record as its changes. The holder sends the receipt
/// too. If the log shows a new term first, the router looks for the receipt in the region's changes. If there is none,
/// the command was not executed and never will be, and the router sends it again under a new number.
class CommandRouter {
 public:
  explicit CommandRouter(LocalNode& local) : local_(local) {}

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
    bool is_waiting = false;   ///< Whether it waits for a search for its object or its receipt.
    bool must_search = false;  ///< Whether its object was not where this node thought.
    std::optional<Area> home;  ///< What the search has found.
  };

  void update(std::uint64_t number, net::Clock::time_point now);
  /// Returns the region whose holder must execute a command, or nothing if its object must be searched for first.
  /// Throws an `Error` if the command is to be rejected.
  [[nodiscard]] std::optional<Area> region_for(Pending& pending) const;
  void search_object(std::uint64_t number, const ObjectId& id);
  /// Finds out what has become of the commands that were sent to a region in a term that has ended.
  void search_receipts(const Area& region, const std::string& term);
  void remember(const ObjectId& id, const Area& home);
  void finish(std::uint64_t number, const server::Outcome& outcome);
  /// Prepares a command that is known not to have been executed to be routed again.
  void renumber(std::uint64_t number);

  LocalNode& local_;
  /// Where some of the objects that this node has made or looked for were, in two generations, the newer first.
  std::array<std::unordered_map<ObjectId, Area, ObjectIdHash>, 2> homes_;
  std::map<std::uint64_t, Pending> pending_;
  std::uint64_t last_ = 0;
};

}  // namespace stillpoint::engine::cluster

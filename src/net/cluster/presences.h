#pragma once

#include "net/cluster/command_router.h"

namespace stillpoint::engine::cluster {

/// Tracks which node each player is on.
///
/// A player stays on the node that it connected to, wherever it goes. That node sends the player's joins, poses and
/// departures to the holder of "world", which writes them to the log, so all nodes agree on which of two joins came
/// last. A join may reach the log after a later one, so each carries how far its node had read. That number stays in
/// the log after the player has left, so a node that was cut off cannot overwrite a later session's pose.
class Presences {
 public:
  Presences(const LocalNode& local, CommandRouter& router) : local_(local), router_(router) {}

  // These five are for this node's own players.
  void on_object_changed(const Object& player, Objects::Change change);
  void queue_pose(const std::string& name, std::string pose);
  /// Calls `done` once everything queued so far has been written, or has failed to be.
  void when_durable(const server::Completion& done) { waiters_.push_back(done); }
  /// Sends the queued changes as one command, unless one is in flight. The changes of a failed command are queued
  /// again.
  void send();
  [[nodiscard]] bool is_idle() const { return pending_.empty() && !in_flight_; }

  /// On the holder of "world", turns the presences of a command into rows. It skips whatever a node reports for a
  /// player who has since joined another.
  void add_rows(const wire::ForwardedCommand& command, wire::Record& record);

  /// Applies a fact of the log, and ignores one of another kind. The value of a player's fact is its node, a space and
  /// its `since`.
  void apply(std::string_view key, const std::string* value);
  void apply_saved_pose(const std::string& name);
  void clear() { players_.clear(); }

  /// Returns the names of the players on other live nodes.
  [[nodiscard]] std::vector<std::string> remote_players() const;
  /// Adds the area of each player to the list of its region, for the regions that `by_region` already has.
  void add_places(std::map<Area, std::vector<Area>>& by_region) const;

 private:
  struct Player {
    std::string node;  ///< It is "-" once the player has left.
    std::uint64_t since = 0;
    Area place;
  };

  const LocalNode& local_;
  CommandRouter& router_;
  std::map<std::string, Player> players_;
  /// The session of each player whose join this node is writing.
  std::map<std::string, Player> writing_joins_;
  std::map<std::string, wire::Presence> pending_;
  std::map<std::string, std::uint64_t> since_;  ///< The `wire::Presence::since` of each of this node's players.
  std::set<std::string> joining_;               ///< This node's players whose joins the log has yet to show.
  std::vector<server::Completion> waiters_;
  bool in_flight_ = false;
};

}  // namespace stillpoint::engine::cluster

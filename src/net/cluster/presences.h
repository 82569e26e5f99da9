#pragma once

#include "net/cluster/dispatcher.h"
#include "net/cluster/roster.h"
#include "net/server/authoritative_world.h"

namespace stillpoint::engine::cluster {

/// Which node each player is on. A player stays with the node that it has connected to, wherever it goes. That node
/// has the holder of "world" write its joining, its places and its leaving, so the log says which of two came last.
/// A joining may reach the log after a later one, so each says how far its node had read. The later is then written
/// again.
class Presences {
 public:
  Presences(server::AuthoritativeWorld& authority, Dispatcher& dispatcher, const Follower& follower,
            const Roster& roster, std::string node)
      : authority_(authority), dispatcher_(dispatcher), follower_(follower), roster_(roster), node_(std::move(node)) {}

  // Of this node's players.
  void note(const Object& player, Objects::Change change);
  void note_place(const std::string& name, std::string pose);
  /// Until all so far is written, or has failed to be.
  void await(const server::Done& done) { waiters_.push_back(done); }
  void send();
  [[nodiscard]] bool is_idle() const { return pending_.empty() && !going_; }

  /// As the holder of "world".
  void add_rows(const wire::Errand& errand, wire::Record& record);

  /// Of the log: a fact, which may be of another kind; a place. A player's fact is its node, a space and its `since`.
  void take(std::string_view key, const std::string* value);
  void take_place(const std::string& name);
  void clear() { players_.clear(); }

  [[nodiscard]] std::vector<std::string> elsewhere() const;
  /// Adds to the regions that are there.
  void add_places(const Regions& regions, std::map<Area, std::vector<Area>>& by_region) const;

 private:
  struct Player {
    std::string node;
    Area place;
  };

  server::AuthoritativeWorld& authority_;
  Dispatcher& dispatcher_;
  const Follower& follower_;
  const Roster& roster_;
  std::string node_;
  std::map<std::string, Player> players_;
  std::map<std::string, std::string> arriving_;  ///< The nodes of those whose joining this one is writing.
  std::map<std::string, wire::Presence> pending_;
  std::map<std::string, std::uint64_t> since_;  ///< Of this node's players, as a `wire::Presence` has it.
  std::set<std::string> joining_;               ///< Whose joining here the log has yet to show.
  std::vector<server::Done> waiters_;
  bool going_ = false;
};

}  // namespace stillpoint::engine::cluster

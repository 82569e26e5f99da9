#pragma once

#include <list>

#include "net/server/sessions/session.h"

namespace stillpoint::engine::server {

/// Owns the sessions of all WebSocket clients, and runs their part of each tick.
class Sessions {
 public:
  explicit Sessions(AuthoritativeWorld& authority);

  void add_connection(const std::shared_ptr<net::Peer>& peer) { sessions_.emplace_back(*this, authority_, peer); }

  /// Runs the first half of a tick: it validates the players' moves and steps the physics. Returns the events since the
  /// previous call.
  std::vector<PlayerEvent> advance();
  /// Runs the second half of a tick: it sends each client its update, and ends the tick for the storage.
  void update();
  /// Closes every connection, and saves the players' poses.
  void close(std::string_view reason);

  /// Sends a game's message to each player for whom `chosen` returns true.
  void send(std::string_view bytes, const std::function<bool(const Session&)>& chosen) const;
  /// Returns the sessions that have joined, by the player's name.
  [[nodiscard]] const std::map<std::string, Session*>& joined() const { return joined_; }

  /// Returns the pose at which a new player starts.
  [[nodiscard]] const protocol::Pose& start() const { return start_; }
  /// Closes the session of the player with this name, if there is one.
  void displace(const std::string& name);
  /// A session calls this when its player has joined, left or sent the game a message.
  void report(PlayerEvent::Kind kind, Session& player, std::string bytes = {});

 private:
  /// Closes the sessions whose tokens are no longer valid, if the tokens have changed.
  void check_tokens();

  AuthoritativeWorld& authority_;
  protocol::Pose start_;
  std::list<Session> sessions_;
  std::map<std::string, Session*> joined_;
  std::vector<PlayerEvent> events_;
  std::string token_revision_;
  wire::ServerMessage scratch_;
};

}  // namespace stillpoint::engine::server
